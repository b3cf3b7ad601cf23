#include "core/series/compare.h"

#include "core/base/characters.h"
#include "core/base/strings.h"
#include "core/ingest/console/digest.h"
#include "core/series/code_change.h"
#include "core/series/profile.h"
#include "core/series/roles.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

constexpr std::size_t mostPairs = 200;

/// By step; where a resume logged a step twice, the later value.
std::vector<Point> byStep(const Run& run, const Series& series) {
    std::vector<Point> points;
    const std::vector<Point> logged = profileOf(run, series, nullptr).overview;
    const bool numbered = abscissaOf(series) == Abscissa::Order && std::ssize(logged) == series.count;
    for (Point point : logged) {
        if (numbered && series.last.at.step == unknown)
            point.at.step = std::ssize(points) + 1;
        while (!points.empty() && point.at.step != unknown && points.back().at.step >= point.at.step)
            points.pop_back();
        if (point.at.step != unknown)
            points.push_back(point);
    }
    return points;
}

std::optional<std::int64_t> partingStep(std::vector<Point> a, std::vector<Point> b) {
    if (a.empty() || b.empty())
        return std::nullopt;
    const auto spacing = [](const std::vector<Point>& points) {
        return secondsBetween(points.front().at.step, points.back().at.step) / static_cast<double>(points.size());
    };
    if (spacing(a) < spacing(b))
        std::swap(a, b);
    std::vector<Point> theirs;
    std::erase_if(
        a, [&](const Point& point) { return point.at.step < b.front().at.step || point.at.step > b.back().at.step; });
    theirs.reserve(a.size());
    for (const Point& point : a)
        theirs.push_back(
            *std::ranges::lower_bound(b, point.at.step, {}, [](const Point& each) { return each.at.step; }));
    // Apart: beyond the calmer curve's noise nearby. Parted: apart nearly throughout a stretch, on one side.
    constexpr std::size_t window = 20;
    std::vector<int> side(a.size());
    double noise = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const std::size_t start = i - std::min(i, window);
        const std::size_t length = std::min(2 * window, a.size() - start);
        if (i % window == 0)
            noise = std::fmin(noiseOf(std::span(a).subspan(start, length)),
                              noiseOf(std::span(theirs).subspan(start, length)));
        const double gap = a[i].value - theirs[i].value;
        if (std::isfinite(a[i].value) != std::isfinite(theirs[i].value))
            side[i] = 2;
        else if (std::abs(gap) > std::max(a.size() < 5 ? 0 : 3 * noise,
                                          0.05 * std::min(std::abs(a[i].value), std::abs(theirs[i].value))))
            side[i] = gap > 0 ? 1 : -1;
    }
    const std::size_t stretchLength = std::clamp<std::size_t>(a.size() / 20, 5, 100);
    for (std::size_t i = 0; i < side.size(); ++i) {
        const auto ahead = std::span(side).subspan(i, std::min(stretchLength, side.size() - i));
        const auto agreeing =
            side[i] == 0 ? 0 : std::ranges::count_if(ahead, [&](int each) { return each == side[i] || each == 2; });
        if (agreeing * 5 >= std::ssize(ahead) * 4 && (ahead.size() >= 3 || side[i] == 2 || i == 0))
            return a[i].at.step;
    }
    return std::nullopt;
}

std::vector<SeriesPair> pairSeries(const Run& a, const Run& b) {
    std::map<std::string, std::size_t> inB;
    for (const Metric& metric : metricsOf(b))
        inB.try_emplace(metric.label, metric.series.front());
    for (std::size_t i = 0; i < b.series.size(); ++i)
        inB.try_emplace(b.series[i].name, i);
    std::vector<Metric> metrics = metricsOf(a);
    std::ranges::stable_sort(
        metrics, {}, [](const Metric& metric) { return std::tuple(metric.duplicate, !metric.leading, metric.role); });
    std::vector<SeriesPair> pairs;
    for (const Metric& metric : metrics) {
        const Series& series = a.series[metric.series.front()];
        const auto other = inB.find(inB.contains(metric.label) ? metric.label : series.name);
        if (other == inB.end() || pairs.size() >= mostPairs)
            continue;
        const Series& theirs = b.series[other->second];
        if (abscissaOf(series) != abscissaOf(theirs))
            continue;
        const auto parting = partingStep(byStep(a, series), byStep(b, theirs));
        const std::string place = placeOf(abscissaOf(series), parting.value_or(unknown));
        pairs.push_back({.name = metric.label,
                         .a = metric.series.front(),
                         .b = other->second,
                         .divergesAt = parting,
                         .place = parting && place.empty() ? fmt::format("point {}", *parting) : place});
    }
    return pairs;
}

