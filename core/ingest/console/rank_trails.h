#pragma once

#include "core/ingest/console/prefix.h"

namespace runsleuth {

/// Adds the rank to the facts where it is new.
RankTrail& trailFor(const ConsoleLine& line, int rank, FileFacts& facts);

/// For a line that has a rank. Nearly every line of a large log comes here.
inline void extendTrail(const ConsoleLine& line, int rank, FileFacts& facts) {
    // Where every rank logs, each is at its own index.
    const bool isAtItsIndex = rank < std::ssize(facts.trails) && facts.trails[rank].rank == rank;
    RankTrail& trail = isAtItsIndex ? facts.trails[rank] : trailFor(line, rank, facts);
    if (!line.body.empty())
        trail.last.line = line.number;
    if (line.time == unknown)
        return;
    if (trail.last.time == unknown)
        trail.first.time = line.time;
    trail.last.time = line.time;
}

} // namespace runsleuth
