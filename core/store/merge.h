#pragma once

#include "core/store/store.h"

namespace runsleuth {

/// The run of a library that is the same as another library's: by its uuid, or else by its place.
std::optional<RunEntry> counterpartOf(const RunEntry& theirs, const Store& target);

/// Adds to the target what it lacks of a run: launches, lines, notes, marks and tags. It takes nothing away, so the
/// order of merges does not matter. Gives the run's id there. `withSource` is for the lines of the user's source.
std::int64_t mergeRun(const Store& source, const RunEntry& theirs, Store& target, const Task& task,
                      bool withSource = true);

} // namespace runsleuth
