#pragma once

#include "core/series/trace_index.h"
#include "widgets/models/tree_model.h"

namespace runsleuth {

/// What was alive at one moment of a memory snapshot, by call site. Each unfolds into its heaviest stack.
class AllocationModel final : public TreeModel {
public:
    AllocationModel() : TreeModel({"Size", "Blocks", "Allocated at"}) {}
    void setSites(const MemoryTrace& trace, const std::vector<TraceIndex::SiteUse>& sites);
};

} // namespace runsleuth
