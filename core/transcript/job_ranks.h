#pragma once

#include "core/detect/ranks/roster.h"

namespace runsleuth {

/// Turns the numbers before lines, which may count within one node, into ranks of the whole job.
class JobRanks {
public:
    explicit JobRanks(const Records& run);

    /// `prefix` is what stands before the line's own text. Nothing where the rank cannot be told.
    std::optional<int> rankOf(std::size_t file, std::optional<int> printed, std::string_view prefix);
    /// Those that lines of the file may be of.
    std::set<int> ranksIn(std::size_t file);

private:
    const Records& m_run;
    Scope m_scope;
    Roster m_roster;
    /// For each file, by printed number and by whether that is in PyTorch's own `[rank3]`.
    std::vector<std::map<std::pair<int, bool>, std::optional<int>>> m_known;
};

} // namespace runsleuth
