#pragma once

#include "core/detect/observed.h"

namespace runsleuth {

/// The settings and constants that a frame's line reads, or that its values are made from. Without its source, only
/// those that the printed line names outright.
std::vector<TracedName> namesTracedAt(const Frame& frame, const AttemptFacts& attempt);

} // namespace runsleuth
