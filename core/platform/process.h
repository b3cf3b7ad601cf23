#pragma once

#include "core/base/errors.h"

#include <chrono>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace runsleuth {

/// Called once, at the start of the program.
void prepareSignals();

struct ProcessOptions {
    std::string_view input; ///< Its standard input, of any length. It need not read it.
    std::optional<std::chrono::milliseconds> timeLimit;
    bool endsWithItsChildren = false; ///< As a shell's pipeline needs. It then has no terminal.
};

struct ProcessResult {
    int exitStatus = 0;
    std::string errors; ///< What it wrote to standard error.
    bool timedOut = false;
};

/// Runs a program from the PATH with no shell, and passes its output on as it comes. The program is ended when the
/// task is cancelled or its time is up, by force if need be. Throws Error where it cannot be started.
ProcessResult runProcess(const std::vector<std::string>& arguments, const Task& task,
                         const std::function<void(std::string_view)>& onOutput, const ProcessOptions& options = {});

/// The file that running this name would start, given a list of folders such as PATH.
std::optional<std::filesystem::path> findProgram(const std::string& name, std::string_view searchPath);

} // namespace runsleuth
