#pragma once

#include "core/series/scope.h"

namespace runsleuth {

/// What an attempt's lines, settings and error show of how it trains. The patterns are in `training.jsonc`.
class TrainingSigns {
public:
    /// `error` may be null.
    TrainingSigns(const Scope& attempt, const Config& config, const Exception* error);
    TrainingSigns(const TrainingSigns&) = delete;
    TrainingSigns& operator=(const TrainingSigns&) = delete;

    /// The named groups of each match.
    [[nodiscard]] std::vector<Captures> matches(const Pattern& pattern) const;
    [[nodiscard]] bool has(std::string_view label) const { return valueOf(label).has_value(); }
    /// Nothing where the run lacks the sign, and empty where the sign says no more than that it is there.
    [[nodiscard]] std::optional<std::string> valueOf(std::string_view label) const;
    /// Where the sign says a positive whole number.
    [[nodiscard]] std::optional<std::int64_t> countOf(std::string_view label) const;

private:
    const Scope& m_attempt;
    std::vector<std::string> m_texts; ///< The settings and the frames.
    Haystack m_haystack;
};

} // namespace runsleuth
