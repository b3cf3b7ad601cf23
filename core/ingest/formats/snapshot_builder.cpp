#include "core/ingest/formats/snapshot_builder.h"

#include "core/base/errors.h"
#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/io/encoding.h"

#include <algorithm>
#include <array>

namespace runsleuth {

namespace {

/// C++ symbols run to thousands of bytes, and only their start is looked at.
constexpr std::size_t longestText = 1000;
constexpr std::size_t mostTextBytes = 128 * limits::mebibyte;
constexpr std::size_t bytesToIndexAText = 96;
constexpr std::size_t mostDevices = 64;
constexpr std::size_t mostDistinctFrames = 2'000'000;
constexpr std::size_t mostSegments = 2'000'000;

/// A handle is one of these, above an index.
enum class Tag : std::uint8_t { Machine, Text, Dict, List, Frame, Stack, Trace };
constexpr unsigned indexBits = 28;

constexpr PickleHandle handleOf(Tag tag, std::size_t index = 0) {
    return (static_cast<PickleHandle>(tag) << indexBits) | static_cast<PickleHandle>(index);
}
constexpr Tag tagOf(PickleHandle handle) {
    return static_cast<Tag>(handle >> indexBits);
}
constexpr std::uint32_t indexOf(PickleHandle handle) {
    return handle & ((1U << indexBits) - 1);
}
constexpr PickleHandle hiddenFrame = handleOf(Tag::Frame, mostDistinctFrames);

/// These are the first texts, so that keys and actions are compared as numbers.
// clang-format off
enum class Key : std::uint8_t {
    Action, Addr, Size, Stream, TimeUs, DeviceFree, Frames, Filename, Name, Line, State, History, Device, Address,
    TotalSize, Blocks, IsExpandable, CudaSettings, Settings, Count };
constexpr std::array<std::string_view, static_cast<std::size_t>(Key::Count)> keys{
    "action", "addr", "size", "stream", "time_us", "device_free", "frames", "filename", "name", "line", "state",
    "history", "device", "address", "total_size", "blocks", "is_expandable", "PYTORCH_CUDA_ALLOC_CONF",
    "PYTORCH_ALLOC_CONF"};
// clang-format on
constexpr std::array<std::pair<std::string_view, TraceAction>, 8> actions{{
    {"alloc", TraceAction::Allocate},
    {"free_completed", TraceAction::Free},
    {"free", TraceAction::Free},
    {"segment_alloc", TraceAction::SegmentAllocate},
    {"segment_free", TraceAction::SegmentFree},
    {"segment_map", TraceAction::Map},
    {"segment_unmap", TraceAction::Unmap},
    {"oom", TraceAction::Refuse},
}};

TraceAction actionOf(PickleHandle text) {
    const std::size_t index = text - handleOf(Tag::Text, keys.size());
    return index < actions.size() ? actions[index].second : TraceAction::Other;
}

} // namespace

/// A dict's values under the keys that matter.
class SnapshotBuilder::Fields {
public:
    explicit Fields(std::span<const PickleItem> items) {
        for (std::size_t i = 0; i + 1 < items.size(); i += 2)
            if (const std::size_t key = items[i].handle - handleOf(Tag::Text); key < keys.size())
                m_values[key] = &items[i + 1];
    }

    [[nodiscard]] bool has(Key key) const { return at(key) != nullptr; }
    [[nodiscard]] PickleHandle handle(Key key) const { return has(key) ? at(key)->handle : PickleItem::none; }
    [[nodiscard]] std::int64_t number(Key key) const { return has(key) ? at(key)->integer : 0; }
    [[nodiscard]] std::uint64_t address(Key key) const { return static_cast<std::uint64_t>(number(key)); }
    [[nodiscard]] std::int64_t bytes(Key key) const {
        return std::clamp<std::int64_t>(number(key), 0, largestTracedBlock);
    }
    [[nodiscard]] std::uint32_t stack(Key key) const {
        return tagOf(handle(key)) == Tag::Stack ? indexOf(handle(key)) : MemoryTrace::noStack;
    }

private:
    [[nodiscard]] const PickleItem* at(Key key) const { return m_values[static_cast<std::size_t>(key)]; }

