#pragma once

#include "core/verdict/advice/offer.h"

/// What the user's own project has to say about a failure.
namespace runsleuth {

/// The setting that the failing line has its value from, where the error's numbers or the line itself point to one.
std::optional<Offer> settingOnFailingLine(const Brief& brief);
/// Installing what the project pins, where a package that the failure involves is not that, or may not be.
std::optional<Offer> pinsToInstall(const Brief& brief);

} // namespace runsleuth
