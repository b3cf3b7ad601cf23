#pragma once

#include "core/detect/ranks/hang.h"

/// Ranks that did the same become one row, so that a thousand read as easily as eight. The oddest come first.
namespace runsleuth {

std::vector<RankFold> foldsOf(const std::vector<RankTrack>& tracks, const Roster& roster);
std::vector<WaitFold> waitFoldsOf(const Hang& hang, const std::vector<int>& atFault);
CollectiveTable collectiveTableOf(const Hang& hang);

} // namespace runsleuth
