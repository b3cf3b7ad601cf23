#pragma once

#include "core/platform/supervision.h"

#include <filesystem>

/// Where one recorder stands among those that a launcher started, and which files are its own.
namespace runsleuth {

struct LaunchTask {
    /// The same for all tasks of one launch. Empty for a job that runs alone.
    std::string launch;
    std::string launchName; ///< For a folder.
    /// `rank3`, or `node1` where its processes have ranks of their own. Empty where there is one task.
    std::string label;
    bool isFirst = true;
    bool isFirstOnHost = true;

    /// `output.log` or `rank3.log`
    [[nodiscard]] std::string logName() const;
    /// `host.csv` or `host.rank3.csv`
    [[nodiscard]] std::string fileName(std::string_view stem, std::string_view extension) const;
};

/// By the variables of torchrun, Open MPI and srun.
LaunchTask taskOf(const std::vector<std::string>& command, const Variables& variables);
std::filesystem::path defaultRecordFolder(const LaunchTask& task, std::int64_t now, int process);

/// The folder of this launch within a run's: a new `attempt_N`, which the other tasks of the launch are given too.
/// The task's log is made there, empty. Throws Error.
std::filesystem::path claimAttempt(const std::filesystem::path& run, const LaunchTask& task);

} // namespace runsleuth
