// Makes a transcript's rows, in one pass over the stored text.
#include "core/base/phrases.h"
#include "core/transcript/repeat_folder.h"
#include "core/transcript/transcript.h"

#include <algorithm>
#include <array>
#include <queue>

namespace runsleuth {

namespace {

/// About 40 MB, shared between the files that are being merged. A file that gets fewer keys than a block has lines
/// unpacks that block more than once.
constexpr std::size_t keysInAll = 1'000'000;
constexpr std::size_t fewestKeysOfAFile = 256;
constexpr std::int64_t linesPerReport = 16'384;
constexpr std::size_t mostSetsOfRanks = 50'000;

/// Tells the pauses that stand out from the log's own pace.
class GapFinder {
public:
    /// The seconds since the time before, where they make a gap.
    std::optional<std::int64_t> gapBefore(std::int64_t time) {
        const double seconds = m_last == unknown ? 0 : secondsBetween(m_last, time);
        // Ranks that share a file are a little out of order. Only a clock that was put back counts.
        if (seconds >= 0 || seconds < -shortestGap)
            m_last = time;
        if (seconds < shortestPause)
            return std::nullopt;
        const bool isGap = seconds >= shortestGap && seconds >= timesTheUsual * usualPause();
        m_pauses.at(m_count++ % m_pauses.size()) = seconds;
        return isGap ? std::optional(std::llround(seconds)) : std::nullopt;
    }

private:
    /// Less is one burst of lines.
    static constexpr double shortestPause = 1;
    static constexpr double shortestGap = 30;
    static constexpr double timesTheUsual = 4;

    [[nodiscard]] double usualPause() const {
        // A few pauses are no pace yet, and the missing ones count as none.
        auto pauses = m_pauses;
        std::ranges::sort(pauses);
        return pauses[pauses.size() / 2];
    }

    std::int64_t m_last = unknown;
    std::array<double, 5> m_pauses{};
    std::size_t m_count = 0;
};

} // namespace

class Transcript::Merging {
public:
    Merging(Transcript& out, const LogQuery& query, const Task& task)
        : m_out(out), m_query(query), m_task(task), m_ranks(*out.m_run),
          m_folder([this](const auto& line) { addRow(line); }) {}

    void run() {
        const Run& run = *m_out.m_run;
        std::vector<std::size_t> files = logsOf(run);
        for (const std::size_t index : files)
            m_out.m_ranks.merge(m_ranks.ranksIn(index));
        std::erase_if(files, [&](std::size_t index) {
            const FileFacts& file = run.files[index];
            return (!m_query.file.empty() && file.path != m_query.file) ||
                   (m_query.rank && !m_ranks.ranksIn(index).contains(*m_query.rank));
        });
        for (const std::size_t index : files)
            m_allLines += run.files[index].text.lineCount();
        for (const LogSection& section : sectionsOf(run, files)) {
            m_out.m_headings.push_back(section.heading);
            m_owesHeading = !section.heading.empty();
            m_gaps = {};
            merge(section);
            m_folder.flush();
        }
    }

private:
    void merge(const LogSection& section) {
        std::deque<FileCursor> cursors;
        using Turn = std::pair<std::int64_t, std::size_t>;
        std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
        for (const ClockedFile& file : section.files) {
            // What comes before a file's first time stays with that.
            turns.emplace(file.firstTime == unknown ? 0 : file.firstTime + file.shift, cursors.size());
            cursors.emplace_back(*m_out.m_run, file, m_query, m_ranks,
                                 std::max(keysInAll / section.files.size(), fewestKeysOfAFile));
        }
        while (!turns.empty()) {
            const auto [time, index] = turns.top();
            turns.pop();
            FileCursor& cursor = cursors[index];
            const LineKey* key = cursor.current();
            for (; key != nullptr && (key->time <= time || turns.empty() || key->time < turns.top().first);
                 key = cursor.current()) {
                take(cursor.clocked().file, *key);
                cursor.advance();
            }
            if (key != nullptr)
                turns.emplace(key->time, index);
        }
    }

    void take(std::size_t file, const LineKey& key) {
        if (++m_linesTaken % linesPerReport == 0)
            m_task.report("Reading the logs", static_cast<double>(m_linesTaken) / static_cast<double>(m_allLines));
        if ((m_query.rank && key.rank != m_query.rank) || !key.isSevereEnough || (m_query.onlyMatches && !key.matches))
            return;
        if (std::exchange(m_owesHeading, false))
            m_out.m_rows.add({.kind = LogRow::Kind::Heading, .file = file, .number = std::ssize(m_out.m_headings) - 1});
        // Between lines that were picked out, time passes because the others are hidden.
        if (m_query.marksGaps && key.time != unknown && m_query.atLeast == Severity::Plain && !m_query.onlyMatches) {
            if (const std::optional<std::int64_t> seconds = m_gaps.gapBefore(key.time)) {
                m_folder.flush();
                m_out.m_rows.add({.kind = LogRow::Kind::Gap, .file = file, .number = *seconds});
            }
        }
        m_folder.add(file, key);
    }

    void addRow(const RepeatFolder::Folded& line) {
        if (line.key.matches) {
            m_out.m_matches.add(m_out.m_rows.size());
            m_out.m_matchingLines += line.copies;
        }
        if (line.key.isMarked)
            m_out.m_marks.add(m_out.m_rows.size());
        m_out.m_rows.add({.file = line.file,
                          .number = line.key.number,
                          .rank = line.key.rank,
                          .copies = line.copies,
                          .foldedRanks = line.ranks.empty() ? 0 : indexOf(line.ranks)});
    }

    std::size_t indexOf(const std::vector<int>& ranks) {
        std::string words = (ranks.size() == 1 ? ", rank " : ", ranks ") + readableRanks(ranks);
        if (m_setsOfRanks.size() >= mostSetsOfRanks && !m_setsOfRanks.contains(words))
            words = ", " + counted(std::ssize(ranks), "rank");
        const auto [known, added] = m_setsOfRanks.try_emplace(words, m_out.m_foldedRanks.size());
        if (added)
            m_out.m_foldedRanks.push_back(std::move(words));
        return known->second;
    }

    Transcript& m_out;
    const LogQuery& m_query;
    const Task& m_task;
    JobRanks m_ranks;
    RepeatFolder m_folder;
    GapFinder m_gaps;
    bool m_owesHeading = false;
    std::int64_t m_allLines = 0;
    std::int64_t m_linesTaken = 0;
    std::map<std::string, std::size_t> m_setsOfRanks;
};

Transcript::Transcript(RunPtr run, const LogQuery& query, const Task& task)
    : m_run(std::move(run)), m_rows(m_run->files.size()) {
    Merging(*this, query, task).run();
}

} // namespace runsleuth
