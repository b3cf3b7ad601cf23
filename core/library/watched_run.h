#pragma once

#include "core/model/watch_event.h"

#include <set>

namespace runsleuth {

/// One run under watch: what its writes have shown of its rhythm, and what has been told of it.
class WatchedRun {
public:
    /// An ending or a silence that began before `newsSince` is history, and is not told.
    WatchedRun(const RunEntry& entry, std::int64_t now, std::int64_t newsSince, std::optional<double> stallAfter);

    /// Takes in how the run stands now, and gives what is to be told of that.
    std::vector<WatchEvent> see(const RunEntry& entry, std::int64_t now);

    /// As it was last seen, with what watching it adds to its pulse.
    [[nodiscard]] const RunEntry& entry() const { return m_entry; }
    [[nodiscard]] Activity::State state() const { return m_state; }
    /// It has ended or is gone, and all is told.
    [[nodiscard]] bool isOver() const;

private:
    struct Milestone {
        std::int64_t step = 0;
        std::int64_t time = 0;
    };

    void noteWrite(const Pulse& pulse, std::int64_t now);
    void noteRelaunch(Status status);
    [[nodiscard]] Pulse withWhatWasSeen(Pulse pulse) const;
    [[nodiscard]] bool hasSettled(std::int64_t now) const;
    void tellEnding(const WatchEvent& draft, std::vector<WatchEvent>& events);
    void tellCourse(const WatchEvent& draft, std::vector<WatchEvent>& events);

    std::optional<double> m_stallAfter;
    RunEntry m_entry;
    Activity::State m_state = Activity::State::Unknown;
    std::int64_t m_lookedAt;
    std::int64_t m_statedWrite;       ///< By the clock of the machine that has the files.
    std::int64_t m_lastWrite;         ///< By ours.
    std::int64_t m_endedAt = unknown; ///< When an ending that is not yet told was first seen.
    bool m_wasQuiet = false;          ///< A look has found nothing new since the last write.
    double m_longestPauseSeconds = 0;
    std::optional<Milestone> m_firstStep;
    std::optional<Milestone> m_lastStep;
    std::set<WatchEvent::Kind> m_told; ///< What was told and still holds.
};

} // namespace runsleuth
