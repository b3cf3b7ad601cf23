#pragma once

#include "core/model/series.h"
#include "core/model/traceback.h"

/// What is kept of a PyTorch memory snapshot, and what a diagnosis says of it. Moments are indices of trace events,
/// and mean the state just after that event.
namespace runsleuth {

struct Allocation {
    std::int64_t bytes = 0;
    std::int64_t born = -1;  ///< -1 for one that is older than the trace.
    std::int64_t freed = -1; ///< -1 for one that is alive at the end.
    std::size_t stack = 0;
    std::int64_t count = 1; ///< How many it sums up.
};

/// A request that the allocator could not meet.
struct RefusedRequest {
    std::int64_t event = 0;
    std::int64_t bytes = 0;
    std::int64_t deviceFreeBytes = 0;
};

/// One device's part of a snapshot.
struct Snapshot {
    int device = 0;
    std::int64_t peakEvent = 0;
    /// Enough to tell what each call site held at the peak and at the end, without reading `trace`.
    std::vector<Allocation> allocations;
    std::vector<std::vector<Frame>> stacks;
    std::optional<std::int64_t> events;
    std::optional<std::int64_t> reservedBytes;    ///< At the end.
    std::optional<std::int64_t> largestFreeBytes; ///< At the end.
    std::optional<RefusedRequest> refused;        ///< The last.
    std::vector<BlobId> trace;                    ///< An encoded MemoryTrace.
};

/// Where memory was allocated: the deepest frame of the user's own, or else the deepest.
struct CallSite {
    enum class Kind : std::uint8_t { Frame, NoStack, BeforeTrace };

    Kind kind = Kind::Frame;
    Frame frame;
};

struct Holder {
    CallSite site;
    std::int64_t bytes = 0;
    std::int64_t count = 0;
};

/// The snapshot that says most about an attempt.
struct SnapshotSummary {
    std::string file;
    int device = 0;
    std::optional<std::int64_t> events;
    std::int64_t peakEvent = 0;
    std::int64_t peakBytes = 0;
    std::vector<Holder> holders; ///< At the peak, largest first.
    std::int64_t endBytes = 0;
    std::vector<Holder> holdersAtEnd;
    std::optional<std::int64_t> reservedBytes;
    std::optional<std::int64_t> largestFreeBytes;
    std::optional<RefusedRequest> refused;
};

} // namespace runsleuth
