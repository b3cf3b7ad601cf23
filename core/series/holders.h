#pragma once

#include "core/series/scope.h"

/// Which call sites hold the memory of a snapshot, from its facts alone.
namespace runsleuth {

/// `model.py:88 in forward`, or why there is no frame.
std::string describe(const CallSite& site);
/// The site of a stack of a snapshot or its trace, which has that frame to stand for it or else is empty.
CallSite siteOf(std::size_t stack, const Frame* frame);

/// Largest first.
std::vector<Holder> holdersAtPeak(const Snapshot& snapshot);
std::vector<Holder> holdersAtEnd(const Snapshot& snapshot);
std::int64_t bytesOf(const std::vector<Holder>& holders);

struct HolderChange {
    CallSite site;
    std::int64_t bytesBefore = 0;
    std::int64_t bytesAfter = 0;
    std::int64_t moreBlocks = 0;

    [[nodiscard]] std::int64_t growth() const { return bytesAfter - bytesBefore; }
};
/// The sites that differ, from the one that grew most to the one that shrank most.
std::vector<HolderChange> changesBetween(const std::vector<Holder>& before, const std::vector<Holder>& after);

/// One device's part of one file.
struct SnapshotPlace {
    const FileFacts* file = nullptr;
    const Snapshot* snapshot = nullptr;
};
/// One that was refused memory comes first, and otherwise the one with the highest peak.
std::vector<SnapshotPlace> snapshotsIn(const std::vector<Part>& parts);
std::optional<SnapshotSummary> snapshotSummaryOf(const Scope& attempt);

} // namespace runsleuth
