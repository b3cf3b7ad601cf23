#pragma once

#include "core/platform/supervision.h"

#include <filesystem>
#include <optional>

/// Which Python a job uses and what is installed for it. Nothing of the project or of any package is imported.
namespace runsleuth {

struct Interpreter {
    std::filesystem::path file;
    std::string modulePath; ///< Its PYTHONPATH.
    bool operator==(const Interpreter&) const = default;
};

struct Installation {
    std::string version;
    std::map<std::string, std::string> packages;
};

/// Where the command is Python, or a script that names it as torchrun does.
std::optional<Interpreter> interpreterOf(const std::vector<std::string>& command, const Variables& variables);
/// The one that the youngest of these processes runs, for a job that a shell script or `conda run` starts.
std::optional<Interpreter> interpreterAmong(const std::vector<int>& processes);

/// Starts it once, isolated, to ask for its folders. Nothing where it does not answer.
std::optional<Installation> installationOf(const Interpreter& interpreter);
/// A quick look, which starts nothing. Empty where it is not in the usual place.
std::string torchVersionBeside(const Interpreter& interpreter);

} // namespace runsleuth
