#pragma once

#include "core/knowledge/knowledge_base.h"
#include "core/model/run.h"
#include "core/verdict/pulse.h"

/// From what was read to what is concluded. docs/diagnosis.md describes the stages between.
namespace runsleuth {

/// All that a verdict depends on besides the records and the rules.
struct Inquiry {
    std::vector<AnchoredFigures> entered;
    /// The attempt to judge, counted from 0, as if there were none after it. The last unless given.
    std::optional<std::size_t> attempt;
    std::int64_t now = unknown;
    WriteTimes written;
    std::string project; ///< What the run's place says of it, for fingerprints.
};

Records recordsOf(std::vector<FileFacts> files, std::shared_ptr<const Pages> pages);

/// Throws Error where the records hold no such attempt.
Conclusions diagnose(const Records& records, const KnowledgeBase& knowledge, const Inquiry& inquiry = {});
/// The same as a whole run, with its verdict written into its entry.
Run diagnosedRun(RunEntry entry, Records records, const KnowledgeBase& knowledge, const Inquiry& inquiry = {});

/// The ids of the rules that apply to the last attempt, shown or outranked.
std::vector<std::string> rulesThatApply(const Records& records, const KnowledgeBase& knowledge);

} // namespace runsleuth
