#pragma once

#include "core/model/run.h"

namespace runsleuth {

/// Adds the call sites that held most to each diagnosis of a lack of GPU memory.
void addSnapshotEvidence(Conclusions& conclusions);

} // namespace runsleuth
