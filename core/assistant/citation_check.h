#pragma once

#include "core/report/brief.h"

namespace runsleuth {

/// With the run's own name for the file and the exact line, where the run has that text there; else with a doubt.
/// The model saw it redacted and cut, so a placeholder or `…` stands for any text.
Citation checked(Citation citation, const Run& run, const AssistantBrief& brief, const Task& task);

} // namespace runsleuth
