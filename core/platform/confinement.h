#pragma once

#include <filesystem>
#include <vector>

/// Keeping a process that works for someone else to some folders. FileStream and LocalTree, through which all of a
/// run is read, obey it, so it holds for links and for the paths that a run's files name.
namespace runsleuth {

/// For the rest of the process. The folders must be given by their real paths.
void confineReadingTo(const std::vector<std::filesystem::path>& folders);
/// For a folder that the process made itself. Without confinement it does nothing.
void allowReadingOf(const std::filesystem::path& folder);
/// Throws Error where the path, with its links followed, is outside all of those.
void requireWithinConfinement(const std::filesystem::path& path);

/// Whether it is the folder or below it, by the names alone.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

} // namespace runsleuth
