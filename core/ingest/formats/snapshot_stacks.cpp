#include "core/ingest/formats/snapshot_stacks.h"

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/base/search.h"
#include "core/ingest/console/frames.h"
#include "core/io/encoding.h"
#include "core/patterns/pattern.h"

#include <algorithm>
#include <ranges>

namespace runsleuth {

namespace {

/// 64 MiB of them, which is some 400,000 different stacks. A model has a few thousand.
constexpr std::size_t mostFramesInStacks = 16'000'000;

/// The backward pass runs on a thread with no Python frames, so its C++ frames are all that names it.
std::string autogradName(std::string_view function) {
    static const Pattern node(
        R"(^torch::autograd::(?:generated::)?(\w+Backward\w*|AccumulateGrad|CopySlices)::apply\b)");
    if (const auto parts = node.groups(function); !parts.empty())
        return std::string(parts[1]);
    return function.starts_with("torch::autograd::Engine::thread_main") ? "backward pass" : "";
}

bool isPythonFile(std::string_view file) {
    // Generated code is named like `<eval_with_key>.3`, and C++ frames of unknown origin `??` or `<invalid>`.
    return endsWithAny(file, {".py", ".ipynb"}) || (file.starts_with('<') && file != "<invalid>");
}

} // namespace

std::size_t SnapshotStacks::StackHash::operator()(const Stack& stack) const {
    return hashOf({reinterpret_cast<const char*>(stack.data()), stack.size() * sizeof(std::uint32_t)});
}

std::optional<std::uint32_t> SnapshotStacks::frame(std::string_view file, std::int64_t line,
                                                   std::string_view function) {
    Frame frame{.function = autogradName(function), .native = true};
    if (isPythonFile(file))
        frame = {.file = toUtf8(file),
                 .line = line > 0 ? std::optional(static_cast<int>(line)) : std::nullopt,
                 .function = toUtf8(function),
                 .own = isOwnCode(file)};
    else if (frame.function.empty())
        return std::nullopt;
    const auto [known, added] = m_frameIds.try_emplace({frame.file, frame.line.value_or(0), frame.function},
                                                       static_cast<std::uint32_t>(m_frames.size()));
    if (added)
        m_frames.push_back(std::move(frame));
    return known->second;
}

std::uint32_t SnapshotStacks::stack(std::uint32_t inner, std::span<const std::uint32_t> frames) {
    m_scratch.clear();
    if (m_stacks[inner] != nullptr)
        m_scratch = *m_stacks[inner];
    m_scratch.insert(m_scratch.end(), frames.begin(), frames.end());
    m_scratch.resize(std::min(m_scratch.size(), limits::frames));
    if (const auto known = m_stackIds.find(m_scratch); known != m_stackIds.end())
        return known->second;
    if (m_scratch.empty() || isFull())
        return MemoryTrace::noStack;
    m_framesInStacks += m_scratch.size();
    const auto added = m_stackIds.emplace(m_scratch, static_cast<std::uint32_t>(m_stacks.size())).first;
    m_stacks.push_back(&added->first);
    return added->second;
}

bool SnapshotStacks::isFull() const {
    return m_framesInStacks >= mostFramesInStacks;
}

void SnapshotStacks::giveTo(MemoryTrace& trace) const {
    std::vector<std::optional<std::uint32_t>> frames(m_frames.size());
    std::vector<std::optional<std::uint32_t>> stacks(m_stacks.size());
    for (TracedBlock& block : trace.blocks) {
        if (m_stacks[block.stack] == nullptr)
            continue;
        if (!stacks[block.stack]) {
            stacks[block.stack] = static_cast<std::uint32_t>(trace.stacks.size());
            Stack& given = trace.stacks.emplace_back();
            for (const std::uint32_t frame : std::views::reverse(*m_stacks[block.stack])) {
                if (!frames[frame]) {
                    frames[frame] = static_cast<std::uint32_t>(trace.frames.size());
                    trace.frames.push_back(m_frames[frame]);
                }
                given.push_back(*frames[frame]);
            }
        }
        block.stack = *stacks[block.stack];
    }
}

} // namespace runsleuth
