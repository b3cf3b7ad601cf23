#include "app/cli/terminal.h"
#include "core/base/strings.h"
#include "core/model/palette.h"
#include "core/platform/folders.h"
#include "core/platform/terminal.h"
#include "core/transcript/transcript.h"

#include <fmt/core.h>

#include <iostream>

namespace runsleuth {

namespace {

/// A batch unpacks a block of each file in it, so it has to grow with their number.
constexpr std::int64_t rowsForEachFile = 256;
constexpr std::int64_t fewestRowsAtOnce = 4096;
constexpr std::int64_t mostRowsAtOnce = 131'072;
constexpr std::size_t longestListOfFiles = 600;

class LogPrinter {
public:
    LogPrinter(const Transcript& transcript, bool hasNotes)
        : m_transcript(transcript), m_hasNotes(hasNotes),
          m_hasColour(isTerminal(StandardStream::Output) && environmentVariable("NO_COLOR").empty()),
          m_rowsAtOnce(
              std::clamp(rowsForEachFile * std::ssize(logsOf(*transcript.run())), fewestRowsAtOnce, mostRowsAtOnce)) {}

    /// In rising order. Rows that were given before are not printed again.
    void add(std::int64_t first, std::int64_t end) {
        first = std::max(first, m_next);
        if (first > m_next && m_next > 0)
            m_breaks.insert(m_rows.size());
        end = std::min(end, m_transcript.size());
        for (; first < end && std::cout; first += m_rowsAtOnce) {
            for (const LogRow& row : m_transcript.rows(first, std::min(m_rowsAtOnce, end - first)))
                m_rows.push_back(row);
            if (std::ssize(m_rows) >= m_rowsAtOnce)
                flush();
        }
        m_next = std::max(m_next, end);
    }

    void flush() {
        const std::vector<LogLine> lines = readRows(m_transcript, m_rows, Task());
        std::string text;
        for (std::size_t i = 0; i < lines.size(); ++i) {
            if (m_hasNotes && m_breaks.contains(i))
                text += faint("--") + '\n';
            if (m_rows[i].kind == LogRow::Kind::Line)
                text += lineOf(m_rows[i], lines[i]);
            else if (m_hasNotes)
                text += faint("-- " + printable(lines[i].text) + " --") + '\n';
        }
        print(text);
        m_rows.clear();
        m_breaks.clear();
    }

private:
    [[nodiscard]] std::string styled(const std::string& text, std::string_view style) const {
        return m_hasColour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
    }
    [[nodiscard]] std::string faint(const std::string& text) const { return styled(text, "2"); }

    [[nodiscard]] std::string lineOf(const LogRow& row, const LogLine& line) const {
        std::string place = fmt::format("{}:{}:", printable(m_transcript.run()->files[row.file].path), row.number);
        if (m_hasColour && row.rank) {
            const std::uint32_t colour = rankColour(*row.rank);
            place = styled(place, fmt::format("38;2;{};{};{}", colour >> 16U, (colour >> 8U) & 0xFFU, colour & 0xFFU));
        } else {
            place = faint(place);
        }
        std::string text = printable(line.text);
        if (line.severity != Severity::Plain)
            text = styled(text, line.severity == Severity::Error ? "31" : "33");
        return place + text + (row.copies > 1 ? faint("  [" + m_transcript.noteOn(row) + "]") : "") + '\n';
    }

    const Transcript& m_transcript;
    bool m_hasNotes;
    bool m_hasColour;
    std::int64_t m_rowsAtOnce;
    std::int64_t m_next = 0;
    std::vector<LogRow> m_rows;
    std::set<std::size_t> m_breaks; ///< The rows that others were left out before.
};

void requireLines(const Run& run, const std::string& path, const LogQuery& query) {
    std::vector<std::string> names;
    for (const std::size_t index : logsOf(run))
        names.push_back(run.files[index].path);
    if (names.empty())
        throw Error(path + ": it has no console log");
    if (!query.file.empty() && std::ranges::count(names, query.file) == 0)
        throw Error(path + ": no log is named " + query.file + "; it has " +
                    shorten(join(names, ", "), longestListOfFiles));
}

/// For output that has no headings to say it.
void warnOfClocks(const std::vector<std::string>& headings) {
    if (headings.size() > 1)
        warn(fmt::format("the files are not all on one known clock, so they follow each other in {} parts",
                         headings.size()));
    else if (!headings.empty() && !headings.front().empty())
        warn(headings.front());
}

} // namespace

int logCommand(const Arguments& arguments) {
    const LogArguments& asked = arguments.log;
    const bool hasNotes = asked.fold.value_or(isTerminal(StandardStream::Output));
    LogQuery query{.file = asked.file, .rank = asked.rank, .foldsRepeats = hasNotes, .marksGaps = hasNotes};
    if (asked.grep) {
        query.search = Pattern((asked.ignoreCase ? "(?i)" : "") + *asked.grep);
        query.onlyMatches = asked.context == 0;
        if (const std::string error = Pattern(*asked.grep).error(); !error.empty()) {
            warn("--grep: " + error);
            return WrongUsage;
        }
    }
    return withAnyLibrary(arguments, [&](Library& library) {
        const RunPtr run = openOne(library, arguments.paths.front());
        requireLines(*run, arguments.paths.front(), query);
        const Transcript transcript(run, query, terminalTask());
        if (query.rank && transcript.size() == 0 && !transcript.ranks().contains(*query.rank))
            warn(fmt::format("{}: no line is known to be of rank {}", arguments.paths.front(), *query.rank));
        LogPrinter printer(transcript, hasNotes);
        const bool showsAll = !query.search || query.onlyMatches;
        if (!hasNotes || !showsAll)
            warnOfClocks(transcript.headings());
        if (showsAll) {
            printer.add(0, transcript.size());
        } else {
            for (auto row = transcript.matches().from(0); row; row = transcript.matches().from(*row + 1))
                printer.add(*row - asked.context, *row + asked.context + 1);
        }
        printer.flush();
        return Done;
    });
}

} // namespace runsleuth
