#include "core/base/version_ranges.h"

#include "core/base/numbers.h"
#include "core/base/strings.h"
#include "core/base/versions.h"

#include <algorithm>
#include <vector>

namespace runsleuth {

namespace {

bool isNumber(std::string_view text) {
    constexpr std::size_t mostDigits = 9;
    return !text.empty() && text.size() <= mostDigits && std::ranges::all_of(text, isDigit);
}

/// The numbers that a version begins with, as in `2.1` of `2.1rc1`.
std::string_view numbersOf(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    text = text.substr(0, text.find_first_not_of("0123456789."));
    return text.substr(0, text.find_last_not_of('.') + 1);
}

/// A range holds either all or none of the versions between two bounds, so one from each stretch decides.
std::vector<std::string> versionsAtTheBounds(std::string_view a, std::string_view b) {
    std::vector<std::string> versions{"0"};
    for (const std::string_view range : {a, b}) {
        for (const std::string_view clause : split(range, ',')) {
            const std::string bound(numbersOf(clause));
            const std::string whole(clause.substr(std::min(clause.find_first_of("0123456789"), clause.size())));
            const std::string major = bound.substr(0, bound.find('.'));
            const std::string nextMajor = std::to_string((isNumber(major) ? parseInteger(major).value_or(0) : 0) + 1);
            versions.insert(versions.end(), {bound, whole, bound + ".0.0.0.1", nextMinorVersion(bound), nextMajor});
        }
    }
    return versions;
}

} // namespace

bool rangesOverlap(std::string_view a, std::string_view b) {
    return std::ranges::any_of(versionsAtTheBounds(a, b), [&](const std::string& version) {
        return versionIsIn(version, a) && versionIsIn(version, b);
    });
}

bool rangeIsWithin(std::string_view inner, std::string_view outer) {
    return std::ranges::all_of(versionsAtTheBounds(inner, outer), [&](const std::string& version) {
        return !versionIsIn(version, inner) || versionIsIn(version, outer);
    });
}

std::string publishedVersion(std::string_view version) {
    constexpr std::size_t mostParts = 5;
    version = version.substr(0, version.find('+'));
    std::vector<std::string_view> parts = split(version, '.');
    if (parts.size() > 2 && parts.back().starts_with("post"))
        parts.back().remove_prefix(std::string_view("post").size());
    const bool isPlain = parts.size() >= 2 && parts.size() <= mostParts && std::ranges::all_of(parts, isNumber);
    return isPlain ? std::string(version) : std::string();
}

std::string minorVersion(std::string_view version) {
    const std::string_view numbers = numbersOf(version);
    const std::size_t dot = numbers.find('.');
    return dot == std::string_view::npos ? std::string(numbers) + ".0"
                                         : std::string(numbers.substr(0, numbers.find('.', dot + 1)));
}

std::string nextMinorVersion(std::string_view version) {
    const std::string minor = minorVersion(version);
    const std::size_t start = minor.find('.') + 1;
    const std::string number = minor.substr(start);
    return minor.substr(0, start) + std::to_string((isNumber(number) ? parseInteger(number).value_or(0) : 0) + 1);
}

} // namespace runsleuth
