#pragma once

#include "core/model/sweep.h"

/// What one group of a sweep's trials shows.
namespace runsleuth {

/// A run that took this many steps has shown that its size fits, however it ended.
inline constexpr std::int64_t stepsThatPass = 100;

/// The group with its trials in order of size, and its limits, fit, cliff and recommendation.
SweepGroup analysed(SweepGroup group);
/// An analysed group with its headline and summary.
SweepGroup inWords(SweepGroup group);

/// The median throughput of the trials that passed at a size.
std::optional<double> throughputAt(const SweepGroup& group, std::int64_t size);

} // namespace runsleuth
