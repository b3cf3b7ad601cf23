#pragma once

#include "core/ingest/console/lexed_line.h"
#include "core/ingest/console/metric_lexer.h"
#include "core/ingest/console/skeleton.h"

namespace runsleuth {

/// What holds for every line of a file.
struct FileTraits {
    bool numbersAreRanks = true; ///< A leading `3: ` is srun's label.
    DateOrder dateOrder = DateOrder::MonthFirst;
    std::optional<int> rank; ///< Of the lines that state none.
};

/// Reads one line with no regard to any other, so lines may be lexed in any order, by a lexer per thread. Its members
/// only spare it work: the same line always gives the same result.
class LineLexer {
public:
    explicit LineLexer(const CueFinder& finder) : m_finder(finder) {}

    /// Fills in a new `line` where it lies, since copying one would take a tenth of the time.
    void lex(std::string_view raw, std::int64_t number, const FileTraits& file, Arena& arena, LexedLine& line);
    /// The metrics of a line that may be a row under a header, which only the reducer can know.
    const MetricLine* lexUnderColumns(const LexedLine& line, std::span<const std::string> columns, Arena& arena);

private:
    /// What all bodies with one skeleton have in common.
    struct Wording {
        Cues cues;
        std::uint64_t shape = 0;
        std::vector<const ConsoleStyle*> styles;
    };

    const Wording& wordingOf(std::string_view body);

    const CueFinder& m_finder;
    MetricLexer m_metrics;
    Skeleton m_skeleton;
    SkeletonCache<Wording> m_wordings;
    std::string m_stripped;
};

} // namespace runsleuth
