#pragma once

#include "core/ingest/project/places.h"
#include "core/model/code.h"

namespace runsleuth {

/// What the files at the top of a place ask for, with one pin for each package.
std::vector<Pin> pinsIn(const CodePlace& place);

} // namespace runsleuth
