#pragma once

#include "core/ingest/console/pairs.h"
#include "core/ingest/console/skeleton.h"

#include <optional>

namespace runsleuth {

/// A number in a line, with the words that stand before it.
struct Pair {
    std::string_view name; ///< Empty for a bare fraction such as `[3/10]`.
    std::string_view unit;
    double value = 0;
    std::optional<std::int64_t> total; ///< Of `3/10`.
    bool joined = false;               ///< By `=` or `:`, rather than by a space.
    bool alone = false;                ///< The name is all that stands between the last delimiter and the number.
};

struct ScannedLine {
    std::vector<Pair> pairs;
    int looseWords = 0; ///< Words that name no number: a measure of prose. Complete only where there are pairs.
    /// A hash that lines share where their pairs have the same names, units and roles. 0 where a name has a digit,
    /// which the skeleton does not show.
    std::uint64_t names = 0;
};

/// Finds out once for each skeleton where its pairs stand, and for each line reads only the numbers.
class PairReader {
public:
    /// `mayHoldNonFinite` has to be true for any text with `nan` or `inf` in it, in either case.
    void read(std::string_view text, const Skeleton& skeleton, bool mayHoldNonFinite, ScannedLine& out);

private:
    SkeletonCache<PairLayout> m_layouts;
};

} // namespace runsleuth
