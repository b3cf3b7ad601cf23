#include "core/series/holders.h"

#include "core/base/paths.h"
#include "core/model/memory_trace.h"

#include <algorithm>

namespace runsleuth {

namespace {

using SiteKey = std::tuple<CallSite::Kind, std::string, std::optional<int>, std::string>;

SiteKey keyOf(const CallSite& site) {
    return {site.kind, site.frame.file, site.frame.line, site.frame.function};
}

/// Two runs may have the same code in different folders.
SiteKey keyAcrossRuns(const CallSite& site) {
    return {site.kind, std::string(baseName(site.frame.file)), site.frame.line, site.frame.function};
}

const Frame* siteFrameOf(const std::vector<Frame>& stack) {
    const Frame* site = nullptr;
    for (const Frame& frame : stack)
        if (site == nullptr || frame.own || !site->own)
            site = &frame;
    return site;
}

template <typename Test>
std::vector<Holder> holdersWhere(const Snapshot& snapshot, Test isAlive) {
    std::vector<Holder> holders;
    std::map<SiteKey, std::size_t> indices;
    for (const Allocation& allocation : snapshot.allocations) {
        if (!isAlive(allocation))
            continue;
        const CallSite site = siteOf(allocation.stack, siteFrameOf(snapshot.stacks[allocation.stack]));
        const std::size_t index = indices.try_emplace(keyOf(site), holders.size()).first->second;
        if (index == holders.size())
            holders.push_back({.site = site});
        holders[index].bytes += allocation.bytes;
        holders[index].count += allocation.count;
    }
    std::ranges::stable_sort(holders, std::greater<>(), &Holder::bytes);
    return holders;
}

} // namespace

std::string describe(const CallSite& site) {
    if (site.kind != CallSite::Kind::Frame)
        return site.kind == CallSite::Kind::NoStack ? "no stack recorded" : "allocated before the trace began";
    return site.frame.native ? site.frame.function : describe(site.frame);
}

CallSite siteOf(std::size_t stack, const Frame* frame) {
    if (frame != nullptr)
        return {.frame = *frame};
    return {.kind = stack == MemoryTrace::olderThanTrace ? CallSite::Kind::BeforeTrace : CallSite::Kind::NoStack};
}

std::vector<Holder> holdersAtPeak(const Snapshot& snapshot) {
    return holdersWhere(snapshot, [&](const Allocation& each) {
        return each.born <= snapshot.peakEvent && (each.freed < 0 || each.freed > snapshot.peakEvent);
    });
}

std::vector<Holder> holdersAtEnd(const Snapshot& snapshot) {
    return holdersWhere(snapshot, [](const Allocation& each) { return each.freed < 0; });
}

std::int64_t bytesOf(const std::vector<Holder>& holders) {
    std::int64_t bytes = 0;
    for (const Holder& holder : holders)
        bytes += holder.bytes;
    return bytes;
}

std::vector<HolderChange> changesBetween(const std::vector<Holder>& before, const std::vector<Holder>& after) {
    std::map<SiteKey, HolderChange> bySite;
    const auto changeOf = [&](const Holder& holder) -> HolderChange& {
        return bySite.try_emplace(keyAcrossRuns(holder.site), HolderChange{.site = holder.site}).first->second;
    };
    for (const Holder& holder : after) {
        HolderChange& change = changeOf(holder);
        change.bytesAfter += holder.bytes;
        change.moreBlocks += holder.count;
    }
    for (const Holder& holder : before) {
        HolderChange& change = changeOf(holder);
        change.bytesBefore += holder.bytes;
        change.moreBlocks -= holder.count;
    }
    std::vector<HolderChange> changes;
    for (auto& [key, change] : bySite)
        if (change.growth() != 0 || change.moreBlocks != 0)
            changes.push_back(std::move(change));
    std::ranges::stable_sort(changes, std::greater<>(), &HolderChange::growth);
    return changes;
}

std::vector<SnapshotPlace> snapshotsIn(const std::vector<Part>& parts) {
    std::vector<SnapshotPlace> places;
    std::map<const Snapshot*, std::pair<bool, std::int64_t>> interest;
    for (const Part& part : parts) {
        for (const Snapshot& snapshot : part.file->snapshots) {
            places.push_back({.file = part.file, .snapshot = &snapshot});
            interest[&snapshot] = {snapshot.refused.has_value(), bytesOf(holdersAtPeak(snapshot))};
        }
    }
    std::ranges::stable_sort(places, std::greater<>(),
                             [&](const SnapshotPlace& each) { return interest[each.snapshot]; });
    return places;
}

std::optional<SnapshotSummary> snapshotSummaryOf(const Scope& attempt) {
    const std::vector<SnapshotPlace> places = snapshotsIn(attempt.parts());
    if (places.empty())
        return std::nullopt;
    const Snapshot& snapshot = *places.front().snapshot;
    SnapshotSummary summary{.file = places.front().file->path,
                            .device = snapshot.device,
                            .events = snapshot.events,
                            .peakEvent = snapshot.peakEvent,
                            .holders = holdersAtPeak(snapshot),
                            .holdersAtEnd = holdersAtEnd(snapshot),
                            .reservedBytes = snapshot.reservedBytes,
                            .largestFreeBytes = snapshot.largestFreeBytes,
                            .refused = snapshot.refused};
    summary.peakBytes = bytesOf(summary.holders);
    summary.endBytes = bytesOf(summary.holdersAtEnd);
    return summary;
}

} // namespace runsleuth