    std::array<const PickleItem*, keys.size()> m_values{};
};

std::size_t SnapshotBuilder::FrameHash::operator()(const FrameKey& key) const {
    return hashOf({reinterpret_cast<const char*>(&key), sizeof key});
}

SnapshotBuilder::SnapshotBuilder() {
    for (const std::string_view key : keys)
        text(key);
    for (const auto& action : actions)
        text(action.first);
}

PickleHandle SnapshotBuilder::text(std::string_view bytes) {
    bytes = bytes.substr(0, longestText);
    if (const auto known = m_textHandles.find(bytes); known != m_textHandles.end())
        return known->second;
    // Only free text that differs from event to event, such as `user_metadata`, can come to this much.
    if (m_textBytes > mostTextBytes)
        return PickleItem::opaque;
    m_textBytes += bytes.size() + bytesToIndexAText;
    const PickleHandle handle = handleOf(Tag::Text, m_texts.size());
    m_textHandles.emplace(m_texts.emplace_back(bytes), handle);
    return handle;
}

std::string_view SnapshotBuilder::textOf(PickleHandle handle) const {
    return tagOf(handle) == Tag::Text ? std::string_view(m_texts[indexOf(handle)]) : std::string_view();
}

PickleHandle SnapshotBuilder::empty(Shape shape) {
    return handleOf(shape == Shape::Dict ? Tag::Dict : Tag::List);
}

PickleHandle SnapshotBuilder::extend(PickleHandle container, std::span<const PickleItem> items, PickleHandle previous) {
    if (items.empty())
        return container;
    return tagOf(container) == Tag::Dict ? takeDict(Fields(items), previous) : takeList(container, items);
}

PickleHandle SnapshotBuilder::takeList(PickleHandle list, std::span<const PickleItem> items) {
    const PickleHandle first = items.front().handle;
    if (first == PickleItem::consumed)
        return handleOf(Tag::Trace, traces.size() - 1);
    // Up to PyTorch 2.0 a block has a `history`, whose first entry is its present use.
    if (tagOf(first) == Tag::Stack)
        return first;
    if (tagOf(first) == Tag::Frame) {
        m_frames.clear();
        for (const PickleItem& item : items)
            if (tagOf(item.handle) == Tag::Frame && item.handle != hiddenFrame)
                m_frames.push_back(indexOf(item.handle));
        return handleOf(Tag::Stack, stacks.stack(tagOf(list) == Tag::Stack ? indexOf(list) : 0, m_frames));
    }
    for (std::size_t device = 0; device < std::min(items.size(), mostDevices); ++device)
        if (tagOf(items[device].handle) == Tag::Trace)
            traces[indexOf(items[device].handle)].device = static_cast<int>(device);
    return PickleItem::opaque;
}

PickleHandle SnapshotBuilder::takeDict(const Fields& fields, PickleHandle previous) {
    if (fields.has(Key::Filename))
        return takeFrame(fields);
    if (fields.has(Key::Action) && fields.has(Key::Size)) {
        takeEvent(fields, previous);
        return PickleItem::consumed;
    }
    if (fields.has(Key::State) && fields.has(Key::Size))
        takeBlock(fields);
    else if (fields.has(Key::TotalSize) && fields.has(Key::Blocks))
        takeSegment(fields);
    else if (fields.has(Key::Frames))
        return handleOf(Tag::Stack, fields.stack(Key::Frames));
    else if (fields.has(Key::CudaSettings) || fields.has(Key::Settings))
        allocatorSettings =
            toUtf8(textOf(fields.handle(fields.has(Key::Settings) ? Key::Settings : Key::CudaSettings)));
    return PickleItem::opaque;
}

PickleHandle SnapshotBuilder::takeFrame(const Fields& fields) {
    const FrameKey key{
        .file = fields.handle(Key::Filename), .function = fields.handle(Key::Name), .line = fields.number(Key::Line)};
    const auto [known, added] = m_frameHandles.try_emplace(key, hiddenFrame);
    if (m_frameHandles.size() > mostDistinctFrames)
        throw Error("more different frames than any program has");
    if (added)
        if (const auto frame = stacks.frame(textOf(key.file), key.line, textOf(key.function)))
            known->second = handleOf(Tag::Frame, *frame);
    return known->second;
}

void SnapshotBuilder::takeEvent(const Fields& fields, PickleHandle previous) {
    if (previous != PickleItem::consumed && tagOf(previous) != Tag::Trace) {
        if (traces.size() == mostDevices)
            throw Error("traces of more devices than any machine has");
        traces.emplace_back();
    }
    traces.back().replay.add({.action = actionOf(fields.handle(Key::Action)),
                              .address = fields.address(Key::Addr),
                              .bytes = fields.bytes(Key::Size),
                              .stream = fields.number(Key::Stream),
                              .deviceFreeBytes = fields.bytes(Key::DeviceFree),
                              .time = fields.number(Key::TimeUs),
                              .stack = fields.stack(Key::Frames)});
}

void SnapshotBuilder::takeBlock(const Fields& fields) {
    m_blocks.emplace_back(TracedBlock{.bytes = fields.bytes(Key::Size),
                                      .stack = fields.stack(fields.has(Key::History) ? Key::History : Key::Frames)},
                          textOf(fields.handle(Key::State)).starts_with("active"));
}

void SnapshotBuilder::takeSegment(const Fields& fields) {
    if (segments.size() == mostSegments)
        throw Error("more segments than any device holds");
    DumpedSegment& dumped = segments.emplace_back(
        DumpedSegment{.device = static_cast<int>(std::clamp<std::int64_t>(fields.number(Key::Device), 0, mostDevices)),
                      .segment = {.address = fields.address(Key::Address),
                                  .bytes = fields.bytes(Key::TotalSize),
                                  .stream = fields.number(Key::Stream),
                                  .isExpandable = fields.number(Key::IsExpandable) != 0}});
    std::uint64_t address = dumped.segment.address;
    for (auto& [block, isInUse] : m_blocks) {
        block.address = address;
        address += static_cast<std::uint64_t>(block.bytes);
        if (isInUse)
            dumped.blocks.push_back(block);
        else
            dumped.largestFreeBytes = std::max(dumped.largestFreeBytes, block.bytes);
    }
    m_blocks.clear();
}

} // namespace runsleuth
