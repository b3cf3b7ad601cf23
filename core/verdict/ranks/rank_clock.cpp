#include "core/verdict/ranks/rank_clock.h"

#include "core/verdict/clocks.h"

#include <chrono>

namespace runsleuth {

namespace {

namespace chrono = std::chrono;
using Instant = chrono::sys_time<chrono::microseconds>;

constexpr std::int64_t minute = 60'000'000;
constexpr std::int64_t day = minute * 60 * 24;
/// Zones differ by half hours, and from UTC by no more than 14 hours.
constexpr std::int64_t zoneStep = 30 * minute;
constexpr std::int64_t widestZoneGap = 28 * zoneStep;

/// The same day and time in the year that brings it nearest to the anchor.
std::int64_t inYearOf(std::int64_t time, std::int64_t anchor) {
    const auto dateOf = [](std::int64_t each) {
        return chrono::year_month_day(chrono::floor<chrono::days>(Instant(chrono::microseconds(each))));
    };
    const chrono::year_month_day date = dateOf(time);
    const auto inYear = [&](int later) {
        const Instant midnight =
            chrono::sys_days((dateOf(anchor).year() + chrono::years(later)) / date.month() / date.day());
        return midnight.time_since_epoch().count() + (time % day);
    };
    return std::ranges::min({inYear(-1), inYear(0), inYear(1)}, {},
                            [&](std::int64_t each) { return std::abs(each - anchor); });
}

} // namespace

RankClock::RankClock(const Scope& scope) {
    const FileFacts* reference = nullptr;
    std::int64_t dumpsEnd = unknown;
    for (const Part& part : scope.parts()) {
        const FileFacts& file = *part.file;
        m_anchor = std::max(m_anchor, file.lastTime);
        if (file.lastTime == unknown)
            continue;
        if (file.flight)
            dumpsEnd =
                std::max(dumpsEnd, file.lastTime + (std::min(file.flight->timeoutMilliseconds, day / 1000) * 1000));
        else if (reference == nullptr || file.text.lineCount() > reference->text.lineCount())
            reference = &file;
    }
    if (reference == nullptr)
        return;
    std::int64_t logEnd = withDate(reference->lastTime);
    for (const NotedLine& line : reference->lines)
        logEnd = std::max(logEnd, withDate(line.time));
    // Dumps are written one timeout after their last entry, and the log ends soon after.
    const std::int64_t zones =
        dumpsEnd == unknown ? 0 : std::llround(static_cast<double>(logEnd - dumpsEnd) / zoneStep);
    const std::int64_t dumpShift =
        reference->zoneKnown || std::abs(zones) > widestZoneGap / zoneStep ? 0 : zones * zoneStep;
    for (const Part& part : scope.parts())
        m_shifts[part.file] = part.file->flight ? dumpShift : clockShift(*part.file, *reference).value_or(0);
}

std::int64_t RankClock::withDate(std::int64_t time) const {
    if (time == unknown || isDated(time) || m_anchor < day)
        return time;
    if (time >= day)
        return isDated(m_anchor) ? inYearOf(time, m_anchor) : time;
    // A clock alone is of the last day on which it is not well past the end.
    const std::int64_t sameDay = m_anchor - (m_anchor % day) + time;
    return sameDay - m_anchor > day / 2 ? sameDay - day : sameDay;
}

std::int64_t RankClock::place(const FileFacts& file, std::int64_t time) const {
    const auto shift = m_shifts.find(&file);
    return time == unknown ? unknown : withDate(time) + (shift == m_shifts.end() ? 0 : shift->second);
}

Position RankClock::place(const FileFacts& file, Position at) const {
    at.time = place(file, at.time);
    return at;
}

} // namespace runsleuth
