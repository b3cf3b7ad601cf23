#pragma once

#include "core/base/phrases.h"
#include "core/model/series.h"

namespace runsleuth {

/// `120 steps` or `5 epochs`, of an attempt, a launch or a trial. Nothing where it counted neither.
template <typename Counted>
std::string howFar(const Counted& launch) {
    const bool named = launch.counts == Abscissa::Step || launch.counts == Abscissa::Epoch;
    return named && launch.steps > 0 ? counted(launch.steps, nameOf(launch.counts)) : "";
}

} // namespace runsleuth