std::vector<Evidence> linesOnlyIn(const Run& run, const Run& other) {
    std::set<std::uint64_t> seen;
    const auto kindOf = [](const NotedLine& line) {
        static const Pattern path(R"(\S*[/\\]\S*)");
        return shapeOf(path.replaceAll(std::string(line.body().substr(0, 80)), ""));
    };
    for (const FileFacts& file : other.files)
        for (const NotedLine& line : file.lines)
            seen.insert(kindOf(line));
    std::vector<std::pair<Severity, Evidence>> found;
    for (const FileFacts& file : run.files) {
        if (file.progress.count == 0 && file.tracebacks.empty() && !file.packages.empty())
            continue;
        for (const NotedLine& line : file.lines)
            if (std::ranges::count_if(line.body(), isLetter) >= 6 && seen.insert(kindOf(line)).second)
                found.emplace_back(
                    severityOf(peelPrefixes(line.text)),
                    Evidence{.file = file.path, .line = line.line, .text = shorten(trim(line.text), 300)});
    }
    std::ranges::stable_sort(found, std::greater<>(), &std::pair<Severity, Evidence>::first);
    std::vector<Evidence> lines;
    for (auto& entry : found)
        if (lines.size() < 100)
            lines.push_back(std::move(entry.second));
    return lines;
}

std::string outcomeOf(const Run& run) {
    if (run.diagnoses.empty())
        return run.status == Status::Completed ? "completed" : "shows no failure";
    return (run.status == Status::Failed ? "failed with " : "ran into ") + run.cause();
}

std::string summaryOf(const Comparison& comparison) {
    const bool alike = comparison.sameFailure || (comparison.a->diagnoses.empty() && comparison.b->diagnoses.empty());
    std::string text = comparison.sameFailure
                           ? "Both runs have the same failure (" + comparison.a->cause() + ")."
                           : fmt::format("A {} and B {}.", outcomeOf(*comparison.a), outcomeOf(*comparison.b));
    // What only one run records is not known to have changed.
    const auto known = std::ranges::find_if(
        comparison.differences, [](const Difference& each) { return (each.a && each.b) || each.absenceIsKnown; });
    if (known == comparison.differences.end() || known->relevance < 0) {
        text += alike ? " No recorded setting or package of note differs."
                      : " No recorded setting or package explains that, so look at the code and the data.";
    } else {
        const Difference& first = *known;
        const std::string change =
            replaceAll(fmt::format("{}, from {} to {}", first.key, shorten(shownValue(first, first.a), 60),
                                   shorten(shownValue(first, first.b), 60)),
                       "`", "'");
        if (alike)
            text += " The main change is " + change + (comparison.sameFailure ? ", and it did not help." : ".");
        else if (first.relevance >= 25)
            text += " The likeliest reason is " + change + ": " + first.why + ".";
        else
            text += " No change is clearly tied to that; the first to check is " + change + ".";
    }
    if (comparison.function && !comparison.function->diff.empty())
        text += " The code that failed differs between them.";
    if (!comparison.series.empty())
        if (const SeriesPair& pair = comparison.series.front(); pair.divergesAt)
            text += fmt::format(" The curves of {} part at {}.", replaceAll(pair.name, "`", "'"), pair.place);
    return text;
}

} // namespace

Comparison compare(const RunPtr& a, const RunPtr& b) {
    Comparison comparison{.a = a,
                          .b = b,
                          .sameFailure = !a->entry.fingerprint.empty() && a->entry.fingerprint == b->entry.fingerprint,
                          .series = pairSeries(*a, *b),
                          .onlyInA = linesOnlyIn(*a, *b),
                          .onlyInB = linesOnlyIn(*b, *a),
                          .commitOfA = commitOf(*a),
                          .commitOfB = commitOf(*b),
                          .function = functionChangeOf(*a, *b)};
    for (Difference& difference : differencesOf(*a, *b))
        (difference.same ? comparison.unchanged : comparison.differences).push_back(std::move(difference));
    comparison.summary = summaryOf(comparison);
    return comparison;
}

} // namespace runsleuth
