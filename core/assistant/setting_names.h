#pragma once

#include "core/knowledge/knowledge_base.h"
#include "core/model/run.h"

namespace runsleuth {

/// Why a setting does not seem to be one that the run or its frameworks have; empty where it is. It counts as one
/// where the run records or prints it, where a framework in use has it as a lever or as a field of its arguments, or
/// where our own advice names it.
std::string doubtAboutName(std::string_view written, const Run& run, const KnowledgeBase& knowledge, const Task& task);

/// The run's setting of that name, with or without the dashes of a flag and the groups that hold it. Null for none.
const Config::value_type* settingCalled(std::string_view written, const Run& run);

} // namespace runsleuth
