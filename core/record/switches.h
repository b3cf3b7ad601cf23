#pragma once

#include "core/platform/supervision.h"

#include <filesystem>

/// The variables that make a job leave more evidence. None is given where the user has set it, under any of its names.
namespace runsleuth {

/// faulthandler, and output that comes as it is printed.
Variables pythonSwitches(const Variables& own);
/// PyTorch's flight recorder, with its dumps in that folder. `torchVersion` may be empty.
Variables flightRecorderSwitches(const Variables& own, const std::filesystem::path& folder,
                                 const std::string& torchVersion);

/// Those that are known to bear on training, and hold no secret.
Variables allowedAmong(Variables variables);

} // namespace runsleuth
