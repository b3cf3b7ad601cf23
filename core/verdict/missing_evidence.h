#pragma once

#include "core/verdict/root.h"

namespace runsleuth {

/// Says what `runsleuth record` would add, where the diagnosis lacks something that it keeps. Otherwise empty.
std::string suggestionToRecord(const Diagnosis& diagnosis, const AttemptFacts& attempt, const Root& root);

} // namespace runsleuth
