#pragma once

#include "core/report/documents.h"

/// The JSON of docs/memory.md.
namespace runsleuth {

Document memoryDocumentOf(const Run& run);
Document documentOf(const SweepGroup& group);

} // namespace runsleuth
