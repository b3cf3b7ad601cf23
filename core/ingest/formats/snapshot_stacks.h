#pragma once

#include "core/model/memory_trace.h"

#include <map>
#include <span>
#include <string_view>
#include <unordered_map>

namespace runsleuth {

/// Numbers the distinct frames and stacks of a snapshot, of which every event repeats one.
class SnapshotStacks {
public:
    /// Nothing for a frame that tells a user nothing: of the interpreter, the dispatcher or the allocator itself.
    std::optional<std::uint32_t> frame(std::string_view file, std::int64_t line, std::string_view function);
    /// The stack that continues `inner` with these frames, innermost first. Past the limit, `MemoryTrace::noStack`.
    std::uint32_t stack(std::uint32_t inner, std::span<const std::uint32_t> frames);
    /// Gives a trace the stacks that its blocks use, and renumbers those.
    void giveTo(MemoryTrace& trace) const;

    [[nodiscard]] bool isFull() const;

private:
    using Stack = std::vector<std::uint32_t>;
    struct StackHash {
        std::size_t operator()(const Stack& stack) const;
    };

    std::vector<Frame> m_frames;
    std::map<std::tuple<std::string, int, std::string>, std::uint32_t> m_frameIds;
    std::unordered_map<Stack, std::uint32_t, StackHash> m_stackIds;
    std::vector<const Stack*> m_stacks{nullptr, nullptr};
    std::size_t m_framesInStacks = 0;
    Stack m_scratch;
};

} // namespace runsleuth
