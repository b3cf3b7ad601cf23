#pragma once

#include "core/model/activity.h"
#include "core/model/run.h"

namespace runsleuth {

/// Something that befell a run while it was being watched.
struct WatchEvent {
    enum class Kind : std::uint8_t { Failed, Stalled, Resumed, Diverged, Memory, TimeLimit, Completed };

    Kind kind = Kind::Failed;
    std::int64_t time = unknown;
    RunEntry run;
    Activity activity;
    std::string verdict;
};

inline std::string nameOf(WatchEvent::Kind kind) {
    constexpr std::array names{"failed", "stalled", "resumed", "diverged", "memory", "time-limit", "completed"};
    return names.at(static_cast<std::size_t>(kind));
}

} // namespace runsleuth
