#include "core/transcript/job_ranks.h"

#include "core/base/search.h"

namespace runsleuth {

JobRanks::JobRanks(const Records& run)
    : m_run(run), m_scope(wholeFiles(run.files)), m_roster(m_scope), m_known(run.files.size()) {}

std::optional<int> JobRanks::rankOf(std::size_t file, std::optional<int> printed, std::string_view prefix) {
    if (!printed)
        return std::nullopt;
    const auto [known, added] = m_known[file].try_emplace({*printed, contains(prefix, "[rank")});
    if (added) {
        const NotedLine line{.text = std::string(prefix), .bodyStart = prefix.size(), .rank = printed};
        const Part* part = m_scope.partOf(m_run.files[file]);
        known->second = part == nullptr ? printed : m_roster.rankOf({.part = part, .line = &line});
    }
    return known->second;
}

std::set<int> JobRanks::ranksIn(std::size_t file) {
    std::set<int> ranks;
    for (const int printed : m_run.files[file].ranks)
        for (const std::string& prefix : {std::string(), "[rank" + std::to_string(printed) + "]"})
            if (const std::optional<int> rank = rankOf(file, printed, prefix))
                ranks.insert(*rank);
    return ranks;
}

} // namespace runsleuth
