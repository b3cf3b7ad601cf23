#pragma once

#include "core/library/library.h"

namespace runsleuth {

/// What a launch that went wrong is best compared with: its run's latest earlier launch that succeeded, or else the
/// most similar run that did. Null where there is none, or nothing went wrong.
RunPtr lastGoodRun(Library& library, const Run& run);

} // namespace runsleuth
