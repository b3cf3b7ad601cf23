#include "widgets/models/allocation_model.h"

#include "core/base/phrases.h"
#include "core/report/snapshots.h"
#include "widgets/kit/look.h"

#include <ranges>

namespace runsleuth {

namespace {

/// The list is filled again at every move of the cursor, so it is kept to what someone would read.
constexpr std::size_t mostSites = 60;
constexpr std::size_t mostFrames = 40;

} // namespace

void AllocationModel::setSites(const MemoryTrace& trace, const std::vector<TraceIndex::SiteUse>& sites) {
    std::vector<Row> rows;
    for (const auto& [holder, stack] : sites | std::views::take(mostSites)) {
        const Frame& site = holder.site.frame;
        Row row{.cells = {{.text = qs(readableBytes(static_cast<double>(holder.bytes)))},
                          {.text = QString::number(holder.count)},
                          {.text = qs(describe(holder.site)),
                           .tip = escaped(site.file.empty() ? explanationOf(holder.site) : site.file),
                           .bold = site.own}}};
        for (const std::uint32_t index : trace.stacks[stack] | std::views::reverse | std::views::take(mostFrames)) {
            const Frame& frame = trace.frames[index];
            row.children.push_back({.cells = {{},
                                              {},
                                              {.text = qs(describe(CallSite{.frame = frame})),
                                               .tone = frame.own ? Tone::Plain : Tone::Faint}}});
        }
        rows.push_back(std::move(row));
    }
    setRows(std::move(rows));
}

} // namespace runsleuth
