#include "core/ingest/formats/trace_replay.h"

#include "core/base/errors.h"
#include "core/base/time.h"

#include <fmt/core.h>

#include <algorithm>

namespace runsleuth {

namespace {

/// Events state what was requested, and the allocator gives a multiple of this.
constexpr std::int64_t blockGranularity = 512;

} // namespace

void TraceReplay::add(const TraceEvent& event) {
    if (trace.events == mostTraceEvents)
        throw Error(fmt::format("a trace of more than {} events", mostTraceEvents));
    const std::int32_t index = trace.events++;
    noteTime(index, timeFromNumber(static_cast<double>(event.time)));
    const std::int64_t blockBytes = (event.bytes + blockGranularity - 1) / blockGranularity * blockGranularity;
    using enum TraceAction;
    switch (event.action) {
    case Allocate:
        m_live[event.address] = trace.blocks.size();
        trace.blocks.push_back({.address = event.address, .bytes = blockBytes, .born = index, .stack = event.stack});
        break;
    case Free:
        // A free's own stack is where the block was let go, which says nothing of who asked for it.
        if (const auto live = m_live.extract(event.address))
            trace.blocks[live.mapped()].freed = index;
        else
            trace.blocks.push_back(
                {.address = event.address, .bytes = blockBytes, .freed = index, .stack = MemoryTrace::olderThanTrace});
        break;
    case SegmentAllocate:
    case SegmentFree:
    case Map:
    case Unmap:
        trace.segmentChanges.push_back({.event = index,
                                        .isRelease = event.action == SegmentFree || event.action == Unmap,
                                        .segment = {.address = event.address,
                                                    .bytes = event.bytes,
                                                    .stream = event.stream,
                                                    .isExpandable = event.action == Map || event.action == Unmap}});
        break;
    case Refuse:
        refused = {.event = index, .bytes = event.bytes, .deviceFreeBytes = event.deviceFreeBytes};
        break;
    case Other:
        break;
    }
}

void TraceReplay::add(const DumpedSegment& dumped) {
    trace.segments.push_back(dumped.segment);
    largestFreeBytes = std::max(largestFreeBytes, dumped.largestFreeBytes);
    for (TracedBlock block : dumped.blocks) {
        if (const auto live = m_live.find(block.address); live != m_live.end()) {
            TracedBlock& traced = trace.blocks[live->second];
            traced.bytes = block.bytes;
            // With `context="state"`, only the blocks that are still alive have stacks.
            traced.stack = traced.stack == MemoryTrace::noStack ? block.stack : traced.stack;
            continue;
        }
        if (block.stack == MemoryTrace::noStack && trace.events > 0)
            block.stack = MemoryTrace::olderThanTrace;
        trace.blocks.push_back(block);
    }
}

void TraceReplay::noteTime(std::int32_t event, std::int64_t time) {
    // Times only label moments. They are kept to a millisecond, and more coarsely as the trace grows long.
    constexpr std::int64_t finestMicroseconds = 1000;
    constexpr std::int64_t stepsInTheWhole = 100'000;
    std::vector<TraceTime>& times = trace.times;
    if (time != unknown &&
        (times.empty() ||
         time - times.back().time >= std::max(finestMicroseconds, (time - times.front().time) / stepsInTheWhole)))
        times.push_back({.event = event, .time = time});
}

} // namespace runsleuth
