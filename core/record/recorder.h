#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace runsleuth {

/// What a job that failed has left to judge it by.
struct FailedRecord {
    std::filesystem::path folder; ///< Empty where the disk did not take all of it.
    std::string lastOutput;       ///< The end of its log, and then how it ended.
};

struct RecordRequest {
    std::vector<std::string> command;
    std::filesystem::path folder; ///< Empty for a new one.
    bool saysWhere = false;       ///< Whether to name the folder after a job that succeeded.
    /// Gives the text to print. It runs in another process, and for one task of a launch only.
    std::function<std::string(const FailedRecord&)> verdictOn;
};

/// Runs the command as it would run alone, leaves a run directory, and ends this program as the command ended.
[[noreturn]] void recordJob(const RecordRequest& request);

} // namespace runsleuth
