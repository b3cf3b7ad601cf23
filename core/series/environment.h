#pragma once

#include "core/base/versions.h"
#include "core/series/scope.h"

namespace runsleuth {

/// Versions, hardware and frameworks, from dumps, banners, frames and trackers. `gpu_memory` is in bytes.
/// `files` are all of the run's, with those that were skipped.
Environment environmentOf(const Scope& scope, const std::vector<FileFacts>& files = {});

} // namespace runsleuth
