#pragma once

#include "core/ingest/formats/reader.h"

namespace runsleuth {

/// Reads what `torch.cuda.memory._dump_snapshot` wrote: for each device, memory over the trace and every allocation.
std::unique_ptr<Reader> openMemorySnapshot(const ReadContext& context);

} // namespace runsleuth
