#include "core/transcript/sections.h"

#include "core/base/paths.h"
#include "core/base/phrases.h"
#include "core/base/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace runsleuth {

namespace {

constexpr std::int64_t minute = 60'000'000;
constexpr std::int64_t day = 1440 * minute;
/// Zones differ by half hours, and by no more than 26 hours.
constexpr std::int64_t zoneStep = 30 * minute;
constexpr std::int64_t widestZoneGap = 52 * zoneStep;
/// The processes of one job begin their logs within this of each other, and end them so.
constexpr std::int64_t together = 5 * minute;
/// Longer than NCCL's default timeout, after which an error log may begin, and shorter than any step between zones.
constexpr std::int64_t soonAfter = 15 * minute;

/// A clock, and the stretch of it that some files cover.
struct ClockSpan {
    std::int64_t first = unknown;
    std::int64_t last = unknown;
    bool zoneKnown = false;
};

/// 2 for a whole date, 1 for one without its year, and 0 for none.
int detailOf(std::int64_t time) {
    if (isDated(time))
        return 2;
    return isOnlyTimeOfDay(time) ? 0 : 1;
}

bool hasTimes(const FileFacts& file) {
    // The times of other formats are those of their records, which their lines do not show.
    return file.format == "console" && file.firstTime != unknown;
}

ClockSpan spanOf(const FileFacts& file, std::int64_t near) {
    const std::int64_t first = completedTime(file.firstTime, near);
    std::int64_t last = completedTime(file.lastTime, first);
    if (last < first && isOnlyTimeOfDay(file.lastTime))
        last += day;
    return {.first = std::min(first, last), .last = std::max(first, last), .zoneKnown = file.zoneKnown};
}

/// What to add to the times of `span` to be on the section's clock; nothing where that cannot be told.
std::optional<std::int64_t> shiftOnto(const ClockSpan& section, const ClockSpan& span, bool hasDate) {
    if (section.zoneKnown && span.zoneKnown)
        return 0;
    const auto beginsWith = [&](std::int64_t shift) {
        return std::abs(span.first + shift - section.first) <= together;
    };
    const auto endsWith = [&](std::int64_t shift) { return std::abs(span.last + shift - section.last) <= together; };
    // A time of day alone may as well be the time since the start.
    if (beginsWith(0) || !hasDate)
        return beginsWith(0) ? std::optional(0) : std::nullopt;
    if (endsWith(0))
        return 0;
    const std::int64_t shift = zoneStep * std::llround(static_cast<double>(section.first - span.first) / zoneStep);
    const bool oneStatesItsZone = section.zoneKnown != span.zoneKnown;
    const std::int64_t apart = std::max(span.first - section.last, section.first - span.last);
    if (beginsWith(shift) && endsWith(shift) && std::abs(shift) <= widestZoneGap) {
        // One log after another, as when they are rotated every hour, looks just the same.
        if (oneStatesItsZone || apart < -together)
            return shift;
        return std::abs(apart) <= together ? std::optional(0) : std::nullopt;
    }
    return !oneStatesItsZone && apart <= soonAfter ? std::optional(0) : std::nullopt;
}

std::string namesOf(const Records& run, const std::vector<ClockedFile>& files) {
    const std::string& first = run.files[files.front().file].path;
    if (files.size() <= 2)
        return files.size() == 1 ? first : first + " and " + run.files[files.back().file].path;
    return first + " and " + counted(std::ssize(files) - 1, "other file");
}

std::string headingOf(const Records& run, const LogSection& section, bool othersHaveTimes, bool isAlone) {
    const std::string names = namesOf(run, section.files);
    if (section.files.front().firstTime == unknown)
        return isAlone ? "" : names + ": no times, so not merged with other files";
    std::vector<std::string> parts;
    if (section.files.size() > 1 && !isAlone)
        parts.emplace_back("merged by time");
    if (othersHaveTimes)
        parts.emplace_back("not known to be on the same clock as the other files");
    std::vector<ClockedFile> shifted = section.files;
    std::erase_if(shifted, [](const ClockedFile& each) { return each.shift == 0; });
    if (!shifted.empty())
        parts.push_back(fmt::format("{} taken to be in another time zone ({:+g} h), as the logs begin and end together",
                                    namesOf(run, shifted), -secondsBetween(0, shifted.front().shift) / 3600));
    if (parts.empty())
        return isAlone ? "" : names;
    return names + ": " + join(parts, "; ");
}

std::vector<LogSection> timedSections(const Records& run, std::vector<std::size_t> files) {
    // Those that say most come first, since the others take their dates from them.
    std::ranges::stable_sort(files, {}, [&](std::size_t index) {
        const FileFacts& file = run.files[index];
        return std::tuple(-detailOf(file.firstTime), !file.zoneKnown, file.firstTime);
    });
    std::vector<std::pair<ClockSpan, LogSection>> groups;
    for (const std::size_t index : files) {
        const FileFacts& file = run.files[index];
        const auto joins = [&](std::pair<ClockSpan, LogSection>& group) {
            auto& [covered, section] = group;
            const ClockSpan span = spanOf(file, covered.first);
            const bool hasDate = detailOf(file.firstTime) > 0 || detailOf(covered.first) == 0;
            const std::optional<std::int64_t> shift = shiftOnto(covered, span, hasDate);
            if (!shift)
                return false;
            section.files.push_back({.file = index, .shift = *shift, .firstTime = span.first, .lastTime = span.last});
            covered.first = std::min(covered.first, span.first + *shift);
            covered.last = std::max(covered.last, span.last + *shift);
            return true;
        };
        if (std::ranges::find_if(groups, joins) != groups.end())
            continue;
        const ClockSpan span = spanOf(file, file.firstTime);
        groups.push_back({span, {.files = {{.file = index, .firstTime = span.first, .lastTime = span.last}}}});
    }
    std::vector<LogSection> sections;
    sections.reserve(groups.size());
    for (auto& group : groups)
        sections.push_back(std::move(group.second));
    return sections;
}

} // namespace

