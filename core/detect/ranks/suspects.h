#pragma once

#include "core/detect/ranks/flight_groups.h"
#include "core/detect/ranks/watchdogs.h"

/// The ways to tell whom the others waited for, other than by comparing dumps. Each gives no ranks where it is unsure.
namespace runsleuth {

/// All that the ranks said.
struct Testimony {
    const Scope& scope;
    const Roster& roster;
    const Complaints& complaints;
    FlightGroups dumps;
    Watchdogs watchdogs;
    std::vector<StackGroup> stacks;
    std::set<int> gaveUp; ///< The ranks that reported a timeout or a lost peer.
};

struct Suspicion {
    std::vector<int> ranks;
    std::vector<Evidence> evidence;
};

/// `monitored_barrier`, or the report that `TORCH_NCCL_DESYNC_DEBUG` asks for.
Suspicion namedByPyTorch(const Testimony& testimony);
/// Those that had not issued the default group's collective that others timed out in.
Suspicion behindByCounters(const Testimony& testimony);
/// The one process that a signal could not end: it was stopped, or stuck in the kernel.
Suspicion deafToSignals(const Testimony& testimony);
Suspicion busyElsewhere(const Testimony& testimony);
Suspicion withoutADump(const Testimony& testimony);
/// The one that is left when all others gave up in the same collective.
Suspicion leftOver(const Testimony& testimony);

/// The ranks that differ in the errors that `TORCH_DISTRIBUTED_DEBUG=DETAIL` raises.
std::optional<Mismatch> differentFingerprintsIn(const Testimony& testimony);
/// A rank that logged a step which all others are stuck in, and then waits elsewhere.
std::optional<Mismatch> aheadOfTheRest(const Testimony& testimony);

} // namespace runsleuth
