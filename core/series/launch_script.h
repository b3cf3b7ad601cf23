#pragma once

#include "core/series/scope.h"

/// Which command of a run's launch scripts started it, and what that adds to its settings.
namespace runsleuth {

/// Null unless one alone fits what the attempt's own files show, which are what `config` and `environment` hold.
const ScriptCommand* commandThatLaunched(const Scope& scope, const Config& config, const Environment& environment,
                                         const Code& code);
/// What the run itself recorded stays as it is.
void addSettingsOf(const ScriptCommand& command, const Scope& scope, Config& config, Environment& environment);

} // namespace runsleuth
