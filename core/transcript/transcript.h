#pragma once

#include "core/model/run.h"
#include "core/transcript/query.h"
#include "core/transcript/row_store.h"

namespace runsleuth {

/// A run's logs as one: merged by time where their clocks allow it, and otherwise one after another under headings.
/// Each file's lines keep their order. It holds the order of its rows, and none of their text.
class Transcript {
public:
    /// Reads every line that the query covers.
    Transcript(RunPtr run, const LogQuery& query, const Task& task);
    /// One file as it is, which takes no reading.
    Transcript(RunPtr run, const FileFacts& file);

    [[nodiscard]] const RunPtr& run() const { return m_run; }
    [[nodiscard]] std::int64_t size() const;
    /// As far as they exist.
    [[nodiscard]] std::vector<LogRow> rows(std::int64_t first, std::int64_t count) const;
    /// The row of that line, or else of one near it in its file.
    [[nodiscard]] std::optional<std::int64_t> rowNear(const LogPlace& place) const;
    /// Nothing for a row that is no line.
    [[nodiscard]] std::optional<LogPlace> placeAt(std::int64_t row) const;
    /// Nothing where the line is left out, or folded into another.
    [[nodiscard]] std::optional<std::int64_t> rowOf(const LogPlace& place) const;

    [[nodiscard]] const RowSet& matches() const { return m_matches; }
    [[nodiscard]] std::int64_t matchingLines() const { return m_matchingLines; }
    /// The starts of tracebacks, and the evidence.
    [[nodiscard]] const RowSet& marks() const { return m_marks; }
    /// Of all the run's logs, whatever the query; none for a file as it is.
    [[nodiscard]] const std::set<int>& ranks() const { return m_ranks; }
    /// One for each section. Those that have nothing to say are empty.
    [[nodiscard]] const std::vector<std::string>& headings() const { return m_headings; }

    /// What a gap or a heading says, or for a line what was folded into it: `×8, ranks 0-7`.
    [[nodiscard]] std::string noteOn(const LogRow& row) const;

private:
    class Merging;

    RunPtr m_run;
    std::optional<std::size_t> m_wholeFile;
    RowStore m_rows;
    RowSet m_matches;
    RowSet m_marks;
    std::set<int> m_ranks;
    std::int64_t m_matchingLines = 0;
    std::vector<std::string> m_headings;
    std::vector<std::string> m_foldedRanks{""};
};

/// The run's files that have lines.
std::vector<std::size_t> logsOf(const Records& run);
/// The text of each row that is a line, and the note of any other.
std::vector<LogLine> readRows(const Transcript& transcript, const std::vector<LogRow>& rows, const Task& task);

} // namespace runsleuth
