#pragma once

#include "core/platform/descriptor.h"

#include <vector>

namespace runsleuth::supervision {

/// Stands between the job and one place that its output goes to: a terminal for a terminal, and else a pipe.
struct Channel {
    std::vector<int> streams; ///< Standard output, standard error, or both where they go to one place.
    Descriptor jobsEnd;
    Descriptor relaysEnd;
    bool isTerminal = false;

    /// Gives the job's terminal the size of the real one. False where it had that.
    bool copySize() const; // NOLINT(*-nodiscard)
};

/// One for each place that this program's output goes to. It must be called before anything else is opened, since it
/// keeps the numbers of standard streams that are closed from being given out. Throws Error.
std::vector<Channel> openChannels();

} // namespace runsleuth::supervision
