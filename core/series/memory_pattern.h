#pragma once

#include "core/series/scope.h"

/// The shape of memory over an attempt's training. Readings from its start-up have no part in it.
namespace runsleuth {

struct MemoryPattern {
    std::string name;   ///< steady, leak or spike; empty where the readings bear out none.
    std::string clause; ///< Empty where there are too few to say anything.
    std::optional<Leak> leak;
};

/// From the tracks, capacity and spread of `memory`.
MemoryPattern patternOf(const Records& run, const MemoryUse& memory, const Scope& attempt);
std::optional<MemoryJump> jumpAt(const OomFigures& oom, const Records& run, const std::vector<MemoryTrack>& tracks,
                                 const Scope& attempt);
std::optional<Leak> hostLeakIn(const Records& run, const std::vector<MemoryTrack>& tracks, const Scope& attempt);

/// `12 MiB per step`
std::string growthOf(const Leak& leak);

} // namespace runsleuth
