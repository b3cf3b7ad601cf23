#pragma once

#include "core/ingest/formats/snapshot_stacks.h"
#include "core/ingest/formats/trace_replay.h"
#include "core/io/pickle_machine.h"

namespace runsleuth {

/// Takes in each frame, event and segment of a memory snapshot as the pickle completes it, and keeps none of the
/// dicts. They are told apart by their keys.
class SnapshotBuilder final : public PickleBuilder {
public:
    struct Trace {
        TraceReplay replay;
        std::optional<int> device; ///< Known once the list of all traces is complete.
    };

    SnapshotBuilder();

    PickleHandle text(std::string_view bytes) override;
    PickleHandle empty(Shape shape) override;
    PickleHandle extend(PickleHandle container, std::span<const PickleItem> items, PickleHandle previous) override;

    SnapshotStacks stacks;
    std::deque<Trace> traces;
    std::vector<DumpedSegment> segments;
    std::string allocatorSettings; ///< As the variable that configures the allocator had them.

private:
    class Fields;
    struct FrameKey {
        PickleHandle file = 0;
        PickleHandle function = 0;
        std::int64_t line = 0;
        bool operator==(const FrameKey&) const = default;
    };
    struct FrameHash {
        std::size_t operator()(const FrameKey& key) const;
    };

    PickleHandle takeList(PickleHandle list, std::span<const PickleItem> items);
    PickleHandle takeDict(const Fields& fields, PickleHandle previous);
    PickleHandle takeFrame(const Fields& fields);
    void takeEvent(const Fields& fields, PickleHandle previous);
    void takeBlock(const Fields& fields);
    void takeSegment(const Fields& fields);
    [[nodiscard]] std::string_view textOf(PickleHandle handle) const;

    std::deque<std::string> m_texts;
    std::unordered_map<std::string_view, PickleHandle> m_textHandles;
    std::size_t m_textBytes = 0;
    std::unordered_map<FrameKey, PickleHandle, FrameHash> m_frameHandles;
    std::vector<std::uint32_t> m_frames;
    /// Those since the last segment, each with whether it is in use.
    std::vector<std::pair<TracedBlock, bool>> m_blocks;
};

} // namespace runsleuth
