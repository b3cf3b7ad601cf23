#include "core/verdict/snapshot_evidence.h"

#include "core/base/phrases.h"
#include "core/base/strings.h"
#include "core/series/holders.h"

#include <fmt/core.h>

#include <ranges>

namespace runsleuth {

namespace {

constexpr std::size_t mostHoldersAsEvidence = 3;

Evidence evidenceOf(const SnapshotSummary& snapshot) {
    std::vector<std::string> holders;
    for (const Holder& holder : snapshot.holders | std::views::take(mostHoldersAsEvidence))
        holders.push_back(readableBytes(static_cast<double>(holder.bytes)) + ": " + describe(holder.site));
    // Only a refused request shows that the snapshot covers the failure, and not some earlier step.
    return {.file = snapshot.file,
            .text = join(holders, "\n"),
            .why = fmt::format("What held most of the {} at this snapshot's peak{}.",
                               readableBytes(static_cast<double>(snapshot.peakBytes)),
                               snapshot.refused ? "" : ", which need not be the moment of the failure")};
}

} // namespace

void addSnapshotEvidence(Conclusions& conclusions) {
    if (!conclusions.snapshot || conclusions.snapshot->holders.empty())
        return;
    for (Diagnosis& diagnosis : conclusions.diagnoses)
        if (diagnosis.cause == "gpu-oom")
            diagnosis.evidence.push_back(evidenceOf(*conclusions.snapshot));
}

} // namespace runsleuth
