#include "core/series/trace_index.h"

#include "core/io/trace_codec.h"
#include "core/series/holders.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace runsleuth {

namespace {

/// A plot replays at most two stretches for each of its columns.
constexpr std::int32_t eventsPerStretch = 128;
constexpr std::size_t blocksPerRun = 32;

/// For a snapshot of which the library has only the allocations in its facts.
MemoryTrace traceOfFacts(const Snapshot& snapshot) {
    MemoryTrace trace{.stacks = {}};
    for (const std::vector<Frame>& stack : snapshot.stacks) {
        trace.stacks.emplace_back(stack.size());
        std::iota(trace.stacks.back().begin(), trace.stacks.back().end(), trace.frames.size());
        trace.frames.insert(trace.frames.end(), stack.begin(), stack.end());
    }
    const auto event = [](std::int64_t index) {
        return static_cast<std::int32_t>(std::clamp<std::int64_t>(index, beforeTrace, mostTraceEvents - 1));
    };
    for (const Allocation& each : snapshot.allocations) {
        trace.events = std::max({trace.events, event(each.born) + 1, event(each.freed) + 1});
        trace.blocks.push_back({.bytes = std::clamp<std::int64_t>(each.bytes, 0, largestTracedBlock),
                                .born = event(each.born),
                                .freed = each.freed < 0 ? neverFreed : event(each.freed),
                                .stack = static_cast<std::uint32_t>(each.stack)});
    }
    return trace;
}

} // namespace

TraceIndex::TraceIndex(const Snapshot& snapshot, const Pages& pages, const Task& task)
    : m_trace(snapshot.trace.empty() ? traceOfFacts(snapshot) : loadTrace(snapshot.trace, pages, task)),
      m_blockByEvent(m_trace.blocksByEvent()) {
    findSites();
    chooseBands();
    task.throwIfCancelled();
    summarise();
}

void TraceIndex::findSites() {
    std::vector<bool> isUsed(m_trace.stacks.size());
    for (const TracedBlock& block : m_trace.blocks)
        isUsed[block.stack] = true;
    std::map<std::tuple<CallSite::Kind, std::string, std::optional<int>, std::string>, std::uint32_t> known;
    m_siteOfStack.resize(m_trace.stacks.size());
    for (std::uint32_t stack = 0; stack < m_trace.stacks.size(); ++stack) {
        if (!isUsed[stack])
            continue;
        const std::optional<std::uint32_t> frame = m_trace.siteFrameOf(stack);
        CallSite site = siteOf(stack, frame ? &m_trace.frames[*frame] : nullptr);
        const auto [place, added] =
            known.try_emplace({site.kind, site.frame.file, site.frame.line, site.frame.function},
                              static_cast<std::uint32_t>(m_sites.size()));
        m_siteOfStack[stack] = place->second;
        if (added)
            m_sites.push_back(std::move(site));
    }
}

void TraceIndex::chooseBands() {
    struct Use {
        std::uint32_t site = 0;
        std::int64_t held = 0;
        std::int64_t most = 0;
        double byteEvents = 0;
    };
    std::vector<Use> uses(m_sites.size());
    for (const TracedBlock& block : m_trace.blocks) {
        Use& use = uses[m_siteOfStack[block.stack]];
        use.site = m_siteOfStack[block.stack];
        use.most = use.held += block.born == beforeTrace ? block.bytes : 0;
        use.byteEvents += static_cast<double>(block.bytes) * (std::min(block.freed, m_trace.events) - block.born);
    }
    for (std::int32_t event = 0; event < m_trace.events; ++event) {
        if (m_blockByEvent[event] < 0)
            continue;
        const TracedBlock& block = m_trace.blocks[m_blockByEvent[event]];
        Use& use = uses[m_siteOfStack[block.stack]];
        use.held += block.born == event ? block.bytes : -block.bytes;
        use.most = std::max(use.most, use.held);
    }
    std::ranges::stable_sort(uses, std::greater<>(), &Use::most);
    uses.resize(uses.size() > mostBands ? mostBands - 1 : uses.size());
    std::ranges::stable_sort(uses, std::greater<>(),
                             [](const Use& use) { return use.byteEvents / (static_cast<double>(use.most) + 1); });

    std::vector<std::uint8_t> bandOfSite(std::max<std::size_t>(m_sites.size(), 1), mostBands - 1);
    for (const Use& use : uses) {
        bandOfSite[use.site] = static_cast<std::uint8_t>(m_bandSites.size());
        m_bandSites.push_back(m_sites[use.site]);
    }
    for (const std::uint32_t site : m_siteOfStack)
        m_bandOfStack.push_back(bandOfSite[site]);
}

