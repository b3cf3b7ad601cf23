#pragma once

#include "core/model/comparison.h"
#include "core/model/ranks.h"
#include "core/report/brief/draft.h"
#include "core/report/page.h"

/// What each section of a brief would say, given room. Only the last holds a judgement of the cause.
namespace runsleuth::brief {

// In tracebacks.cpp.
DraftSection rootTraceback(const Run& run);
DraftSection otherErrors(const Run& run);
/// The folders of installed packages that frames are shown without.
std::vector<std::string> packageFoldersOf(const Run& run);

// In ranks.cpp.
DraftSection whatRanksDid(const RankReport& report);

// In excerpts.cpp.
DraftSection linesBefore(const Run& run);
DraftSection endsOfLogs(const Run& run);
DraftSection notableLines(const Run& run);

// In settings.cpp.
DraftSection settingsAndVersions(const Run& run, std::size_t settingsWithheld);
DraftSection changes(const Comparison& comparison);

// In curves.cpp.
DraftSection curvesAndMemory(const Run& run);

// In statements.cpp.
std::string plainTextOf(const Spans& spans);
DraftSection situation(const Run& run);
DraftSection whatWasTried(const Run& run);
DraftSection ownVerdict(const Run& run);

} // namespace runsleuth::brief
