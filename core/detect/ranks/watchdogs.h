#pragma once

#include "core/detect/ranks/hang.h"

/// What NCCL's watchdog printed on each rank.
namespace runsleuth {

struct WatchdogTimeout {
    Sighting sighting;
    std::string operation;
    std::int64_t number = -1;
    std::int64_t elements = 0;
    int rankInGroup = 0;
    std::string group; ///< Its name in the whole job. Older versions print none.
    std::string kind;  ///< See `kindOfGroup`.

    [[nodiscard]] bool isTransfer() const;
};

/// What a rank prints when told to dump. It is about the default group, wherever the timeout was.
struct DefaultGroupCounters {
    Sighting sighting;
    std::int64_t enqueued = 0;
    std::int64_t completed = 0;
};

struct Watchdogs {
    std::map<int, WatchdogTimeout> timeouts; ///< The first of each rank.
    std::map<int, DefaultGroupCounters> counters;
    bool anyTimedOut = false;
    /// Each line tells the rank in the whole job, or else all seem to be of one group.
    bool ranksAreCertain = true;
    /// The job lived on for so long after the first timeout that any rank which was waiting would have said so.
    bool lingered = false;

    /// Whether all timed out in one and the same collective.
    [[nodiscard]] bool agree() const;
    /// The same, in a group whose ranks are numbered as the job's are.
    [[nodiscard]] bool areOfTheWholeJob() const;
};

Watchdogs watchdogsIn(const Scope& scope, const Roster& roster);
/// Ranks that timed out in the same collective of a group, but in another operation or with another size.
std::optional<Mismatch> differentTimeoutsIn(const Watchdogs& watchdogs);

} // namespace runsleuth
