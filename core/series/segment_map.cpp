#include "core/series/segment_map.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace runsleuth {

namespace {

using SegmentsByAddress = std::map<std::uint64_t, TracedSegment>;

void remove(SegmentsByAddress& segments, const TracedSegment& range) {
    auto at = segments.upper_bound(range.address);
    if (at != segments.begin() && std::prev(at)->second.end() > range.address)
        --at;
    while (at != segments.end() && at->first < range.end()) {
        const TracedSegment whole = at->second;
        at = segments.erase(at);
        const auto keep = [&](std::uint64_t from, std::uint64_t to) {
            TracedSegment& part = segments[from] = whole;
            part.address = from;
            part.bytes = static_cast<std::int64_t>(to - from);
        };
        if (whole.address < range.address)
            keep(whole.address, range.address);
        if (whole.end() > range.end())
            keep(range.end(), whole.end());
    }
}

/// By address. Undoes the later changes, since only the state at the end is known whole.
std::vector<FilledSegment> reservedAt(const MemoryTrace& trace, std::int64_t event) {
    SegmentsByAddress segments;
    for (const TracedSegment& segment : trace.segments)
        segments[segment.address] = segment;
    for (const SegmentChange& change : std::views::reverse(trace.segmentChanges)) {
        if (change.event <= event)
            break;
        remove(segments, change.segment);
        if (change.isRelease)
            segments[change.segment.address] = change.segment;
    }
    std::vector<FilledSegment> joined;
    for (const auto& [address, segment] : segments) {
        TracedSegment* last = joined.empty() ? nullptr : &joined.back().segment;
        if (last != nullptr && last->isExpandable && segment.isExpandable && last->stream == segment.stream &&
            last->end() == address)
            last->bytes += segment.bytes;
        else
            joined.push_back({.segment = segment});
    }
    return joined;
}

void measureGaps(FilledSegment& filled) {
    std::int64_t used = 0;
    const auto gapUpTo = [&](std::int64_t offset) {
        const std::int64_t gap = std::max<std::int64_t>(offset - used, 0);
        filled.freeBytes += gap;
        if (gap > filled.largestGapBytes) {
            filled.largestGapBytes = gap;
            filled.largestGapOffset = used;
        }
    };
    for (const TracedBlock* block : filled.blocks) {
        const auto offset = static_cast<std::int64_t>(block->address - filled.segment.address);
        gapUpTo(offset);
        used = std::max(used, offset + block->bytes);
    }
    gapUpTo(filled.segment.bytes);
}

} // namespace

SegmentMap segmentsAt(const TraceIndex& index, std::int64_t event) {
    SegmentMap map{.segments = reservedAt(index.trace(), event)};
    std::vector<std::pair<std::uint64_t, const TracedBlock*>> blocks;
    for (const TracedBlock* block : index.blocksAt(event))
        blocks.emplace_back(block->address, block);
    std::ranges::sort(blocks);
    auto block = blocks.begin();
    for (FilledSegment& filled : map.segments) {
        for (; block != blocks.end() && block->first < filled.segment.end(); ++block)
            if (block->first >= filled.segment.address)
                filled.blocks.push_back(block->second);
        measureGaps(filled);
        map.reservedBytes += filled.segment.bytes;
        map.freeBytes += filled.freeBytes;
        map.releasableBytes += filled.blocks.empty() ? filled.segment.bytes : 0;
        map.largestGapBytes = std::max(map.largestGapBytes, filled.largestGapBytes);
    }
    std::ranges::stable_sort(map.segments, std::greater<>(),
                             [](const FilledSegment& each) { return each.segment.bytes; });
    return map;
}

} // namespace runsleuth
