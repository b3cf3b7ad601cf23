#pragma once

#include <filesystem>
#include <vector>

/// Keeping a process that works for someone else to some folders. FileStream and LocalTree obey it, so it holds for
/// links and for the paths that a run's files name. What reads in any other way must ask.
namespace runsleuth {

/// For the rest of the process. The folders must be given by their real paths.
void confineReadingTo(const std::vector<std::filesystem::path>& folders);
/// For a folder that the process made itself. Without confinement it does nothing.
void allowReadingOf(const std::filesystem::path& folder);
/// False where the path, with its links followed, is outside all of those.
bool isWithinConfinement(const std::filesystem::path& path);
/// Throws Error where it is not.
void requireWithinConfinement(const std::filesystem::path& path);

/// Whether it is the folder or below it, by the names alone.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

} // namespace runsleuth
