#pragma once

#include "core/model/ranks.h"
#include "core/model/run.h"

namespace runsleuth {

/// What every rank did in the launch that the run shows. It reads stored lines and points, so it may take a while.
RankReport rankReportOf(const Run& run, const Task& task);

} // namespace runsleuth
