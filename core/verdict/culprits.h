#pragma once

#include "core/verdict/outcome.h"

/// Which process and machine failed. Naming none is better than naming one that only suffered.
namespace runsleuth {

/// Gives each its rank, where that can be told.
Incidents withJobRanks(Incidents incidents, const Roster& roster);
/// Whether the process that printed it failed of itself, and not because of another.
bool isItsOwnFailure(const Incident& incident, const Hang& hang, const Complaints& complaints);

/// `root` is null where the attempt left no traceback.
std::optional<int> firstRankToFail(const Scope& scope, const Outcome& outcome, const Incident* root);
/// That of the rank which failed first or was waited for. Empty where only a bystander's is known.
std::string failedHostOf(const AttemptFacts& attempt, const Outcome& outcome, const Incident* root,
                         std::optional<int> rank);
/// Whether it is a launcher's word that one of its workers failed.
bool isLaunchersError(const Exception& exception);

} // namespace runsleuth
