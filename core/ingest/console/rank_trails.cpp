#include "core/ingest/console/rank_trails.h"

#include <algorithm>

namespace runsleuth {

RankTrail& trailFor(const ConsoleLine& line, int rank, FileFacts& facts) {
    const auto place = std::ranges::lower_bound(facts.trails, rank, {}, &RankTrail::rank);
    if (place != facts.trails.end() && place->rank == rank)
        return *place;
    facts.ranks.insert(std::ranges::lower_bound(facts.ranks, rank), rank);
    return *facts.trails.insert(place,
                                {.rank = rank, .label = std::string(line.label), .first = {.line = line.number}});
}

} // namespace runsleuth
