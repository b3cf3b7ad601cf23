#pragma once

#include "core/model/run.h"

/// Which of a run's logs can be merged by time.
namespace runsleuth {

struct ClockedFile {
    std::size_t file = 0;   ///< In the run.
    std::int64_t shift = 0; ///< What to add to its times to be on its section's clock.
    /// When it began and ended on its own clock, with whatever its lines leave out of the date filled in. `unknown`
    /// for a file whose lines have no times.
    std::int64_t firstTime = unknown;
    std::int64_t lastTime = unknown;
};

/// Files whose times can be compared with each other, and with those of no other section.
struct LogSection {
    std::vector<ClockedFile> files;
    std::string heading; ///< Says why it stands apart. Empty where there is nothing to say.
};

/// In the order to show them.
std::vector<LogSection> sectionsOf(const Records& run, const std::vector<std::size_t>& files);

/// A time that lacks its year or its whole date, with those that put it nearest to `near`.
std::int64_t completedTime(std::int64_t time, std::int64_t near);
bool isOnlyTimeOfDay(std::int64_t time);

} // namespace runsleuth
