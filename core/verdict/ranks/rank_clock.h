#pragma once

#include "core/series/scope.h"

namespace runsleuth {

/// Puts the times of all of an attempt's files on the clock of its longest log. One log may have lines with no year,
/// as PyTorch's are, among lines with one; and dumps count from 1970, while logs are in local time.
class RankClock {
public:
    explicit RankClock(const Scope& scope);

    [[nodiscard]] std::int64_t place(const FileFacts& file, std::int64_t time) const;
    [[nodiscard]] Position place(const FileFacts& file, Position at) const;

private:
    [[nodiscard]] std::int64_t withDate(std::int64_t time) const;

    std::int64_t m_anchor = unknown; ///< The fullest time that any file has.
    std::map<const FileFacts*, std::int64_t> m_shifts;
};

} // namespace runsleuth
