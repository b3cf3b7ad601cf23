#pragma once

#include "core/report/documents.h"
#include "core/report/page.h"

/// A second opinion as it is shown. The model's words are always plain text.
namespace runsleuth {

/// `From qwen3, which is a language model. It is not proof.`, and whether the launch has gone on since.
std::string labelOfOpinion(const Run& run);
/// Empty where the run has none. Fixes are told by their numbers, or else by their ids.
Section opinionSection(const Run& run, bool numbered);
/// Null where the run has none.
Document documentOfOpinion(const Run& run);

} // namespace runsleuth
