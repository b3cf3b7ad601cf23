#include "core/report/rank_axis.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

using Axis = RankReport::Axis;

constexpr double microsecondsOfASecond = 1e6;
constexpr std::int64_t secondsOfADay = 86'400;
/// Labels are to the second, so a shorter stretch of time would have the same one throughout.
constexpr double shortestTime = 4 * microsecondsOfASecond;
/// The end is shown with half as much again of what led up to it, and at least a few steps' worth of the whole.
constexpr double leadUp = 0.5;
constexpr double leastShareShown = 0.001;

std::optional<double> valueAt(Axis kind, const Position& at) {
    if (kind == Axis::Line)
        return at.line > 0 ? std::optional(static_cast<double>(at.line)) : std::nullopt;
    const std::int64_t value = kind == Axis::Time ? at.time : at.step;
    return value == unknown ? std::nullopt : std::optional(static_cast<double>(value));
}

} // namespace

std::optional<double> RankAxis::shareAt(const Position& at) const {
    const std::optional<double> value = valueAt(kind, at);
    return value && !isEmpty() ? std::optional((*value - from) / (to - from)) : std::nullopt;
}

std::string RankAxis::labelAt(double share) const {
    const std::int64_t value = std::llround(from + (share * (to - from)));
    if (kind != Axis::Time)
        return fmt::format("{} {}", kind == Axis::Line ? "line" : "step", value);
    const bool spansDays = to - from > secondsOfADay * microsecondsOfASecond;
    return spansDays ? isoTime(value).substr(5, 5) + " " + clockOf(value).substr(0, 5) : clockOf(value);
}

RankAxis wholeAxisOf(const RankReport& report) {
    RankAxis axis{
        .kind = report.axis, .from = std::numeric_limits<double>::max(), .to = std::numeric_limits<double>::lowest()};
    const auto see = [&](const RankTrack& track) {
        axis.from = std::min(axis.from, valueAt(axis.kind, track.first).value_or(axis.from));
        axis.to = std::max(axis.to, valueAt(axis.kind, track.last).value_or(axis.to));
    };
    std::ranges::for_each(report.tracks, see);
    if (report.unlabelled)
        see(*report.unlabelled);
    if (axis.kind == Axis::Time && axis.to >= axis.from)
        axis.to = std::max(axis.to, axis.from + shortestTime);
    return axis;
}

RankAxis closingAxisOf(const RankReport& report) {
    RankAxis axis = wholeAxisOf(report);
    if (axis.isEmpty())
        return axis;
    double start =
        axis.to - std::max(leastShareShown * (axis.to - axis.from), axis.kind == Axis::Time ? shortestTime : 1);
    const auto see = [&](const Position& at) { start = std::min(start, valueAt(axis.kind, at).value_or(start)); };
    for (const RankTrack& track : report.tracks) {
        see({.time = track.waitingSince});
        if (!track.progress.empty())
            see(track.progress.back());
        for (const RankEvent& event : track.events)
            if (event.kind == RankEvent::Kind::Failure)
                see(event.at);
    }
    axis.from = std::max(axis.from, start - (leadUp * (axis.to - start)));
    return axis;
}

std::string clockOf(std::int64_t time) {
    const std::int64_t seconds = (time / 1'000'000) % secondsOfADay;
    return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

} // namespace runsleuth
