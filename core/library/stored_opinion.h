#pragma once

#include "core/model/opinion.h"

/// An opinion as the library keeps it. Fields may be added, and none renamed.
namespace runsleuth {

std::string storedFormOf(const Opinion& opinion);
/// Nothing where it is damaged, since the run is of use without it.
std::optional<Opinion> opinionFromStored(std::string_view stored);

} // namespace runsleuth
