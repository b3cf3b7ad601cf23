#pragma once

#include "core/detect/ranks/flight_groups.h"
#include "core/detect/ranks/hang.h"

/// Ranks that are out of step, by their flight-recorder dumps.
namespace runsleuth {

/// Members of a group that issued different things as its nth collective. With `knownToDiffer`, a rank is also held
/// against those of sibling groups, since the peer that saw the difference may have died of it without a dump.
std::optional<Mismatch> differentCollectivesIn(const FlightGroups& job, bool knownToDiffer);

/// A rank that went on without a collective that the others issued. In the deadlock that follows, its peers are behind
/// it in other groups, so counters alone would blame them as much.
std::optional<Mismatch> skippedCollectiveIn(const FlightGroups& job);

} // namespace runsleuth
