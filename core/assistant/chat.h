#pragma once

#include "core/assistant/endpoint.h"
#include "core/assistant/question.h"
#include "core/base/errors.h"

namespace runsleuth {

/// With its reasoning, a long answer has a hundredth of this.
inline constexpr std::size_t longestAnswer = std::size_t{4} << 20U;

/// What an OpenAI-compatible server's model says. Throws Error with the cause and what to do about it.
std::string answerOfServer(const Endpoint& endpoint, const Question& question, const Task& task);

} // namespace runsleuth
