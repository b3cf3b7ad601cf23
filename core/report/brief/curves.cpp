// Curves and memory, in a few figures.
#include "core/base/phrases.h"
#include "core/base/strings.h"
#include "core/report/brief/sections.h"
#include "core/report/memory_sections.h"
#include "core/series/profile.h"
#include "core/series/roles.h"

#include <fmt/core.h>

#include <ranges>

namespace runsleuth::brief {

namespace {

constexpr std::size_t mostCurves = 12;
constexpr std::size_t pointsAlongTheWay = 5;
constexpr std::size_t lastPoints = 3;
constexpr std::size_t longestCurve = 420;

/// Where a log holds several launches, the points of the one on show.
std::unique_ptr<Scope> scopeOfLaunch(const Run& run) {
    if (run.launches.size() < 2)
        return nullptr;
    std::vector<Part> parts;
    for (const LineSpan& span : run.attempts.back().spans) {
        if (const FileFacts* file = run.file(span.file)) {
            parts.push_back({.file = file, .firstLine = span.firstLine});
            if (span.lastLine > 0 && span.lastLine < file->text.lineCount())
                parts.back().lastLine = span.lastLine;
        }
    }
    return std::make_unique<Scope>(std::move(parts));
}

std::string figureOf(const Point& point) {
    return (point.at.step == unknown ? "" : fmt::format("{}:", point.at.step)) + readableNumber(point.value);
}

std::string courseOf(const Profile& profile) {
    std::vector<std::string> figures;
    const std::size_t last = std::min(profile.tail.size(), lastPoints);
    const std::size_t earlier = profile.overview.size() - std::min(profile.overview.size(), last);
    const std::size_t shown = std::min(earlier, pointsAlongTheWay);
    figures.reserve(shown + last);
    for (std::size_t i = 0; i < shown; ++i)
        figures.push_back(figureOf(profile.overview[i * earlier / shown]));
    for (const Point& point : std::span(profile.tail).last(last))
        figures.push_back(figureOf(point));
    return join(figures, " ");
}

/// Of a metric's ranks, the one that went wrong first, or else the first.
const Series& tellingSeries(const Run& run, const Metric& metric) {
    return run.series[std::ranges::min(metric.series, {}, [&](std::size_t index) {
        const std::optional<Point>& bad = run.series[index].firstNonFinite;
        return std::pair(!bad, bad ? bad->at.step : 0);
    })];
}

std::string inFigures(const Series& series, const Profile& profile, bool isWhole) {
    const Abscissa x = abscissaOf(series);
    std::string text =
        fmt::format("{}{}{} as {}: {}", series.name, series.unit.empty() ? "" : " in " + series.unit,
                    ownerOf(series).empty() ? "" : " of " + ownerOf(series),
                    x == Abscissa::Step || x == Abscissa::Epoch ? nameOf(x) + ":value" : "values", courseOf(profile));
    if (isWhole && series.min && series.max && std::cmp_greater(series.count, pointsAlongTheWay + lastPoints))
        text += fmt::format("; {} points, lowest {}, highest {}", series.count, figureOf(*series.min),
                            figureOf(*series.max));
    const auto bad =
        std::ranges::find_if(profile.overview, [](const Point& each) { return !std::isfinite(each.value); });
    if (isWhole && series.firstNonFinite)
        text += "; first not finite " + figureOf(*series.firstNonFinite);
    else if (!isWhole && bad != profile.overview.end())
        text += "; first not finite " + figureOf(*bad);
    return text;
}

} // namespace

DraftSection curvesAndMemory(const Run& run) {
    DraftSection section{.title = "Curves and memory", .share = 5};
    int memoryTurn = 0;
    for (const Section& part : {memorySection(run, false), budgetSection(run, true)})
        for (const Block& block : part.blocks)
            section.state(plainTextOf(block.spans), memoryTurn++, longestCurve);
    std::vector<Metric> metrics = metricsOf(run);
    std::erase_if(metrics, [](const Metric& metric) { return metric.duplicate; });
    std::ranges::stable_sort(metrics, {}, [&](const Metric& metric) {
        return std::tuple(!metric.leading, metric.role == Role::Other, !tellingSeries(run, metric).firstNonFinite,
                          metric.role);
    });
    const std::unique_ptr<Scope> scope = scopeOfLaunch(run);
    int turn = 0;
    for (const Metric& metric : metrics | std::views::take(mostCurves)) {
        const Series& series = tellingSeries(run, metric);
        const Profile profile = profileOf(run, series, scope.get());
        if (profile.tail.empty())
            continue;
        const Position& last = profile.tail.back().at;
        section.lines.push_back({.file = fileOf(run, series, last).path,
                                 .line = last.line,
                                 .text = inFigures(series, profile, scope == nullptr),
                                 .turn = turn++,
                                 .longest = longestCurve});
    }
    return section;
}

} // namespace runsleuth::brief
