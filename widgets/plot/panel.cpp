#include "widgets/plot/panel.h"

#include "widgets/kit/look.h"

namespace runsleuth {

Panel panelOf(const RunPtr& run, const QString& name, const std::vector<std::size_t>& series) {
    const std::string& unit = run->series[series.front()].unit;
    Panel panel{.title = unit.empty() ? name : name + " (" + qs(unit) + ")"};
    for (const std::size_t index : series)
        panel.lines.push_back({.run = run,
                               .series = index,
                               .label = qs(ownerOf(run->series[index])),
                               .colour = series.size() > mostSeparateLines ? 0 : panel.lines.size(),
                               .band = series.size() > mostSeparateLines ? 0 : -1});
    return panel;
}

Panel memoryOverlay(const RunPtr& a, const RunPtr& b) {
    Panel panel{.title = "GPU memory (GiB)", .fromZero = true};
    for (const RunPtr& run : {a, b}) {
        if (run->memory.tracks.empty())
            continue;
        const MemoryTrack track = std::ranges::max(run->memory.tracks, {}, [&](const MemoryTrack& each) {
            return std::tuple(!each.isStartUp, each.kind == MemoryKind::Allocated,
                              run->series[each.series].max.value_or(Point()).value * each.bytesPerUnit);
        });
        panel.lines.push_back({.run = run,
                               .series = track.series,
                               .scale = track.bytesPerUnit / bytesPerGibibyte,
                               .label = (run == a ? "A, " : "B, ") + qs(nameOf(track.kind)),
                               .colour = run == a ? 0U : 1U});
    }
    return panel;
}

} // namespace runsleuth
