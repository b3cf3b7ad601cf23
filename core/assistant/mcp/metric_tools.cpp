// The tools that list metrics, and read one at a chosen resolution.
#include "core/assistant/mcp/answers.h"
#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/series/curve.h"

#include <fmt/core.h>

#include <ranges>

namespace runsleuth::mcp {

namespace {

constexpr std::int64_t seriesOnAPage = 30;
constexpr std::int64_t usualPointCount = 50;
constexpr std::size_t mostNonFinite = 10;

/// A float that was stored as a double has nine digits more, which mean nothing.
Document figureOf(double value) {
    if (const std::optional<std::int64_t> whole = wholeNumber(value); whole && value == std::floor(value))
        return *whole;
    return std::isfinite(value) ? Document(parseNumber(fmt::format("{:.8g}", value)).value_or(value))
                                : Document(exactNumber(value));
}

std::string handleOf(std::size_t series) {
    return fmt::format("series={}", series + 1);
}

std::size_t seriesNamed(const Call& call, const Run& run) {
    const std::string name = call.text("name");
    const std::optional<std::int64_t> rank = call.number("rank");
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < run.series.size(); ++i)
        if (name == handleOf(i) || (run.series[i].name == name && (!rank || run.series[i].rank == rank)))
            found.push_back(i);
    if (found.empty())
        throw Error(
            "the run has no such metric; list_metrics gives each a handle such as series=1, which name takes too");
    return std::ranges::max(found, {}, [&](std::size_t i) { return run.series[i].count; });
}

std::vector<Sample> samplesOf(const Curve& curve, double from, double to, int columns, const Task& task) {
    curve.readAround(from, to, columns, task);
    std::vector<Sample> samples;
    for (const Stroke& stroke : curve.strokes(from, to, columns))
        std::ranges::copy_if(stroke.samples, std::back_inserter(samples),
                             [&](const Sample& sample) { return sample.x >= from && sample.x <= to; });
    return samples;
}

/// The lowest and the highest of each stretch, so that no spike is lost.
std::vector<Sample> thinned(const std::vector<Sample>& samples, std::size_t most) {
    if (samples.size() <= most)
        return samples;
    const std::size_t stretches = most / 2;
    std::vector<Sample> kept;
    for (std::size_t i = 0; i < stretches; ++i) {
        const auto edge = [&](std::size_t n) {
            return samples.begin() + static_cast<std::ptrdiff_t>(n * samples.size() / stretches);
        };
        const auto [low, high] = std::ranges::minmax_element(edge(i), edge(i + 1), {}, &Sample::y);
        kept.push_back(*std::min(low, high));
        if (low != high)
            kept.push_back(*std::max(low, high));
    }
    return kept;
}

} // namespace

std::string listMetrics(const Call& call) {
    RedactedRun subject(call.run());
    const Document all = documentOf(subject.run())["series"];
    ResultPage page(seriesOnAPage);
    for (auto i = static_cast<std::size_t>(call.cursor()); i < all.size(); ++i) {
        Document item{{"handle", handleOf(i)}};
        for (const auto& [name, value] : all[i].items())
            if (!value.is_null())
                item[name] = value;
        item = subject.redacted(item);
        if (contains(lower(item.value("name", "")), lower(call.text("text"))) &&
            !page.add(item, static_cast<std::int64_t>(i)))
            break;
    }
    return page.answer(Document::object(), "metrics");
}

std::string readMetric(const Call& call) {
    const RunPtr run = call.run();
    const std::size_t index = seriesNamed(call, *run);
    const Series& series = run->series[index];
    const Curve curve(run, index, std::make_shared<Clock>(*run), Axis::Step, 1, call.task);
    const double from = call.arguments.value("from", curve.firstX);
    const double to = call.arguments.value("to", curve.lastX);
    if (from > to)
        throw Error(fmt::format("from must not be above to; the metric goes from {} to {}", curve.firstX, curve.lastX));
    const auto most = static_cast<int>(call.number("points").value_or(usualPointCount));
    // A range has to have a width, and one of NaN, for a metric with no finite value, has no points.
    const std::vector<Sample> samples =
        from <= to ? samplesOf(curve, from, std::max(to, std::nextafter(from, to + 1)), most, call.task)
                   : std::vector<Sample>();

    Document fields =
        RedactedRun(run).redacted(Document{{"name", series.name}, {"source", series.source}, {"unit", series.unit}});
    fields.update({{"handle", handleOf(index)},
                   {"rank", series.rank ? Document(*series.rank) : Document()},
                   {"x", axisLabelOf(curve.abscissa())},
                   {"points_in_all", series.count},
                   {"is_thinned", std::cmp_greater(samples.size(), most)},
                   {"points", Document::array()},
                   {"not_finite_at", Document::array()}});
    for (const Sample& sample : thinned(samples, static_cast<std::size_t>(most)))
        fields["points"].push_back(Document::array({figureOf(sample.x), figureOf(sample.y)}));
    const double lowest = call.arguments.value("from", std::numeric_limits<double>::lowest());
    const double highest = call.arguments.value("to", std::numeric_limits<double>::max());
    for (const Sample& sample : curve.nonFinite)
        if (sample.x >= lowest && sample.x <= highest && fields["not_finite_at"].size() < mostNonFinite)
            fields["not_finite_at"].push_back(figureOf(sample.x));
    return answerOf(fields);
}

} // namespace runsleuth::mcp
