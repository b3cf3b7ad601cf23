#pragma once

#include "core/verdict/outcome.h"
#include "core/verdict/ranks/rank_clock.h"

/// The steps that fill in a report's tracks.
namespace runsleuth {

/// One attempt, and what the stages of diagnosis made of its ranks.
struct RankSources {
    const Run& run;
    const Scope& scope;
    const Roster& roster;
    const Incidents& incidents;
    const Complaints& complaints;
    const Hang& hang;
    const RankClock& clock;
};

/// Steps, gaps, step times and stragglers. It reads the series' points.
void addProgress(const RankSources& sources, RankReport& report, const Task& task);
/// Where each rank's records begin and end, and its last line.
void addExtents(const RankSources& sources, RankReport& report);
/// Warnings, errors and exits.
void addEvents(const RankSources& sources, RankReport& report);
void addStates(const RankSources& sources, RankReport& report);

/// Null for no rank, and for one that the report does not have.
inline RankTrack* trackOf(RankReport& report, std::optional<int> rank) {
    return rank && *rank >= 0 && *rank < std::ssize(report.tracks) ? &report.tracks[*rank] : nullptr;
}

/// Widens a track to hold a position.
inline void extend(RankTrack& track, const Position& at) {
    for (const auto field : {&Position::step, &Position::time, &Position::line}) {
        const std::int64_t none = Position().*field;
        if (at.*field == none)
            continue;
        track.first.*field = track.first.*field == none ? at.*field : std::min(track.first.*field, at.*field);
        track.last.*field = std::max(track.last.*field, at.*field);
    }
}

} // namespace runsleuth
