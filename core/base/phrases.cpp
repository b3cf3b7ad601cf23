#include "core/base/phrases.h"

#include "core/base/numbers.h"
#include "core/base/strings.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace runsleuth {

std::string sentence(std::string_view clause) {
    std::string text(clause);
    if (!text.empty() && isLetter(text.front()) && !isUpper(text.front()))
        text.front() = static_cast<char>(text.front() - 'a' + 'A');
    return text.ends_with('.') ? text : text + ".";
}

std::string counted(std::int64_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string readableNumber(double number) {
    if (!std::isfinite(number))
        return exactNumber(number);
    const double size = std::abs(number);
    return size >= 1000 && size < 1e9 ? fmt::format("{:.0f}", number) : fmt::format("{:.4g}", number);
}

std::string readableBytes(double bytes) {
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    for (; std::abs(bytes) >= 1024 && unit + 1 < units.size(); ++unit)
        bytes /= 1024;
    return fmt::format("{:.{}f} {}", bytes, unit == 0 || std::abs(bytes) >= 200 ? 0 : 2, units[unit]);
}

std::string readableDuration(double seconds) {
    if (seconds < 300)
        return fmt::format("{:.3g} s", seconds);
    if (constexpr double day = 86'400; seconds >= 3 * day)
        return fmt::format("{:.0f} days", seconds / day);
    return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

std::string readableRanks(const std::vector<int>& ranks) {
    std::vector<std::string> spans;
    for (std::size_t first = 0; first < ranks.size();) {
        std::size_t last = first;
        while (last + 1 < ranks.size() && ranks[last + 1] - 1 == ranks[last])
            ++last;
        last = last == first + 1 ? first : last;
        spans.push_back(last > first ? fmt::format("{}-{}", ranks[first], ranks[last]) : std::to_string(ranks[first]));
        first = last + 1;
    }
    return join(spans, ", ");
}

} // namespace runsleuth
