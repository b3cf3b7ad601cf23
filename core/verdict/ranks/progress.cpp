// How each rank got on, by the series that it logged.
#include "core/base/units.h"
#include "core/series/profile.h"
#include "core/series/roles.h"
#include "core/verdict/ranks/tracks.h"

namespace runsleuth {

namespace {

/// Of a longer series, only the chunks that took longest are read, and the rest stand by their ends.
constexpr std::size_t mostChunksRead = 12;
/// A track is a few hundred pixels wide.
constexpr std::size_t mostSamples = 100;
/// A gap is this many times the usual distance between lines, and longer than a clock's rounding.
constexpr double gapFactor = 5;
constexpr double shortestGapSeconds = 3;
constexpr std::size_t mostGaps = 50;
/// Healthy GPUs of one kind differ by several percent.
constexpr double stragglerFactor = 1.2;
/// A median of fewer steps is mostly warm-up.
constexpr std::size_t fewestTimedSteps = 3;

/// A series, with the rank in the whole job that logged it.
struct RankSeries {
    std::optional<int> rank;
    const Series* series = nullptr;
};

std::vector<RankSeries> seriesOf(const RankSources& sources) {
    std::vector<RankSeries> found;
    for (const Series& series : sources.run.series) {
        const auto partOf = [&](const Chunk& chunk) { return sources.scope.partOf(sources.run.files[chunk.file]); };
        const auto chunk = std::ranges::find_if(series.chunks, partOf);
        if (chunk != series.chunks.end() && isInScope(sources.run, series, sources.scope))
            found.push_back({.rank = sources.roster.rankOf(*partOf(*chunk), series), .series = &series});
    }
    return found;
}

/// Logged points, in stretches within which none was left out.
std::vector<std::vector<Point>> stretchesOf(const RankSources& sources, const Series& series) {
    std::vector<const Chunk*> slowest;
    for (const Chunk& chunk : series.chunks)
        if (sources.scope.partOf(sources.run.files[chunk.file]) != nullptr)
            slowest.push_back(&chunk);
    const std::vector<const Chunk*> chunks = slowest;
    std::ranges::stable_sort(slowest, std::greater(), [&](const Chunk* chunk) {
        return std::pair(chunk == chunks.back(),
                         secondsBetween(chunk->first.time, chunk->last.time) / static_cast<double>(chunk->count));
    });
    slowest.resize(std::min(slowest.size(), mostChunksRead));

    std::vector<std::vector<Point>> stretches(1);
    for (const Chunk* chunk : chunks) {
        const FileFacts& file = sources.run.files[chunk->file];
        const auto add = [&, part = sources.scope.partOf(file)](const Point& point) {
            if (part->holds(point.at.line))
                stretches.back().push_back({.at = sources.clock.place(file, point.at), .value = point.value});
        };
        if (std::ranges::find(slowest, chunk) != slowest.end()) {
            std::ranges::for_each(sources.run.pages->points(*chunk), add);
            continue;
        }
        add({.at = chunk->first, .value = chunk->mean});
        stretches.emplace_back();
        add({.at = chunk->last, .value = chunk->mean});
    }
    return stretches;
}

std::vector<Point> joined(const std::vector<std::vector<Point>>& stretches) {
    std::vector<Point> points;
    for (const std::vector<Point>& stretch : stretches)
        points.insert(points.end(), stretch.begin(), stretch.end());
    return points;
}

double lengthOf(const RankGap& gap) {
    return secondsBetween(gap.from.time, gap.to.time);
}

void addPace(const std::vector<std::vector<Point>>& stretches, bool countsSteps, RankTrack& track) {
    std::vector<RankGap> intervals;
    for (const std::vector<Point>& points : stretches)
        for (std::size_t i = 1; i < points.size(); ++i)
            if (points[i - 1].at.time != unknown && points[i].at.time >= points[i - 1].at.time)
                intervals.push_back({.from = points[i - 1].at, .to = points[i].at});
    if (intervals.size() < fewestTimedSteps)
        return;
    std::vector<double> lengths;
    std::vector<double> perStep;
    for (const RankGap& interval : intervals) {
        lengths.push_back(lengthOf(interval));
        if (countsSteps && interval.from.step != unknown && interval.to.step > interval.from.step)
            perStep.push_back(lengths.back() /
                              (static_cast<double>(interval.to.step) - static_cast<double>(interval.from.step)));
    }
    const double usual = median(std::move(lengths));
    if (const double seconds = median(std::move(perStep)); seconds > 0)
        track.stepSeconds = seconds;
    std::erase_if(intervals, [&](const RankGap& each) {
        return lengthOf(each) < std::max(shortestGapSeconds, gapFactor * usual);
    });
    std::ranges::stable_sort(intervals, std::greater(), lengthOf);
    intervals.resize(std::min(intervals.size(), mostGaps));
    std::ranges::sort(intervals, {}, [](const RankGap& gap) { return gap.from.time; });
    track.gaps = std::move(intervals);
}

void follow(const RankSources& sources, const Series& series, RankTrack& track) {
    const std::vector<std::vector<Point>> stretches = stretchesOf(sources, series);
    std::vector<Point> points = joined(stretches);
    if (points.empty())
        return;
    const bool countsSteps = abscissaOf(series) == Abscissa::Step;
    addPace(stretches, countsSteps, track);
    const std::size_t stride = (points.size() + mostSamples - 1) / mostSamples;
    for (std::size_t i = 0; i + 1 < points.size(); i += stride)
        track.progress.push_back(points[i].at);
    track.progress.push_back(points.back().at);
    extend(track, track.progress.front());
    extend(track, track.progress.back());
    if (countsSteps && points.back().at.step != unknown)
        track.lastStep = points.back().at.step;
    track.lastTime = points.back().at.time;
    if (const FileFacts& file = fileOf(sources.run, series, points.back().at); points.back().at.line > 0)
        track.lastLine = Evidence{.file = file.path, .line = points.back().at.line};
}

/// Ranks that exchange gradients keep one pace, so only a time that each measures for itself can set one apart.
void markStragglers(const std::map<int, double>& times, RankReport& report) {
    std::vector<double> all;
    all.reserve(times.size());
    for (const auto& entry : times)
        all.push_back(entry.second);
    const double usual = all.size() == 2 ? std::min(all[0], all[1]) : median(all);
    for (const auto& [rank, time] : times)
        if (std::optional<double>& slower = report.tracks[rank].timesSlower;
            usual > 0 && time >= stragglerFactor * usual)
            slower = std::max(slower.value_or(0), time / usual);
}

void addStepTimes(const RankSources& sources, const std::vector<RankSeries>& all, RankReport& report,
                  const Task& task) {
    std::map<std::string, std::map<int, double>> logged;
    std::set<int> timed;
    for (const auto& [rank, series] : all) {
        RankTrack* const track = trackOf(report, rank);
        if (track == nullptr || roleOf(*series) != Role::StepTime)
            continue;
        task.throwIfCancelled();
        const std::vector<Point> points = joined(stretchesOf(sources, *series));
        if (points.size() < fewestTimedSteps || isCumulative(points) || !(medianOf(points) > 0))
            continue;
        const double time = logged[series->name][*track->rank] = medianOf(points);
        if (const auto unit = secondsPerUnit(split(series->unit, '/').front());
            unit && timed.insert(*track->rank).second)
            track->stepSeconds = time * *unit;
    }
    for (const RankTrack& track : report.tracks)
        if (track.rank && track.stepSeconds && timed.empty())
            logged[""][*track.rank] = *track.stepSeconds;
    for (const auto& entry : logged)
        markStragglers(entry.second, report);
}

} // namespace

void addProgress(const RankSources& sources, RankReport& report, const Task& task) {
    const std::vector<RankSeries> all = seriesOf(sources);
    const auto worth = [](const Series* series) {
        return std::tuple(abscissaOf(*series) == Abscissa::Step, series->last.at.step, series->last.at.time != unknown,
                          series->count);
    };
    // A figure that a rank prints once, as Megatron does its memory, says nothing of how far it came.
    const auto isProgress = [](std::optional<int> rank, const Series& series) {
        return (rank && series.count > 1) || roleOf(series) == Role::Loss;
    };
    std::map<std::optional<int>, const Series*> furthest;
    for (const auto& [rank, series] : all)
        if (const Series*& best = furthest[rank];
            isProgress(rank, *series) && (best == nullptr || worth(series) > worth(best)))
            best = series;
    for (const auto& [rank, series] : furthest) {
        task.throwIfCancelled();
        if (RankTrack* const track = trackOf(report, rank); track != nullptr && series != nullptr)
            follow(sources, *series, *track);
        else if (!rank && series != nullptr)
            follow(sources, *series, report.unlabelled.emplace());
    }
    addStepTimes(sources, all, report, task);
}

} // namespace runsleuth
