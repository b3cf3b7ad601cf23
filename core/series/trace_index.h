#pragma once

#include "core/model/memory_trace.h"
#include "core/model/paging.h"

#include <array>

namespace runsleuth {

/// What the blocks of one stack hold at some moment.
struct StackUse {
    std::uint32_t stack = 0;
    std::int64_t bytes = 0;
    std::int64_t count = 0;
};

/// A snapshot's trace, indexed so that any moment or stretch of millions of events is answered within a frame.
class TraceIndex {
public:
    /// The sites that ever hold most get a band each, and the last band is for all others.
    static constexpr std::size_t mostBands = 12;
    /// The bytes in each band just after an event.
    struct Levels {
        std::int32_t event = beforeTrace;
        std::int64_t total = 0;
        std::array<std::int64_t, mostBands> bands{};
    };

    TraceIndex(const Snapshot& snapshot, const Pages& pages, const Task& task);

    [[nodiscard]] const MemoryTrace& trace() const { return m_trace; }
    /// From the bottom up, with the longest lived lowest. One more band, on top, may be for all others.
    [[nodiscard]] const std::vector<CallSite>& bandSites() const { return m_bandSites; }
    [[nodiscard]] bool hasOtherSites() const { return m_sites.size() > m_bandSites.size(); }
    [[nodiscard]] std::size_t bandOfStack(std::uint32_t stack) const { return m_bandOfStack[stack]; }

    [[nodiscard]] Levels levelsAt(std::int64_t event) const;
    /// For each of `count` equal parts of the events from `from` up to `to`, its fullest moment.
    [[nodiscard]] std::vector<Levels> columns(double from, double to, int count) const;
    [[nodiscard]] std::vector<const TracedBlock*> blocksAt(std::int64_t event) const;
    /// Largest first.
    [[nodiscard]] std::vector<StackUse> stacksAt(std::int64_t event) const;

    struct SiteUse {
        Holder holder;
        std::uint32_t heaviestStack = 0;
    };
    /// Largest first.
    [[nodiscard]] std::vector<SiteUse> sitesAt(std::int64_t event) const;
    [[nodiscard]] std::vector<Holder> holdersAt(std::int64_t event) const;

private:
    struct Stretch {
        Levels before;
        Levels fullest;
    };
    struct Lifetimes {
        std::int32_t firstBorn = neverFreed;
        std::int32_t lastFreed = beforeTrace;
    };

    void findSites();
    void chooseBands();
    void summarise();
    void advance(Levels& levels) const;

    MemoryTrace m_trace;
    std::vector<std::int32_t> m_blockByEvent;
    std::vector<CallSite> m_sites;
    std::vector<std::uint32_t> m_siteOfStack;
    std::vector<CallSite> m_bandSites;
    std::vector<std::uint8_t> m_bandOfStack;
    std::vector<Stretch> m_stretches;   ///< Of equal runs of events.
    std::vector<Lifetimes> m_lifetimes; ///< Of equal runs of blocks.
};

} // namespace runsleuth
