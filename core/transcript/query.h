#pragma once

#include "core/model/facts.h"
#include "core/patterns/pattern.h"

namespace runsleuth {

struct LogPlace {
    std::string file;
    std::int64_t line = 0;
    bool operator==(const LogPlace&) const = default;
};

/// Which of a run's lines to show, and how.
struct LogQuery {
    std::string file; ///< Empty for all.
    std::optional<int> rank;
    Severity atLeast = Severity::Plain;
    std::optional<Pattern> search;
    bool onlyMatches = false;
    bool foldsRepeats = false;
    bool marksGaps = false;
    std::optional<LogPlace> pinned; ///< Is not folded into another line.
};

} // namespace runsleuth
