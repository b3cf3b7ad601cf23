#pragma once

#include "core/verdict/advice/offer.h"

/// The plan for an out-of-memory error is its fixes, each weighed against what the device lacked.
namespace runsleuth {

/// Nothing for any other cause.
std::optional<OomPlan> planFor(const Candidate& candidate, const MemoryUse& memory);

/// Gives the offers that free memory their saving and cost, and ranks them by it. Withholds those whose lever the run
/// has pulled, cannot pull, or would pull in vain. Offers for other causes pass unchanged.
Proposals weighedForMemory(Proposals proposals, const Brief& brief);

} // namespace runsleuth
