#pragma once

#include "core/verdict/advice/offer.h"

namespace runsleuth {

/// Adds what the release index shows, under any cause: the change that the error comes from, packages that do not go
/// together, and the versions of the code's own day. Exact advice takes the place of general words on versions.
void addFromReleases(std::vector<Offer>& offers, const Brief& brief);

/// Whether one of its fixes is to change a package.
bool pointsToVersions(const Diagnosis& diagnosis);
/// Adds to a failed run's first diagnosis the command that restores the known packages which differ, if any do.
void addVersionsThatWorked(Run& failed, const Run& worked, const ReleaseIndex& index);

} // namespace runsleuth
