#pragma once

#include "core/ingest/console/cues.h"
#include "core/model/facts.h"

namespace runsleuth {

/// A line with its stacked prefixes told apart from what the program printed.
struct ConsoleLine {
    std::string_view text;
    std::string_view body;  ///< The end of `text`, with its own indentation.
    std::string_view label; ///< The host or Ray worker that printed it.
    std::int64_t number = 0;
    std::int64_t time = unknown;
    std::optional<int> rank;
    Severity severity = Severity::Plain;
    bool logged = false; ///< It has a logger's level.
    bool fromKernel = false;
    bool zoned = false; ///< Its time states a zone.

    [[nodiscard]] std::string_view prefix() const { return text.substr(0, text.size() - body.size()); }
};

/// `numbersAreRanks` reads a leading `3: ` as srun's label.
ConsoleLine peelPrefixes(std::string_view text, bool numbersAreRanks = true,
                         DateOrder dateOrder = DateOrder::MonthFirst);
/// The same in place, for a line that so far has only its text, and that as its body.
void peelPrefixes(ConsoleLine& line, bool numbersAreRanks, DateOrder dateOrder);

/// Whether lines that start `3: ` carry srun's labels, which repeat, rather than step numbers, which only rise.
bool leadingNumbersAreRanks(std::string_view head);

/// The logged level, or for a line without one, what its words suggest.
Severity severityOf(const ConsoleLine& line);
/// The same, where the line's cues are at hand.
Severity severityOf(const ConsoleLine& line, const Cues& cues);

} // namespace runsleuth
