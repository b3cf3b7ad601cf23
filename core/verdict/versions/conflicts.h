#pragma once

#include "core/knowledge/releases/release_index.h"
#include "core/model/run.h"

/// Installed packages that do not go together.
namespace runsleuth {

struct Conflict {
    std::string package; ///< The one that needs another version of `other`.
    std::string other;
    std::string statement; ///< One sentence.
    std::string toChange;  ///< One of the two.
    std::string range;     ///< To install of that one; empty where no version names the cure.
    std::string remedy;    ///< A sentence, where there is no range or a second way.
    std::optional<Source> source;
    bool isBinary = false; ///< One is compiled against the other, so they fail in ways that name neither.
};

std::vector<Conflict> conflictsIn(const Environment& environment, const ReleaseIndex& index);

} // namespace runsleuth
