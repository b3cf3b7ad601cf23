#pragma once

#include "core/knowledge/knowledge_base.h"
#include "core/model/run.h"

namespace runsleuth {

/// What speaks against a model's fix: a setting or a version that does not seem to exist, or that is in use already.
/// No doubt does not mean that it will help.
std::vector<std::string> doubtsAbout(const OpinionFix& fix, const Run& run, const KnowledgeBase& knowledge,
                                     const Task& task);

} // namespace runsleuth
