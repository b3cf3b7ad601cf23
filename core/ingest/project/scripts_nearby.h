#pragma once

#include "core/ingest/project/find_code.h"
#include "core/ingest/project/places.h"

namespace runsleuth {

/// The commands, in scripts beside a run or in its project, that name its log as their output. None where such a script
/// has changed since the run began, or has started another job since it last changed.
std::vector<ScriptCommand> commandsNearby(const CodeSearch& search, const std::vector<CodePlace>& places);

} // namespace runsleuth
