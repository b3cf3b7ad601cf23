#include "core/base/time.h"

#include "core/base/characters.h"
#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/strings.h"

#include <date/date.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <sstream>

namespace runsleuth {

namespace {

using namespace std::chrono_literals;
using Microseconds = std::chrono::microseconds;
using Day = date::year_month_day;

constexpr date::year undatedYear{1972}; // A leap year, so that 29 February exists.
constexpr date::year firstYear{1970};

/// By `DateOrder`. The first that fits is taken, and slashes are read as hyphens.
using Formats = std::array<const char*, 3>;
constexpr std::array hyphenedDays{Formats{"%m-%d-%y", "%m-%d-%Y", "%m-%d"}, Formats{"%d-%m-%y", "%d-%m-%Y", "%d-%m"},
                                  Formats{"%y-%m-%d", "%Y-%m-%d", "%m-%d"}};
constexpr std::array dottedDays{"%d.%m.%y", "%Y.%m.%d", "%d.%m.%Y", "%d.%m"};
/// The weekday is left out, since it can be checked only against the year, which follows the clock.
constexpr std::array spelledOutDays{"%b %d"};
constexpr std::array glogDays{"%m%d"};

/// `Sun Feb 23 16` is the most that comes before a clock's first colon.
constexpr std::size_t lastClockColon = 13;

/// The whole text, by a format of `std::chrono::parse`.
template <typename Value>
std::optional<Value> parsed(std::string_view text, const char* format) {
    std::istringstream in{std::string(text)};
    in.imbue(std::locale::classic());
    Value value{};
    date::from_stream(in, format, value);
    return !in.fail() && in.peek() == std::istringstream::traits_type::eof() ? std::optional(value) : std::nullopt;
}

template <std::size_t count>
std::optional<Day> firstFit(std::string_view text, const std::array<const char*, count>& formats) {
    for (const char* format : formats) {
        const auto dated = parsed<Day>(text, format);
        const auto undated = containsAny(format, {"%y", "%Y"}) ? std::nullopt : parsed<date::month_day>(text, format);
        if (dated && dated->year() >= firstYear)
            return dated;
        if (undated)
            return undatedYear / *undated;
    }
    return std::nullopt;
}

std::optional<Day> parseInOrder(std::string_view text, DateOrder order) {
    return firstFit(replaceAll(text, "/", "-"), hyphenedDays.at(static_cast<std::size_t>(order)));
}

template <DateOrder preferred>
std::optional<Day> parseDay(std::string_view text) {
    if (isUpper(charAt(text, 0))) {
        const bool weekday = startsWithAny(text, {"Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "});
        return firstFit(trimRight(text.substr(weekday ? 4 : 0)), spelledOutDays);
    }
    if (contains(text, "."))
        return firstFit(text, dottedDays);
    if (!containsAny(text, {"-", "/"}))
        return std::nullopt;
    for (const DateOrder order : {preferred, DateOrder::MonthFirst, DateOrder::DayFirst, DateOrder::YearFirst})
        if (const auto day = parseInOrder(text, order))
            return day;
    return std::nullopt;
}

std::optional<Day> parseGlogDay(std::string_view text) {
    // PyTorch's C++ side leaves out the month's leading zero.
    return firstFit((text.size() == 3 ? "0" : "") + std::string(text), glogDays);
}

std::optional<std::chrono::minutes> parseMinutes(std::string_view text) {
    const auto minutes = parsed<std::chrono::minutes>(text, "%H:%M");
    // The library reads a duration, and so lets `24:00` and `10:75` pass.
    return minutes < 24h && text[text.size() - 2] < '6' ? minutes : std::nullopt;
}

/// `0530`, `05:30` or `05`
std::optional<std::chrono::minutes> parseOffset(std::string_view text) {
    return parsed<std::chrono::minutes>(replaceAll(text, ":", ""), text.size() == 2 ? "%H" : "%H%M");
}

/// The start of a timestamp, up to its minutes.
struct Minute {
    Day day{};
    Microseconds midnight{}; ///< Of that day, or 0 where there is only a clock.
    std::chrono::minutes ofDay{};
    bool dated = false;
};

template <DateOrder order>
std::optional<Minute> parseMinute(std::string_view text) {
    const std::size_t colon = text.size() - 3;
    const std::size_t hour = colon >= 2 && isDigit(text[colon - 2]) ? colon - 2 : colon - 1;
    const auto ofDay = parseMinutes(text.substr(hour));
    if (ofDay && colon == 2 && hour == 0)
        return Minute{.ofDay = *ofDay};
    if (!ofDay || hour < 2 || !contains(" T_:-", text.substr(hour - 1, 1)))
        return std::nullopt;
    const auto day = parseDay<order>(text.substr(0, hour - 1));
    if (!day)
        return std::nullopt;
    return Minute{.day = *day, .midnight = date::sys_days(*day).time_since_epoch(), .ofDay = *ofDay, .dated = true};
}

/// Parsing by a format costs more than all else that is done to a line of a log, and neighbouring lines nearly always
/// share their day and minute. So each thread keeps a parser's last few answers.
template <auto parse>
const auto& remembered(std::string_view text) {
    struct Answer {
        std::array<char, lastClockColon + 3> text{};
        std::size_t size = 0;
        decltype(parse(std::string_view())) value;
    };
    constexpr std::size_t stylesInOneLog = 4;
    thread_local std::array<Answer, stylesInOneLog> answers;
    for (const Answer& answer : answers)
        if (std::string_view(answer.text.data(), answer.size) == text)
            return answer.value;
    std::shift_right(answers.begin(), answers.end(), 1);
    Answer& newest = answers.front();
    newest.size = text.copy(newest.text.data(), newest.text.size());
    return newest.value = parse(text);
}

const std::optional<Minute>& rememberedMinute(std::string_view text, DateOrder order) {
    if (order == DateOrder::MonthFirst)
        return remembered<parseMinute<DateOrder::MonthFirst>>(text);
    return order == DateOrder::DayFirst ? remembered<parseMinute<DateOrder::DayFirst>>(text)
                                        : remembered<parseMinute<DateOrder::YearFirst>>(text);
}

std::size_t countDigits(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
}

/// Whether `:MM:SS` starts at the index.
bool isClockAt(std::string_view text, std::size_t colon) {
    return colon + 5 < text.size() && text[colon] == ':' && text[colon + 3] == ':' && isDigit(text[colon + 1]) &&
           isDigit(text[colon + 2]) && isDigit(text[colon + 4]) && isDigit(text[colon + 5]);
}

/// The `11`, `11,402` or `11 PM` that ends a clock. Gives the time since midnight.
Microseconds takeSeconds(std::string_view& text, std::chrono::minutes minutes) {
    Microseconds time = minutes + std::chrono::seconds(((text[0] - '0') * 10) + (text[1] - '0'));
    text.remove_prefix(2);
    if ((charAt(text, 0) == '.' || charAt(text, 0) == ',') && isDigit(charAt(text, 1))) {
        text.remove_prefix(1);
        for (Microseconds place = 100ms; isDigit(charAt(text, 0)); place /= 10) {
            time += place * (text.front() - '0');
            text.remove_prefix(1);
        }
    }
    if (charAt(text, 2) == 'M' && startsWithAny(text, {" AM", " PM"}) && !isLetter(charAt(text, 3))) {
        const auto hour = std::chrono::floor<std::chrono::hours>(minutes);
        time += date::make24(hour, text[1] == 'P') - hour;
        text.remove_prefix(3);
    }
    return time;
}

/// How far the zone is ahead of UTC; zero where none is stated.
std::chrono::minutes takeZone(std::string_view& text) {
    const char sign = charAt(text, 0);
    if (sign != '+' && sign != '-') {
        text.remove_prefix(sign == 'Z' ? 1 : 0);
        return 0min;
    }
    const std::size_t digits = countDigits(text.substr(1));
    const bool colon = digits == 2 && charAt(text, 3) == ':' && countDigits(text.substr(4)) == 2;
    const std::string_view written = text.substr(1, colon ? 5 : digits);
    const auto offset = digits == 2 || digits == 4 ? remembered<parseOffset>(written) : std::nullopt;
    if (!offset)
        return 0min;
    text.remove_prefix(1 + written.size());
    return sign == '+' ? *offset : -*offset;
}

/// The year that `date` prints after the clock and the zone's name.
date::year takeYear(std::string_view& text) {
    constexpr int earliest = 1990; // Any other number is the start of the message.
    constexpr int latest = 2199;
    constexpr std::size_t longestZoneName = 4;
    std::string_view rest = trimLeft(text);
    for (std::size_t letters = 0; letters < longestZoneName && isUpper(charAt(rest, 0)); ++letters)
        rest.remove_prefix(1);
    rest = trimLeft(rest);
    const auto year = parseInteger(rest.substr(0, 4)).value_or(0);
    if (year < earliest || year > latest || isWordChar(charAt(rest, 4)))
        return undatedYear;
    text = rest.substr(4);
    return date::year(static_cast<int>(year));
}

std::int64_t timeOf(const Day& day, Microseconds sinceMidnight) {
    return (date::sys_days(day) + sinceMidnight).time_since_epoch().count();
}

/// Takes what follows the minutes of a timestamp.
std::int64_t takeRest(std::string_view& rest, const Minute& minute, bool spelledOut) {
    const Microseconds clock = takeSeconds(rest, minute.ofDay);
    if (!minute.dated)
        return clock.count();
    if (spelledOut)
        return timeOf(takeYear(rest) / minute.day.month() / minute.day.day(), clock);
    return (minute.midnight + clock - takeZone(rest)).count();
}

} // namespace

std::optional<std::int64_t> takeTimestamp(std::string_view& text, DateOrder order) {
    const std::string_view start = text.substr(0, lastClockColon + 1);
    for (std::size_t colon = start.find(':', 1); colon != std::string_view::npos; colon = start.find(':', colon + 1)) {
        if (!isClockAt(text, colon))
            continue;
        if (const auto& minute = rememberedMinute(text.substr(0, colon + 3), order)) {
            const bool spelledOut = isUpper(text.front());
            text.remove_prefix(colon + 4);
            return takeRest(text, *minute, spelledOut);
        }
    }
    return std::nullopt;
}

bool statesZone(std::string_view timestamp) {
    if (isUpper(charAt(timestamp, 0)))
        return containsAny(timestamp, {" UTC ", " GMT "});
    // Only a zone puts a sign or a `Z` after the clock's first colon.
    std::string_view rest = timestamp;
    while (!rest.empty() && (isDigit(rest.back()) || rest.back() == ':'))
        rest.remove_suffix(1);
    return (rest.ends_with('Z') || rest.ends_with('+') || rest.ends_with('-')) && contains(rest, ":");
}

std::optional<std::int64_t> parseDate(std::string_view date, DateOrder order) {
    const auto day = parseInOrder(date, order);
    return day ? std::optional(timeOf(*day, {})) : std::nullopt;
}

std::optional<std::int64_t> takeGlogTimestamp(std::string_view& text) {
    const std::size_t digits = countDigits(text);
    if ((digits != 3 && digits != 4) || charAt(text, digits) != ' ')
        return std::nullopt;
    const std::string_view rest = text.substr(digits + 1);
    const auto day = remembered<parseGlogDay>(text.substr(0, digits));
    const std::size_t colon = charAt(rest, 1) == ':' ? 1 : 2;
    const auto minutes = isClockAt(rest, colon) ? remembered<parseMinutes>(rest.substr(0, colon + 3)) : std::nullopt;
    if (!day || !minutes)
        return std::nullopt;
    text = rest.substr(colon + 4);
    return timeOf(*day, takeSeconds(text, *minutes));
}

std::int64_t timeFromNumber(double number) {
    for (const double perSecond : {1.0, 1e3, 1e6, 1e9})
        if (number >= 3e8 * perSecond && number < 1e10 * perSecond)
            return std::llround(number * (1e6 / perSecond));
    return unknown;
}

std::string isoTime(std::int64_t time) {
    const date::sys_seconds moment(std::chrono::duration_cast<std::chrono::seconds>(Microseconds(time)));
    return date::format(std::locale::classic(), "%FT%TZ", moment);
}

std::int64_t currentTime() {
    return std::chrono::floor<Microseconds>(std::chrono::system_clock::now()).time_since_epoch().count();
}

} // namespace runsleuth
