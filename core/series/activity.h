#pragma once

#include "core/model/activity.h"
#include "core/model/run.h"

/// Whether a run is alive. That changes while its files do not, so it is worked out each time that it is shown.
namespace runsleuth {

/// A gap this long, once, is the machine being down or the job being queued again, and no habit of the run.
inline constexpr double outageSeconds = 2 * 3600;

/// `stallAfter` is the user's own figure for the silence that is a stall. The run's pauses still extend it.
Activity activityOf(const RunEntry& entry, std::int64_t now, std::optional<double> stallAfter = {});
/// A launch that another has followed is over, however lately it wrote.
Activity activityOf(const Run& run, std::int64_t now);

} // namespace runsleuth