void TraceIndex::summarise() {
    Levels levels;
    m_lifetimes.resize((m_trace.blocks.size() + blocksPerRun - 1) / blocksPerRun);
    for (std::size_t index = 0; const TracedBlock& block : m_trace.blocks) {
        Lifetimes& run = m_lifetimes[index++ / blocksPerRun];
        run = {.firstBorn = std::min(run.firstBorn, block.born), .lastFreed = std::max(run.lastFreed, block.freed)};
        if (block.born == beforeTrace) {
            levels.bands[m_bandOfStack[block.stack]] += block.bytes;
            levels.total += block.bytes;
        }
    }
    while (levels.event < m_trace.lastEvent()) {
        const bool startsStretch = (levels.event + 1) % eventsPerStretch == 0;
        if (startsStretch)
            m_stretches.push_back({.before = levels});
        advance(levels);
        if (startsStretch || levels.total > m_stretches.back().fullest.total)
            m_stretches.back().fullest = levels;
    }
}

void TraceIndex::advance(Levels& levels) const {
    const std::int32_t index = m_blockByEvent[++levels.event];
    if (index < 0)
        return;
    const TracedBlock& block = m_trace.blocks[index];
    const std::int64_t growth = block.born == levels.event ? block.bytes : -block.bytes;
    levels.bands[m_bandOfStack[block.stack]] += growth;
    levels.total += growth;
}

TraceIndex::Levels TraceIndex::levelsAt(std::int64_t event) const {
    event = std::clamp<std::int64_t>(event, beforeTrace, m_trace.lastEvent());
    Levels levels = m_stretches[std::max<std::int64_t>(event, 0) / eventsPerStretch].before;
    while (levels.event < event)
        advance(levels);
    return levels;
}

std::vector<TraceIndex::Levels> TraceIndex::columns(double from, double to, int count) const {
    const double width = (to - from) / count;
    const auto eventAt = [&](int column) {
        return static_cast<std::int32_t>(std::clamp(from + (width * column), 0.0, m_trace.lastEvent() + 1.0));
    };
    std::vector<Levels> columns;
    Levels levels = levelsAt(eventAt(0));
    for (int column = 0; column < count; ++column) {
        const std::int32_t first = std::min(eventAt(column), m_trace.lastEvent());
        const std::int32_t end = column + 1 == count ? std::max<std::int32_t>(eventAt(count), first + 1)
                                                     : std::max(eventAt(column + 1), first + 1);
        Levels fullest{.total = -1};
        const auto consider = [&](const Levels& each) {
            if (each.total > fullest.total && each.event >= first && each.event < end)
                fullest = each;
        };
        // So wide a column holds a whole stretch, and the peak of every stretch falls into some column.
        if (width >= 2 * eventsPerStretch) {
            for (std::int32_t stretch = first / eventsPerStretch; stretch <= (end - 1) / eventsPerStretch; ++stretch)
                consider(m_stretches[stretch].fullest);
        } else {
            for (consider(levels); levels.event + 1 < end; consider(levels))
                advance(levels);
        }
        columns.push_back(fullest.total < 0 ? levelsAt(first) : fullest);
    }
    return columns;
}

std::vector<const TracedBlock*> TraceIndex::blocksAt(std::int64_t event) const {
    std::vector<const TracedBlock*> alive;
    const std::span<const TracedBlock> blocks = m_trace.blocks;
    for (std::size_t run = 0; run < m_lifetimes.size(); ++run) {
        if (m_lifetimes[run].firstBorn > event || m_lifetimes[run].lastFreed <= event)
            continue;
        const std::size_t first = run * blocksPerRun;
        for (const TracedBlock& block : blocks.subspan(first, std::min(blocksPerRun, blocks.size() - first)))
            if (block.isAliveAt(event))
                alive.push_back(&block);
    }
    return alive;
}

std::vector<StackUse> TraceIndex::stacksAt(std::int64_t event) const {
    std::vector<StackUse> uses(m_trace.stacks.size());
    for (const TracedBlock* block : blocksAt(event)) {
        StackUse& use = uses[block->stack];
        use = {.stack = block->stack, .bytes = use.bytes + block->bytes, .count = use.count + 1};
    }
    std::erase_if(uses, [](const StackUse& use) { return use.count == 0; });
    std::ranges::stable_sort(uses, std::greater<>(), &StackUse::bytes);
    return uses;
}

std::vector<TraceIndex::SiteUse> TraceIndex::sitesAt(std::int64_t event) const {
    std::vector<SiteUse> uses;
    std::vector<std::optional<std::size_t>> places(m_sites.size());
    for (const StackUse& stack : stacksAt(event)) {
        const std::uint32_t site = m_siteOfStack[stack.stack];
        if (!places[site]) {
            places[site] = uses.size();
            uses.push_back({.holder = {.site = m_sites[site]}, .heaviestStack = stack.stack});
        }
        uses[*places[site]].holder.bytes += stack.bytes;
        uses[*places[site]].holder.count += stack.count;
    }
    std::ranges::stable_sort(uses, std::greater<>(), [](const SiteUse& use) { return use.holder.bytes; });
    return uses;
}

std::vector<Holder> TraceIndex::holdersAt(std::int64_t event) const {
    std::vector<Holder> holders;
    for (SiteUse& use : sitesAt(event))
        holders.push_back(std::move(use.holder));
    return holders;
}

} // namespace runsleuth
