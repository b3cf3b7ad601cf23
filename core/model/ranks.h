#pragma once

#include "core/model/diagnosis.h"

/// What was concluded about each rank of a job. Every rank here is its number in the whole job.
namespace runsleuth {

enum class RankState : std::uint8_t { FailedFirst, WaitedFor, Failed, Waiting, Unknown, Finished };

inline std::string nameOf(RankState state) {
    constexpr std::array names{"failed-first", "waited-for", "failed", "waiting", "unknown", "finished"};
    return names.at(static_cast<std::size_t>(state));
}

/// What one rank is stuck in.
struct RankWait {
    int rank = 0;
    std::string operation; ///< `all_reduce #12`
    std::string group;     ///< As people know it, and alike for sibling groups. Empty where nothing names it.
    std::string site;      ///< The user's line that issued it.
    std::vector<int> waitsFor;
    Evidence evidence;
    std::int64_t since = unknown;
};

/// How far one rank has come in one kind of group.
struct GroupStanding {
    int rank = 0;
    std::string group;
    std::string text;
    bool isBehind = false;
};

/// Processes that are at the same place.
struct StackGroup {
    std::vector<int> ranks;
    std::vector<std::int64_t> pids; ///< Of those whose rank is not known; 0 where that is not either.
    std::vector<Frame> frames;      ///< Outermost call first.
    std::string source;             ///< `py-spy`, `faulthandler`, `traceback`, `watchdog` or `flight recorder`.
    std::string file;
    std::int64_t line = 0;
};

struct RankEvent {
    enum class Kind : std::uint8_t { Failure, Fallout, Error, Warning, Ended };

    Kind kind = Kind::Warning;
    Position at;
    bool timeIsStated = false; ///< Otherwise it is that of a line nearby.
    std::string file;
    std::string text;
};

inline std::string nameOf(RankEvent::Kind kind) {
    constexpr std::array names{"failure", "fallout", "error", "warning", "ended"};
    return names.at(static_cast<std::size_t>(kind));
}

/// A stretch between two steps that is far longer than the rank's usual.
struct RankGap {
    Position from;
    Position to;
};

/// All times of a report are on one clock, which is that of its longest log.
struct RankTrack {
    std::optional<int> rank; ///< Absent for the progress of lines that name none.
    std::string host;
    RankState state = RankState::Unknown;
    std::string note; ///< Why it has that state, as a phrase.

    std::optional<std::int64_t> lastStep;
    std::int64_t lastTime = unknown; ///< The last that its own lines or its dump state.
    std::optional<Evidence> lastLine;
    std::optional<double> stepSeconds;
    std::optional<double> timesSlower; ///< Than the usual rank, for a straggler.

    Position first; ///< Of anything that it left.
    Position last;
    std::vector<Position> progress; ///< A sample of its steps.
    std::vector<RankGap> gaps;
    std::vector<RankEvent> events;
    std::int64_t waitingSince = unknown;
    std::int64_t waitingUntil = unknown; ///< Where it said that it gave up.
};

/// Ranks that did the same.
struct RankFold {
    std::vector<int> ranks;
    std::vector<std::string> hosts;
};

/// Ranks that wait in the same way.
struct WaitFold {
    std::vector<int> ranks;
    bool mayBeIndirect = false; ///< It is the rank at fault that they wait for, but perhaps through others.
    RankWait wait;              ///< That of the first, but waiting for all that any of them waits for.
};

struct CollectiveTable {
    struct Row {
        std::vector<int> ranks;
        std::vector<GroupStanding> cells; ///< One for each group, with no text where the ranks are not in it.
    };
    std::vector<std::string> groups;
    std::vector<Row> rows;
};

struct RankReport {
    /// What places things on a track: the first that the files allow.
    enum class Axis : std::uint8_t { Time, Line, Step };

    std::string headline;
    std::vector<RankTrack> tracks; ///< Each at the index of its rank.
    std::optional<RankTrack> unlabelled;
    std::vector<RankFold> folds; ///< The oddest first, as in the lists below.
    Axis axis = Axis::Step;

    std::vector<WaitFold> waits;
    CollectiveTable collectives;
    std::optional<StackGroup> stuckCollective;
    std::vector<StackGroup> stacks;

    /// Null where there is none, or it is among `stacks` too.
    [[nodiscard]] const StackGroup* stuckCollectiveApart() const;
};

/// `rank 3`, `ranks 0-2, 7`
std::string namedRanks(const std::vector<int>& ranks);
/// `node01`, `node01, node02`, `12 hosts`
std::string namedHosts(const std::vector<std::string>& hosts);

} // namespace runsleuth
