#include "core/platform/heap.h"

#include <malloc.h>

namespace runsleuth {

void keepFreedBlocks() {
    constexpr int largestBlock = 4 << 20;
    constexpr int mostKept = 24 << 20;
    // NOLINTBEGIN(concurrency-mt-unsafe): called before any thread starts.
    ::mallopt(M_MMAP_THRESHOLD, largestBlock);
    ::mallopt(M_TRIM_THRESHOLD, mostKept);
    // NOLINTEND(concurrency-mt-unsafe)
}

} // namespace runsleuth
