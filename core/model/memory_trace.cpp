#include "core/model/memory_trace.h"

#include "core/base/search.h"
#include "core/base/time.h"

#include <algorithm>
#include <ranges>

namespace runsleuth {

namespace {

/// With a model from a library, the user's one line `trainer.train()` would hold everything, and say nothing.
bool canBeSite(const Frame& frame) {
    return frame.own || (frame.function == "forward" && !containsAny(frame.file, {"/torch/", "\\torch\\"}));
}

} // namespace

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
    for (const std::uint32_t frame : std::views::reverse(stacks[stack]))
        if (canBeSite(frames[frame]))
            return frame;
    return stacks[stack].empty() ? std::nullopt : std::optional(stacks[stack].back());
}

} // namespace runsleuth
