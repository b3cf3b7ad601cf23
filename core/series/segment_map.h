#pragma once

#include "core/series/trace_index.h"

namespace runsleuth {

struct FilledSegment {
    TracedSegment segment;
    std::vector<const TracedBlock*> blocks; ///< By address. They point into the trace.
    std::int64_t freeBytes = 0;
    std::int64_t largestGapOffset = 0;
    std::int64_t largestGapBytes = 0;
};

/// The memory that the allocator has reserved at a moment, and the gaps in it.
struct SegmentMap {
    std::vector<FilledSegment> segments; ///< Largest first.
    std::int64_t reservedBytes = 0;
    std::int64_t freeBytes = 0;
    /// The part of that in segments with no block at all, which the allocator gives back before it fails.
    std::int64_t releasableBytes = 0;
    std::int64_t largestGapBytes = 0;
};

SegmentMap segmentsAt(const TraceIndex& index, std::int64_t event);

} // namespace runsleuth
