#pragma once

namespace runsleuth {

/// Has the allocator keep freed blocks of a few megabytes. An import passes hundreds of them from thread to thread, and
/// the kernel would clear each one anew.
void keepFreedBlocks();

} // namespace runsleuth