bool isOnlyTimeOfDay(std::int64_t time) {
    // Counting on from a time of day, a log's next days are still far before any date without a year.
    return time < 365 * day;
}

std::int64_t completedTime(std::int64_t time, std::int64_t near) {
    using namespace std::chrono;
    if (isDated(time))
        return time;
    if (isOnlyTimeOfDay(time))
        return time + (day * std::llround(static_cast<double>(near - time) / day));
    if (isOnlyTimeOfDay(near))
        return time;
    const year_month_day date{sys_days(days(time / day))};
    const year nearYear = year_month_day(sys_days(days(near / day))).year();
    const auto inYear = [&](year each) {
        return (sys_days(each / date.month() / date.day()).time_since_epoch().count() * day) + (time % day);
    };
    return std::ranges::min({inYear(nearYear), inYear(nearYear + years(1)), inYear(nearYear - years(1))}, {},
                            [&](std::int64_t each) { return std::abs(each - near); });
}

std::vector<LogSection> sectionsOf(const Records& run, const std::vector<std::size_t>& files) {
    std::vector<std::size_t> timed;
    std::vector<std::size_t> untimed;
    for (const std::size_t index : files)
        (hasTimes(run.files[index]) ? timed : untimed).push_back(index);
    const auto byName = [&](std::size_t a, std::size_t b) { return naturalLess(run.files[a].path, run.files[b].path); };
    std::vector<LogSection> sections = timedSections(run, timed);
    const std::size_t clocks = sections.size();
    std::ranges::sort(untimed, byName);
    for (const std::size_t index : untimed)
        sections.push_back({.files = {{.file = index}}});
    // Lists of packages and the like come before the logs, so that the end of it all is the end of the run.
    std::ranges::stable_partition(sections, [&](const LogSection& section) {
        const FileFacts& file = run.files[section.files.front().file];
        return !hasTimes(file) && file.progress.count == 0 && file.tracebacks.empty();
    });
    for (LogSection& section : sections) {
        std::ranges::sort(section.files, byName, &ClockedFile::file);
        section.heading = headingOf(run, section, clocks > 1, sections.size() == 1);
    }
    return sections;
}

} // namespace runsleuth
