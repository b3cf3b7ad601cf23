#pragma once

#include <string>
#include <string_view>

/// How ranges of versions stand to each other, and what of a version may be repeated.
namespace runsleuth {

/// Whether some final release could be in both.
bool rangesOverlap(std::string_view a, std::string_view b);
/// Whether every final release that could be in `inner` is in `outer`.
bool rangeIsWithin(std::string_view inner, std::string_view outer);

/// `2.1.0` for `2.1.0+cu121`. Empty for all but a final release, so that it is safe in a command.
std::string publishedVersion(std::string_view version);
/// `2.1` for `2.1.2`.
std::string minorVersion(std::string_view version);
/// `2.2` for `2.1.2`.
std::string nextMinorVersion(std::string_view version);

} // namespace runsleuth
