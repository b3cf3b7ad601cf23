#include "core/verdict/versions/installed.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/base/version_ranges.h"
#include "core/base/versions.h"

#include <algorithm>

namespace runsleuth {

namespace {

/// Room for a nightly build's version, and for little else that a log might put there.
constexpr std::size_t longestVersion = 48;

bool isVersion(std::string_view text) {
    return isDigit(charAt(text, 0)) && text.size() <= longestVersion &&
           std::ranges::all_of(text, [](char c) { return isWordChar(c) || contains(".+-", {&c, 1}); });
}

} // namespace

Installed Installed::of(const Package& package, const Environment& environment) {
    Installed installed{.package = &package, .last = package.count() - 1};
    if (const auto inferred = environment.inferred.find(package.name); inferred != environment.inferred.end()) {
        installed.range = inferred->second;
        const auto isOutside = [&](int place) { return !versionIsIn(package.at(place).version, installed.range); };
        while (installed.first < installed.last && isOutside(installed.first))
            ++installed.first;
        while (installed.last > installed.first && isOutside(installed.last))
            --installed.last;
    } else if (const std::string recorded = environment.version(package.name); isVersion(recorded)) {
        installed.version = recorded;
        const auto lower = std::ranges::count_if(
            package.releases, [&](const Release& release) { return compareVersions(release.version, recorded) < 0; });
        const std::optional<int> place = package.placeOf(recorded);
        installed.first = place.value_or(std::max(static_cast<int>(lower) - 1, 0));
        installed.last = place.value_or(std::min(static_cast<int>(lower), installed.last));
    }
    return installed;
}

bool Installed::isLaterThanTheIndex() const {
    return !version.empty() && !package->placeOf(version) &&
           compareVersions(version, package->releases.back().version) > 0;
}

std::string Installed::clause() const {
    if (!version.empty())
        return "you have " + version;
    return range.empty() ? "" : "by the traceback's lines, you have " + inWords(*this);
}

std::string inWords(const Installed& installed) {
    if (!installed.version.empty())
        return installed.version;
    const Package& package = *installed.package;
    const bool reachesBelow = installed.first == 0 || !package.at(installed.first).followsDirectly;
    const bool reachesAbove = installed.last + 1 == package.count() || !package.at(installed.last + 1).followsDirectly;
    if (reachesBelow || reachesAbove)
        return "a version " + replaceAll(installed.range, ",", " and ");
    const std::string lowest = minorVersion(package.at(installed.first).version);
    const std::string highest = minorVersion(package.at(installed.last).version);
    if (lowest != highest)
        return lowest + " to " + highest;
    const bool isWholeMinor =
        package.shortName(installed.first) == lowest && minorVersion(package.at(installed.last + 1).version) != lowest;
    return isWholeMinor ? lowest : "a version " + replaceAll(installed.range, ",", " and ");
}

} // namespace runsleuth
