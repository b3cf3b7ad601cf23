#pragma once

#include "core/model/facts.h"

/// Where a settings file has each of its values, so that a fix can quote the line.
namespace runsleuth {

/// By dotted key.
using KeyLines = std::map<std::string, std::int64_t>;

/// A longer line is no longer read at a glance, and is most often a whole document.
inline constexpr std::size_t longestQuotedLine = 300;

/// For text that has been parsed as JSON already.
KeyLines keyLinesOfJson(std::string_view text);
/// Gives the settings their lines, where they have none, and quotes those on which the value stands beside its key.
void placeSettings(std::vector<Setting>& settings, const KeyLines& keyLines, std::string_view text);

} // namespace runsleuth
