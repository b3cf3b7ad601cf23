#include "core/knowledge/releases/package.h"

#include "core/base/numbers.h"
#include "core/base/strings.h"
#include "core/base/version_ranges.h"
#include "core/base/versions.h"

#include <algorithm>

namespace runsleuth {

std::optional<int> Package::placeOf(std::string_view version) const {
    const std::string published = publishedVersion(version);
    const auto found = std::ranges::partition_point(
        releases, [&](const Release& release) { return compareVersions(release.version, published) < 0; });
    if (found == releases.end() || compareVersions(found->version, published) != 0)
        return std::nullopt;
    return static_cast<int>(found - releases.begin());
}

std::optional<int> Package::newestOn(std::string_view date) const {
    for (int place = count(); place-- > 0;)
        if (at(place).date <= date)
            return place;
    return std::nullopt;
}

std::string Package::shortName(int place) const {
    const std::string minor = minorVersion(at(place).version);
    return place > 0 && minorVersion(at(place - 1).version) != minor ? minor : at(place).version;
}

std::string Package::bound(int place) const {
    const std::string brief = shortName(place);
    return compareVersions(brief, at(place).version) == 0 ? brief : at(place).version;
}

bool holdsRelease(std::string_view releases, int place) {
    return std::ranges::any_of(split(releases, ','), [&](std::string_view run) {
        return parseInteger(run.substr(0, run.find('-'))) <= place && parseInteger(afterLast(run, '-')) >= place;
    });
}

} // namespace runsleuth
