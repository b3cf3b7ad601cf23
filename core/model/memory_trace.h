#pragma once

#include "core/model/snapshot.h"

#include <limits>

/// All that a memory snapshot holds of one device. There may be millions of blocks, so they are small.
namespace runsleuth {

inline constexpr std::int32_t beforeTrace = -1;
inline constexpr std::int32_t neverFreed = std::numeric_limits<std::int32_t>::max();
inline constexpr std::int32_t mostTraceEvents = 100'000'000;
/// 1 TiB: more than any device has.
inline constexpr std::int64_t largestTracedBlock = std::int64_t{1} << 40U;

struct TracedBlock {
    std::uint64_t address = 0;
    /// The allocator may have added a remainder too small to split off, which only blocks alive at the end show.
    std::int64_t bytes = 0;
    std::int32_t born = beforeTrace;
    std::int32_t freed = neverFreed;
    std::uint32_t stack = 0;

    [[nodiscard]] bool isAliveAt(std::int64_t event) const { return born <= event && event < freed; }
};

/// Memory that the allocator has from the driver.
struct TracedSegment {
    std::uint64_t address = 0;
    std::int64_t bytes = 0;
    std::int64_t stream = 0;
    bool isExpandable = false; ///< Pages of a range of addresses, which join those beside them.

    [[nodiscard]] std::uint64_t end() const { return address + static_cast<std::uint64_t>(bytes); }
};

struct SegmentChange {
    std::int32_t event = 0;
    bool isRelease = false;
    TracedSegment segment;
};

struct TraceTime {
    std::int32_t event = 0;
    std::int64_t time = 0;
};

struct MemoryTrace {
    /// The first two stacks are empty, and say why.
    static constexpr std::uint32_t noStack = 0;
    static constexpr std::uint32_t olderThanTrace = 1;

    std::int32_t events = 0;
    std::vector<Frame> frames;
    std::vector<std::vector<std::uint32_t>> stacks{{}, {}}; ///< Of indices into `frames`, outermost call first.
    std::vector<TracedBlock> blocks;
    std::vector<TracedSegment> segments; ///< At the end.
    std::vector<SegmentChange> segmentChanges;
    std::vector<TraceTime> times; ///< Of some events, in order.

    /// A snapshot without a trace has one moment.
    [[nodiscard]] std::int32_t lastEvent() const { return events > 0 ? events - 1 : 0; }
    /// For each event, the index of the block that it allocates or frees; -1 for the others.
    [[nodiscard]] std::vector<std::int32_t> blocksByEvent() const;
    /// That of the nearest earlier event in `times`; `unknown` for none.
    [[nodiscard]] std::int64_t timeOf(std::int64_t event) const;
    /// The index of the frame that stands for a stack; nothing for an empty one.
    [[nodiscard]] std::optional<std::uint32_t> siteFrameOf(std::uint32_t stack) const;
};

} // namespace runsleuth
