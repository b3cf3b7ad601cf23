#pragma once

#include "core/detect/ranks/complaints.h"
#include "core/model/ranks.h"

/// Where each process was, by `py-spy dump`, faulthandler, or the traceback of a wait that it gave up.
namespace runsleuth {

/// The smallest group first. A rank is in one group at most.
std::vector<StackGroup> stackGroupsIn(const Scope& scope, const Roster& roster, const Complaints& complaints);
/// The first stack that NCCL's watchdog printed for a collective that timed out.
std::optional<StackGroup> watchdogStackIn(const Scope& scope, const Roster& roster);

/// Whether the frames are inside a call of the collectives' library.
bool isInCollective(const std::vector<Frame>& frames);
/// The deepest frame of the user's own, or else the deepest: `data.py:12 in load`.
std::string placeIn(const std::vector<Frame>& frames);
/// `all_reduce`, `backward`: the call that the user's code is waiting in.
std::string waitingCallIn(const std::vector<Frame>& frames);

/// The groups whose ranks are busy with something of their own while the rest wait. A GPU makes its process wait at
/// any later line, so being outside a collective is not enough, unless every other rank is known to be in one.
std::vector<const StackGroup*> oddStacksAmong(const std::vector<StackGroup>& groups, const std::set<int>& knownToWait,
                                              int worldSize);

} // namespace runsleuth
