#pragma once

#include "core/verdict/advice/offer.h"

namespace runsleuth {

/// The packages that a failure is between. The one that `uses` relies on the one that `offers`.
struct Parties {
    std::optional<PackageVersion> uses; ///< Absent where that is the user's own code, or is not shown.
    std::optional<PackageVersion> offers;
};

Parties partiesTo(const Brief& brief, const Incident& incident);

/// The library of models whose version the run records.
std::optional<PackageVersion> modelLibrary(const Environment& environment, const std::string& except);

} // namespace runsleuth
