#pragma once

#include "core/platform/supervision.h"

#include <optional>

namespace runsleuth {

/// What a program prints. Nothing where it is missing, fails, or hangs as `nvidia-smi` does on a broken GPU.
std::optional<std::string> answerOf(const std::vector<std::string>& command);
/// Empty where it is not set.
std::string valueOf(const Variables& variables, const std::string& name);

} // namespace runsleuth
