#pragma once

#include "core/model/series.h"

namespace runsleuth {

/// The format of the file in which `runsleuth record` describes a launch.
inline constexpr std::string_view recordFormatName = "runsleuth-record";

/// What a launch's files say of its rhythm and its prospects. Nothing here depends on the present time, so it can be
/// stored: `activityOf` adds the clock.
struct Pulse {
    /// What its last lines say that it is doing.
    enum class Phase : std::uint8_t { Training, Starting, Pausing };

    std::int64_t lastWrite = unknown;  ///< By the job itself.
    std::int64_t lastSample = unknown; ///< By a monitor beside it, which goes on while the job hangs.
    bool isRecorded = false;           ///< That monitor is `runsleuth record`, which lasts as long as the job.
    Phase phase = Phase::Training;
    std::optional<double> usualGapSeconds; ///< From one logged step to the next.
    double longestPauseSeconds = 0;        ///< That it came back from, as for evaluation or saving.

    Abscissa counts = Abscissa::Step; ///< Whether the steps below are steps or epochs.
    std::optional<std::int64_t> step;
    std::optional<std::int64_t> stepsLeft;
    std::optional<double> secondsPerStep; ///< With its pauses.

    /// Until a leak fills the device: in steps, or in seconds where memory was sampled by the clock.
    std::optional<std::int64_t> stepsToFull;
    std::optional<double> secondsToFull;
    std::int64_t timeLimit = unknown; ///< When the scheduler will end it.
};

} // namespace runsleuth
