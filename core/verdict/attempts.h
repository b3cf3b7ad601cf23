#pragma once

#include "core/detect/observed.h"
#include "core/knowledge/releases/release_index.h"

/// The first stage: which launches the records hold, and what each of them recorded.
namespace runsleuth {

/// The parts of each launch of a run, earliest first; never empty. Files that belong to none go with the last.
std::vector<std::vector<Part>> splitAttempts(const std::vector<FileFacts>& files);

/// Each of those launches with its settings, its environment, and the figures that were entered for it.
std::vector<AttemptFacts> attemptsOf(const Records& records, const std::vector<AnchoredFigures>& entered,
                                     const ReleaseIndex& releases = *ReleaseIndex::builtIn());

} // namespace runsleuth
