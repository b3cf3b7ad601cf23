#pragma once

#include "core/report/documents.h"
#include "core/report/page.h"
#include "core/series/holders.h"

/// What the terminal, the report, the JSON and the window say of memory snapshots.
namespace runsleuth {

/// `+1.50 GiB`, `-512 bytes`
std::string signedBytes(std::int64_t bytes);
/// A heading, and then a row for each.
std::vector<std::vector<std::string>> rowsOf(const std::vector<HolderChange>& changes, const std::string& before,
                                             const std::string& after);
/// Why a holder may have no frame; empty where it has one.
std::string_view explanationOf(const CallSite& site);

/// Empty for a run without a snapshot.
Section snapshotSection(const Run& run, bool brief);
/// Empty unless both runs have one.
Section snapshotChangesSection(const Comparison& comparison, bool brief);

Document snapshotDocument(const Run& run);
Document snapshotChangesDocument(const Comparison& comparison);

} // namespace runsleuth
