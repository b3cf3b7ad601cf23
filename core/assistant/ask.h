#pragma once

#include "core/assistant/endpoint.h"
#include "core/assistant/question.h"
#include "core/knowledge/knowledge_base.h"

namespace runsleuth {

/// Sends the question, and checks the answer against the run. Throws Error, with the endpoint and the cause, where
/// no usable answer comes in time.
Opinion askForOpinion(const Run& run, const Question& question, const Endpoint& endpoint,
                      const KnowledgeBase& knowledge, const Task& task);

} // namespace runsleuth
