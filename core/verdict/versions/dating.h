#pragma once

#include "core/knowledge/releases/release_index.h"
#include "core/model/run.h"
#include "core/series/scope.h"

/// Which version of a library ran, told from the lines that its frames show.
namespace runsleuth {

/// A frame's file among installed packages.
struct InstalledFile {
    const Package* package = nullptr; ///< Null where it is of none that the index has.
    std::string path;                 ///< `torch/nn/functional.py`
    std::string module;               ///< `torch.nn.functional`
};

InstalledFile installedFileOf(const Frame& frame, const ReleaseIndex& index);

/// Ranges by package, for those whose version is not recorded, or is not the one that the frames are of.
std::map<std::string, std::string> inferredVersions(const Scope& scope, const Environment& environment,
                                                    const ReleaseIndex& index);

} // namespace runsleuth
