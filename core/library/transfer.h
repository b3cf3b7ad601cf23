#pragma once

#include "core/library/keeper.h"
#include "core/library/library_file.h"

/// What the parts of Library share about library files.
namespace runsleuth {

/// Judges the runs that were annotated in format 1, which ties each note and mark to its launch and failure.
void settleAnnotations(Keeper& keeper, const Task& task);
/// The notice that goes with an answer which the library could not keep.
std::string withoutLibrary(const LibraryError& trouble);

} // namespace runsleuth
