#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runsleuth {

struct Release {
    std::string version;
    std::string date; ///< `2024-10-24`
    /// The index has the release before it, or lacks only patches before a change of minor version.
    bool followsDirectly = false;
    std::string python;                              ///< The range that it declares; empty for none.
    std::map<std::string, std::string> requirements; ///< Ranges by package; empty for any version.
};

/// A library of the release index. Releases are known by their place in its list.
struct Package {
    std::string name;
    std::string url;
    std::vector<Release> releases; ///< In order of version; never empty.

    [[nodiscard]] int count() const { return static_cast<int>(releases.size()); }
    [[nodiscard]] const Release& at(int place) const { return releases.at(static_cast<std::size_t>(place)); }
    /// Whatever build of it the version is.
    [[nodiscard]] std::optional<int> placeOf(std::string_view version) const;
    /// The highest version that was out on that day.
    [[nodiscard]] std::optional<int> newestOn(std::string_view date) const;
    /// `4.46` for the first release of that minor version that the index has, and else the whole version.
    [[nodiscard]] std::string shortName(int place) const;
    /// For a bound of a range: the same, but only where that means this very release.
    [[nodiscard]] std::string bound(int place) const;
};

/// Some of a package's releases, written as `0-3,7`.
bool holdsRelease(std::string_view releases, int place);

} // namespace runsleuth
