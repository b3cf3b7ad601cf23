#pragma once

#include "core/knowledge/releases/release_index.h"
#include "core/model/run.h"

namespace runsleuth {

/// For a failure between two libraries: which is out of step by date, and which way to move it.
/// Nothing where either's date is not known, or the two are of about the same time.
std::optional<Fix> bringIntoStep(const std::string& user, const std::string& used, const Environment& environment,
                                 const ReleaseIndex& index);

} // namespace runsleuth
