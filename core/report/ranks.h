#pragma once

#include "core/model/ranks.h"
#include "core/report/documents.h"
#include "core/report/tables.h"

/// What is said about the ranks of one run.
namespace runsleuth {

/// `failed first`
std::string inWords(RankState state);
/// `0.52 s`, `0.9 s (1.7× usual)`; empty where it is not known.
std::string stepTimeOf(const RankTrack& track);
/// `3`, `1023 ranks: 0-2, 4-1023`, cut short where the list is long.
std::string ranksCell(const std::vector<int>& ranks);
/// `Ranks 0-2; Process 77 (py-spy)`
std::string captionOf(const StackGroup& group);
Rows rowsOf(const std::vector<WaitFold>& waits);
Rows rowsOf(const CollectiveTable& table);

/// With `all`, no ranks are folded and no list is cut short.
Page ranksPage(const RankReport& report, bool all);
Document documentOf(const RankReport& report);

} // namespace runsleuth
