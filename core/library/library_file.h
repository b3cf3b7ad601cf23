#pragma once

#include <filesystem>

namespace runsleuth {

/// Whether it is a library or an export of one, as opposed to a run's file.
bool isLibraryFile(const std::filesystem::path& path);

} // namespace runsleuth
