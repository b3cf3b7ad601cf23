#include "core/ingest/formats/memory_snapshot.h"

#include "core/ingest/formats/snapshot_builder.h"
#include "core/io/trace_codec.h"

#include <algorithm>
#include <map>

namespace runsleuth {

namespace {

/// A longer trace is plotted by the extremes of this many stretches. The snapshot's own view has every event.
constexpr std::int32_t mostPlottedStretches = 50'000;

struct Level {
    std::int32_t event = beforeTrace;
    std::int64_t allocated = 0;
    std::int64_t reserved = 0;
};

std::int64_t growthBy(const SegmentChange& change) {
    return change.isRelease ? -change.segment.bytes : change.segment.bytes;
}

std::int64_t reservedAtTheEnd(const MemoryTrace& trace) {
    std::int64_t bytes = 0;
    for (const TracedSegment& segment : trace.segments)
        bytes += segment.bytes;
    return bytes;
}

/// The lowest and the highest level of each stretch, in order.
std::vector<Level> extremesOf(const MemoryTrace& trace) {
    Level level{.reserved = reservedAtTheEnd(trace)};
    for (const TracedBlock& block : trace.blocks)
        level.allocated += block.born == beforeTrace ? block.bytes : 0;
    for (const SegmentChange& change : trace.segmentChanges)
        level.reserved -= growthBy(change);

    const std::vector<std::int32_t> blockAt = trace.blocksByEvent();
    const std::int32_t stretch = 1 + (trace.lastEvent() / mostPlottedStretches);
    auto change = trace.segmentChanges.begin();
    std::vector<Level> extremes;
    std::vector<Level> levels;
    for (level.event = 0; level.event <= trace.lastEvent(); ++level.event) {
        if (const std::int32_t index = blockAt[level.event]; index >= 0)
            level.allocated += trace.blocks[index].bytes * (trace.blocks[index].born == level.event ? 1 : -1);
        if (change != trace.segmentChanges.end() && change->event == level.event)
            level.reserved += growthBy(*change++);
        levels.push_back(level);
        if (std::ssize(levels) < stretch && level.event < trace.lastEvent())
            continue;
        const std::array telling{std::ranges::min(levels, {}, &Level::allocated).event,
                                 std::ranges::max(levels, {}, &Level::allocated).event,
                                 std::ranges::max(levels, {}, &Level::reserved).event, trace.lastEvent()};
        std::ranges::copy_if(levels, std::back_inserter(extremes),
                             [&](const Level& each) { return std::ranges::count(telling, each.event) > 0; });
        levels.clear();
    }
    return extremes;
}

/// Sums up, for each call site, the blocks that are alive at the peak, at the end, or at both.
void noteHolders(const MemoryTrace& trace, Snapshot& snapshot) {
    const std::int64_t afterPeak = snapshot.peakEvent + 1;
    std::map<std::optional<std::uint32_t>, std::size_t> stackOfSite;
    std::map<std::tuple<std::size_t, std::int64_t, std::int64_t>, Allocation> sums;
    snapshot.stacks.resize(MemoryTrace::olderThanTrace + 1);
    for (const TracedBlock& block : trace.blocks) {
        const bool atPeak = block.isAliveAt(snapshot.peakEvent);
        if (!atPeak && block.freed != neverFreed)
            continue;
        std::size_t stack = block.stack;
        if (const std::optional<std::uint32_t> site = trace.siteFrameOf(block.stack)) {
            stack = stackOfSite.try_emplace(site, snapshot.stacks.size()).first->second;
            if (stack == snapshot.stacks.size())
                snapshot.stacks.push_back({trace.frames[*site]});
        }
        const Allocation nothing{.born = atPeak ? -1 : afterPeak,
                                 .freed = block.freed == neverFreed ? -1 : afterPeak,
                                 .stack = stack,
                                 .count = 0};
        Allocation& sum = sums.try_emplace({stack, nothing.born, nothing.freed}, nothing).first->second;
        sum.bytes += block.bytes;
        ++sum.count;
    }
    for (const auto& entry : sums)
        snapshot.allocations.push_back(entry.second);
}

void write(int device, const TraceReplay& replay, FactWriter& out) {
    const MemoryTrace& trace = replay.trace;
    const std::vector<Level> levels = extremesOf(trace);
    const int allocated = out.series({.name = "memory allocated", .device = device}, "B");
    const int reserved = out.series({.name = "memory reserved", .device = device}, "B");
    for (const Level& level : levels) {
        const Position at{.step = level.event, .time = trace.timeOf(level.event)};
        out.addPoint(allocated, at, static_cast<double>(level.allocated));
        out.addPoint(reserved, at, static_cast<double>(level.reserved));
    }
    Snapshot snapshot{.device = device,
                      .peakEvent = std::ranges::max(levels, {}, &Level::allocated).event,
                      .events = trace.events,
                      .reservedBytes = reservedAtTheEnd(trace),
                      .largestFreeBytes = replay.largestFreeBytes,
                      .refused = replay.refused,
                      .trace = storeTrace(trace, [&](std::string bytes) { return out.addBlob(std::move(bytes)); })};
    noteHolders(trace, snapshot);
    out.facts.snapshots.push_back(std::move(snapshot));
}

class SnapshotReader final : public Reader {
public:
    explicit SnapshotReader(const ReadContext& context) : m_out(context.out) {}

