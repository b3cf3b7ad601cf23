#pragma once

#include "core/model/memory_trace.h"
#include "core/model/paging.h"

/// A memory trace as blobs of the library. The layout is part of the library's format.
namespace runsleuth {

std::vector<BlobId> storeTrace(const MemoryTrace& trace, const std::function<BlobId(std::string)>& put);
/// Throws Error where it is damaged. Every index in the result is in range.
MemoryTrace loadTrace(const std::vector<BlobId>& blobs, const Pages& pages, const Task& task);

} // namespace runsleuth
