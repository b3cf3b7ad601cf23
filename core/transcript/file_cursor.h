#pragma once

#include "core/transcript/job_ranks.h"
#include "core/transcript/query.h"
#include "core/transcript/sections.h"

namespace runsleuth {

/// All that merging needs to know of a line, so that its text need not be held.
struct LineKey {
    std::int64_t number = 0;
    std::int64_t time = unknown; ///< On its section's clock. `unknown` for a line that stays with the one above.
    std::uint64_t wording = 0;   ///< Equal for lines that repeat each other; 0 for one that is never folded.
    std::optional<int> rank;
    bool isSevereEnough = true;
    bool matches = false;
    bool isMarked = false;
};

/// Goes through one file's stored lines, holding the keys of only so many at a time.
class FileCursor {
public:
    FileCursor(const Run& run, const ClockedFile& clocked, const LogQuery& query, JobRanks& ranks,
               std::size_t keysAtOnce);

    /// Null at the end.
    const LineKey* current();
    void advance() { ++m_at; }
    [[nodiscard]] const ClockedFile& clocked() const { return m_clocked; }

private:
    void readOn();
    void addKey(std::string_view raw);
    [[nodiscard]] std::int64_t timeOf(std::string_view text, std::int64_t stated, bool zoned);
    /// The earliest that covers the line; null for none.
    const Traceback* tracebackAt(std::int64_t number);

    const Pages& m_pages;
    const FileFacts& m_file;
    ClockedFile m_clocked;
    const LogQuery& m_query;
    JobRanks& m_ranks;
    std::size_t m_keysAtOnce;
    std::optional<int> m_rankOfFile;
    std::set<std::int64_t> m_marked;
    std::vector<const Traceback*> m_tracebacks; ///< Those still to come, the next one last.

    std::size_t m_block = 0;
    std::size_t m_offset = 0;
    std::string m_unfinished; ///< The start of a line that goes on in the next block.
    std::int64_t m_lines = 0;
    std::int64_t m_time;
    bool m_numbersAreRanks = true;
    DateOrder m_dateOrder = DateOrder::MonthFirst;
    std::string m_scratch;

    std::vector<LineKey> m_keys;
    std::size_t m_at = 0;
};

} // namespace runsleuth
