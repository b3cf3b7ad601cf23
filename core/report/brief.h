#pragma once

#include "core/model/run.h"

/// All that an expert needs to know of a run, redacted, and small enough for a local model's context.
namespace runsleuth {

/// About 5,000 tokens, which leaves a context of 8,192 room for the question and the answer.
inline constexpr std::size_t longestBrief = 16'000;
/// The headings, the root error and the lines before it need this many bytes.
inline constexpr std::size_t shortestBriefLimit = 3'000;

struct AssistantBrief {
    std::string text;             ///< Markdown.
    std::vector<Evidence> quoted; ///< Each line that it quotes, as it shows it.
};

/// `lastGood` is the run to list the changes from, and may be null.
AssistantBrief briefOf(const RunPtr& run, const RunPtr& lastGood, std::size_t mostBytes = longestBrief,
                       bool withSource = false);

} // namespace runsleuth
