#pragma once

#include "core/model/series.h"
#include "core/model/traceback.h"

#include <map>

/// What files record about the processes of a job. A rank is as it was printed, which may count within one node.
namespace runsleuth {

/// Where one rank's lines begin and end in a file. The times are the first and last that its lines state.
struct RankTrail {
    int rank = 0;
    std::string label; ///< The host or Ray worker that prefixes them.
    Position first;
    Position last;
};

/// One entry of torchrun's summary.
struct RankExit {
    /// What the launcher did to the process.
    enum class Handling : std::uint8_t { None, Signalled, Forced };

    int rank = 0; ///< In the whole job.
    int localRank = 0;
    std::string host;
    std::int64_t pid = 0;
    int code = 0; ///< Below zero for a signal.
    Handling handling = Handling::None;
    bool listedAsRootCause = false;
    std::int64_t line = 0; ///< Of the exit code.
    std::int64_t time = unknown;
};

/// Where a process was, printed while it ran.
struct StackDump {
    enum class Source : std::uint8_t {
        FaultHandler,
        PySpy,
        Collective, ///< NCCL's watchdog, on where the collective that timed out was issued.
    };

    Source source = Source::FaultHandler;
    std::optional<int> rank;
    std::int64_t pid = 0;
    std::vector<Frame> frames; ///< Of the main thread, outermost call first.
    std::int64_t line = 0;
    std::int64_t progressBefore = 0;
};

/// One rank's place in one process group, from a flight-recorder dump.
struct GroupState {
    std::string name; ///< Empty where nothing in the dump links the local id to a name.
    std::string localId;
    std::string description;
    /// NCCL counts collectives apart from sends and receives, and gives here whichever came last.
    std::int64_t enqueued = -1;
    std::int64_t completed = -1;
    std::string lastOperation;
    /// The two counts, where the dump still has an entry of the group.
    std::int64_t collectives = -1;
    std::int64_t transfers = -1;
};

/// What the operations that one line of a program issues have in common.
struct FlightCall {
    std::string localId; ///< Of the group.
    std::string name;    ///< `nccl:all_reduce`, `nccl:send 0->1`
    std::int64_t elements = 0;
    std::string type;
    std::string site; ///< The deepest frame of the user's own.
    bool pointToPoint = false;

    bool operator==(const FlightCall&) const = default;
};

struct FlightOperation {
    enum class State : std::uint8_t { Scheduled, Started, Completed };

    std::size_t call = 0;
    std::int64_t collectives = 0; ///< How many the rank had issued in the group, with this one.
    std::int64_t transfers = 0;   ///< The same for sends and receives.
    State state = State::Scheduled;
    std::int64_t time = unknown;
};

struct FlightRecord {
    int rank = 0;
    std::vector<GroupState> groups;
    std::map<std::string, std::vector<int>> members;
    std::vector<FlightCall> calls;
    std::vector<FlightOperation> operations; ///< The last ones, in the order issued.
    /// By call, for the few that the rank may be stuck in. Outermost call first.
    std::map<std::size_t, std::vector<Frame>> stacks;
    std::int64_t timeoutMilliseconds = 0;
};

} // namespace runsleuth
