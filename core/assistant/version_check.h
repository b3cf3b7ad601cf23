#pragma once

#include "core/assistant/proposals.h"
#include "core/knowledge/knowledge_base.h"
#include "core/model/run.h"

namespace runsleuth {

/// Empty where the release index has such a version, and the run has another.
std::string doubtAboutVersion(const ProposedVersion& proposed, const Run& run, const KnowledgeBase& knowledge);

} // namespace runsleuth
