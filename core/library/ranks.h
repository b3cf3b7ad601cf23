#pragma once

#include "core/model/ranks.h"
#include "core/model/run.h"

namespace runsleuth {

/// What every rank did, in a run that the library gave.
RankReport ranksOf(const Run& run, const Task& task);

} // namespace runsleuth
