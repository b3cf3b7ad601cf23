#pragma once

#include "core/series/memory_pattern.h"
#include "core/series/memory_tracks.h"

namespace runsleuth {

/// The use and pattern of one attempt, which ended with `oom` if it has one. `tracks` are the run's.
MemoryUse memoryUseOf(const Records& run, const std::vector<MemoryTrack>& tracks, const Scope& attempt,
                      const Environment& environment, const EnteredFigures& entered, std::optional<OomFigures> oom);

} // namespace runsleuth
