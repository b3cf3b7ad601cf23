#pragma once

#include "core/detect/observed.h"

namespace runsleuth {

/// How an attempt's steps followed each other, as far as its records give times.
struct Rhythm {
    std::optional<double> usualGapSeconds;
    double longestPauseSeconds = 0;
    std::optional<double> secondsPerStep; ///< Or per epoch, as the attempt's reach counts.
};

Rhythm rhythmOf(const AttemptFacts& attempt);
/// By the totals that it prints or is set to; in epochs where its reach counts those.
std::optional<std::int64_t> stepsLeftOf(const AttemptFacts& attempt);

} // namespace runsleuth
