#pragma once

#include "core/series/scope.h"

namespace runsleuth {

/// About as many lines as an output buffer holds, which a dying process writes after its traceback.
inline constexpr std::int64_t bufferedLines = 200;

/// What an attempt's lines and trackers say of its end, apart from tracebacks.
struct Endings {
    std::optional<Evidence> completion;
    std::optional<Evidence> failure;
    std::optional<Sighting> imposed;                 ///< The scheduler's word that it ended a job that was running.
    std::map<const Part*, std::int64_t> completedAt; ///< The last line of each part that says so.
    std::vector<Sighting> finalWords;                ///< After these a job is lost, even if it logs a few more steps.
    std::vector<Sighting> reports;        ///< Of a job that has ended, which LSF puts above that job's output.
    std::int64_t lastTrainedAt = unknown; ///< The latest dated time at which any part advanced.
    bool anythingTrained = false;

    [[nodiscard]] bool completedAfter(const Part& part, std::int64_t line) const;
    /// Whether training went on after a line.
    [[nodiscard]] bool survived(const Sighting& sighting) const;
};

/// `planReached` is the evidence, if any, that training went as far as the settings ask.
Endings endingsOf(const Scope& scope, std::optional<Evidence> planReached = {});

/// Whether the figures after a line are only a closing summary. Training repeats its lines, and a summary does not.
bool onlySummaryFollows(const Part& part, std::int64_t line, std::int64_t progressBefore);
bool isInTraceback(const Sighting& sighting);

} // namespace runsleuth
