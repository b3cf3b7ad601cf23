#include "core/model/memory_trace.h"

#include "core/base/time.h"

#include <algorithm>

namespace runsleuth {

std::vector<std::int32_t> MemoryTrace::blocksByEvent() const {
    std::vector<std::int32_t> byEvent(static_cast<std::size_t>(lastEvent()) + 1, -1);
    for (std::int32_t index = 0; const TracedBlock& block : blocks) {
        if (block.born != beforeTrace)
            byEvent[block.born] = index;
        if (block.freed != neverFreed)
            byEvent[block.freed] = index;
        ++index;
    }
    return byEvent;
}

std::int64_t MemoryTrace::timeOf(std::int64_t event) const {
    const auto after = std::ranges::upper_bound(times, event, {}, &TraceTime::event);
    return after == times.begin() ? unknown : std::prev(after)->time;
}

std::optional<std::uint32_t> MemoryTrace::siteFrameOf(std::uint32_t stack) const {
    std::optional<std::uint32_t> site;
    for (const std::uint32_t frame : stacks[stack])
        if (!site || frames[frame].own || !frames[*site].own)
            site = frame;
    return site;
}

} // namespace runsleuth
