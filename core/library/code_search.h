#pragma once

#include "core/ingest/project/find_code.h"
#include "core/store/recording.h"

namespace runsleuth {

/// Where the code of a recording may be read. It points into `files`. The run's own path counts only if `isOnDisk`,
/// since a library from someone else may name any.
CodeSearch codeSearchFor(const RunEntry& entry, const StoredFiles& files, bool isOnDisk,
                         const std::vector<std::filesystem::path>& given);

} // namespace runsleuth
