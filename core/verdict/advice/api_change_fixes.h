#pragma once

#include "core/verdict/versions/api_change.h"

namespace runsleuth {

/// The ways out of it, best first: follow the change, or install a version from the other side of it. Never empty.
std::vector<Fix> fixesFor(const ApiChange& change, const Environment& environment, const ReleaseIndex& index);

} // namespace runsleuth
