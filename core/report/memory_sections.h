#pragma once

#include "core/model/run.h"
#include "core/report/page.h"

/// What the terminal, the reports and the window say of memory.
namespace runsleuth {

/// The error or the pattern, and then the peak, the start-up, the devices and the host. Empty where nothing is known.
std::vector<std::string> memorySentences(const MemoryUse& memory);
/// Those sentences, with what the device held when it ran out. Where `brief`, only for a run that it concerns.
Section memorySection(const Run& run, bool brief);
/// Where it went: the estimate with its inputs, or why there is none.
Section budgetSection(const Run& run, bool brief);
/// The first diagnosis's fixes that free memory, by their numbers, against the shortfall.
Section planSection(const Run& run);

/// `about 4.2 GiB`
std::string amountOf(const Saving& saving);
/// `likely`, `perhaps` or `no`; empty where either side is unknown.
std::string sufficesFor(const Saving& saving, const OomPlan& plan);
/// One line for under a fix; empty for one that has no saving.
std::string savingInWords(const Fix& fix, const MemoryUse& memory);

} // namespace runsleuth
