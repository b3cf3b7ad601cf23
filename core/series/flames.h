#pragma once

#include "core/series/trace_index.h"

namespace runsleuth {

/// One box of a flame graph: a frame as it was reached through the boxes above it.
struct Flame {
    int depth = 0;
    std::int64_t offset = 0; ///< In bytes from the left edge.
    std::int64_t bytes = 0;
    std::int64_t count = 0;
    std::optional<std::uint32_t> frame; ///< Nothing for the whole, and for blocks without a stack.
    std::uint32_t stack = 0;            ///< The heaviest that passes through it.
    bool isSite = false;                ///< It is the call site of that stack.
};

/// What is alive at a moment, by stack. Each box comes before those below it, and own code is leftmost. Without
/// `libraryFrames`, a stack is its own frames, its call site and the one that allocated.
std::vector<Flame> flamesAt(const TraceIndex& index, std::int64_t event, bool libraryFrames);

} // namespace runsleuth
