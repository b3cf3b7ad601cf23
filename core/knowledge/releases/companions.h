#pragma once

#include "core/model/advice.h"

#include <string>
#include <vector>

namespace runsleuth {

/// Versions that two packages must have together, which their declared requirements do not always say:
/// one is compiled against the other. They are in `resources/releases/companions.json`.
struct Companions {
    struct Pair {
        std::string ofPackage; ///< A range.
        std::string ofBase;
    };

    std::string package;
    std::string base;
    bool baseGivesWay = false; ///< Then the advice is to change the base, as NumPy, and not the package.
    std::vector<Pair> pairs;
    Source source;
};

const std::vector<Companions>& allCompanions();

} // namespace runsleuth