    void feed(std::string_view bytes) override {
        m_isDamaged = true;
        m_machine->feed(bytes);
        m_isDamaged = false;
    }
    [[nodiscard]] bool wantsMore() const override { return !m_machine->hasStopped(); }

    void finish() override {
        const bool isWhole = m_machine->hasStopped();
        m_machine.reset();
        m_out.facts.format = "memory-snapshot";
        // The segments come first, so they are complete if any event followed them.
        const bool hasSegments = isWhole || !m_builder.traces.empty();
        if (!isWhole && !m_isDamaged)
            m_out.facts.addProblem({.message = "the snapshot is cut short"});
        if (std::ranges::any_of(m_builder.traces, [](const auto& trace) { return !trace.device; }))
            m_out.facts.addProblem({.message = "only the state at its end is shown, without the trace that led there"});
        if (m_builder.stacks.isFull())
            m_out.facts.addProblem({.message = "too many different stacks; later ones are shown as having none"});
        if (hasSegments)
            writeDevices();
        if (isWhole && m_out.facts.snapshots.empty())
            skipFile(m_out.facts, "a pickle that holds no GPU memory");
        else if (!m_builder.allocatorSettings.empty())
            m_out.addSetting("PYTORCH_CUDA_ALLOC_CONF", Value::ofText(m_builder.allocatorSettings));
    }

private:
    void writeDevices() {
        std::map<int, TraceReplay> devices;
        // A trace is replayed back from the end, so one that lacks its last events would give wrong figures.
        for (SnapshotBuilder::Trace& trace : m_builder.traces)
            if (trace.device)
                devices[*trace.device] = std::move(trace.replay);
        m_builder.traces.clear();
        for (const DumpedSegment& segment : m_builder.segments)
            devices[segment.device].add(segment);
        for (auto& [device, replay] : devices) {
            if (replay.trace.blocks.empty() && replay.trace.segments.empty() && !replay.refused)
                continue;
            m_builder.stacks.giveTo(replay.trace);
            write(device, replay, m_out);
        }
    }

    FactWriter& m_out;
    SnapshotBuilder m_builder;
    std::optional<PickleMachine> m_machine{m_builder};
    bool m_isDamaged = false;
};

} // namespace

std::unique_ptr<Reader> openMemorySnapshot(const ReadContext& context) {
    return openAs<SnapshotReader>(context);
}

} // namespace runsleuth
