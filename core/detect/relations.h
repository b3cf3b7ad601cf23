#pragma once

#include "core/model/run.h"

namespace runsleuth {

/// How the sizes that a message states relate to the run's settings, and then to each other. Closest first.
/// The settings that the failing line was traced to count whatever they are called.
std::vector<Relation> relationsIn(std::string_view message, const Config& config,
                                  const std::vector<TracedName>& traced = {});

} // namespace runsleuth
