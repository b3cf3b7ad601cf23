#pragma once

#include "core/model/memory_trace.h"

#include <unordered_map>

namespace runsleuth {

enum class TraceAction : std::uint8_t { Other, Allocate, Free, SegmentAllocate, SegmentFree, Map, Unmap, Refuse };

struct TraceEvent {
    TraceAction action = TraceAction::Other;
    std::uint64_t address = 0;
    std::int64_t bytes = 0;
    std::int64_t stream = 0;
    std::int64_t deviceFreeBytes = 0;
    std::int64_t time = 0; ///< 0 where it has none.
    std::uint32_t stack = MemoryTrace::noStack;
};

/// A segment as it was when the snapshot was taken.
struct DumpedSegment {
    int device = 0;
    TracedSegment segment;
    std::vector<TracedBlock> blocks; ///< Those in use.
    std::int64_t largestFreeBytes = 0;
};

/// Pairs one device's events into blocks. The trace is a ring that may have begun late, so what it lacks the start of
/// is known from its frees and from the segments at the end.
class TraceReplay {
public:
    void add(const TraceEvent& event);
    /// After all events.
    void add(const DumpedSegment& dumped);

    MemoryTrace trace; ///< Without frames and stacks, which all devices share until they are written.
    std::optional<RefusedRequest> refused;
    std::int64_t largestFreeBytes = 0;

private:
    void noteTime(std::int32_t event, std::int64_t time);

    std::unordered_map<std::uint64_t, std::size_t> m_live;
};

} // namespace runsleuth
