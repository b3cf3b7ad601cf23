#pragma once

#include "core/series/memory_pattern.h"
#include "core/series/memory_tracks.h"

namespace runsleuth {

/// The use and pattern of one attempt, which ended with `oom` if it has one. `tracks` are the run's.
MemoryUse memoryUseOf(const Records& run, const std::vector<MemoryTrack>& tracks, const Scope& attempt,
                      const Environment& environment, const EnteredFigures& entered, std::optional<OomFigures> oom);

/// The allocations of one stack that are alive at some moment of a snapshot's trace.
struct LiveGroup {
    const std::vector<Frame>* stack = nullptr;
    const Frame* frame = nullptr; ///< The deepest of the user's own, or else the deepest.
    double bytes = 0;
    std::int64_t count = 0;
};
/// Own code first, then by size.
std::vector<LiveGroup> liveAllocations(const Snapshot& snapshot, std::int64_t event);

} // namespace runsleuth
