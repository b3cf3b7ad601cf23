#pragma once

#include "core/detect/ranks/roster.h"

/// The flight-recorder dumps of a job, arranged by process group. Counters mean something only within one.
namespace runsleuth {

/// One rank in one group.
struct Seat {
    const FileFacts* file = nullptr;
    const GroupState* state = nullptr; ///< Null where the rank has issued nothing there.
    std::int64_t issued = 0;           ///< Collectives, without sends and receives.
    /// The first of them that it has not finished. gloo does not record this.
    std::optional<std::int64_t> unfinished;

    [[nodiscard]] const FlightRecord& record() const { return *file->flight; }
    /// Null where the dump no longer has that collective.
    [[nodiscard]] const FlightOperation* collective(std::int64_t number) const;
};

struct FlightGroup {
    std::string kind;         ///< See `kindOfGroup`.
    std::vector<int> members; ///< In the order of their ranks in the group.
    std::map<int, Seat> seats;
    std::vector<int> withoutDump;
    /// False where the counts may be of sends and receives, of which pipeline stages make different numbers.
    bool isComparable = true;
};

struct FlightGroups {
    std::map<int, const FileFacts*> dumps;
    std::map<std::string, FlightGroup> byName;
    std::vector<int> withoutDump;
    bool isGloo = false;
};

FlightGroups flightGroupsIn(const Scope& scope, const Roster& roster);
/// `all_reduce` for `nccl:all_reduce`
std::string operationOf(const FlightCall& call);

} // namespace runsleuth
