#include "core/series/flames.h"

#include <algorithm>

namespace runsleuth {

namespace {

struct FlameNode {
    Flame flame;
    bool leadsToOwnCode = false;
    std::vector<std::size_t> children;
};

class FlameTree {
public:
    explicit FlameTree(const MemoryTrace& trace) : m_trace(trace) {}

    void add(const StackUse& use, bool libraryFrames) {
        const std::vector<std::uint32_t>& frames = m_trace.stacks[use.stack];
        const std::optional<std::uint32_t> site = m_trace.siteFrameOf(use.stack);
        const bool hasOwnCode =
            std::ranges::any_of(frames, [&](std::uint32_t frame) { return m_trace.frames[frame].own; });
        std::size_t node = 0;
        count(node, use, hasOwnCode);
        if (frames.empty())
            count(childOf(node, std::nullopt, use.stack, true), use, false);
        for (const std::uint32_t& frame : frames) {
            if (!libraryFrames && hasOwnCode && !m_trace.frames[frame].own && frame != site && &frame != &frames.back())
                continue;
            node = childOf(node, frame, use.stack, frame == site);
            count(node, use, hasOwnCode);
        }
    }

    void layOut(std::size_t index, std::int64_t offset, std::vector<Flame>& flames) {
        FlameNode& node = m_nodes[index];
        node.flame.offset = offset;
        flames.push_back(node.flame);
        std::ranges::stable_sort(node.children, std::greater<>(), [&](std::size_t child) {
            const FlameNode& each = m_nodes[child];
            return std::tuple(each.flame.frame && m_trace.frames[*each.flame.frame].own, each.leadsToOwnCode,
                              each.flame.bytes);
        });
        for (const std::size_t child : node.children) {
            layOut(child, offset, flames);
            offset += m_nodes[child].flame.bytes;
        }
    }

private:
    void count(std::size_t node, const StackUse& use, bool hasOwnCode) {
        m_nodes[node].flame.bytes += use.bytes;
        m_nodes[node].flame.count += use.count;
        m_nodes[node].leadsToOwnCode |= hasOwnCode;
    }

    std::size_t childOf(std::size_t parent, std::optional<std::uint32_t> frame, std::uint32_t stack, bool isSite) {
        for (const std::size_t child : m_nodes[parent].children)
            if (frame && m_nodes[child].flame.frame == frame)
                return child;
        m_nodes[parent].children.push_back(m_nodes.size());
        m_nodes.push_back(
            {.flame = {.depth = m_nodes[parent].flame.depth + 1, .frame = frame, .stack = stack, .isSite = isSite}});
        return m_nodes.size() - 1;
    }

    const MemoryTrace& m_trace;
    std::vector<FlameNode> m_nodes{FlameNode()};
};

} // namespace

std::vector<Flame> flamesAt(const TraceIndex& index, std::int64_t event, bool libraryFrames) {
    FlameTree tree(index.trace());
    for (const StackUse& use : index.stacksAt(event))
        tree.add(use, libraryFrames);
    std::vector<Flame> flames;
    tree.layOut(0, 0, flames);
    return flames;
}

} // namespace runsleuth
