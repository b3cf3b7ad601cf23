#include "core/transcript/file_cursor.h"

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/base/search.h"
#include "core/ingest/console/controls.h"
#include "core/ingest/console/prefix.h"
#include "core/ingest/formats/formats.h"

#include <algorithm>

namespace runsleuth {

namespace {

constexpr std::int64_t hour = 3'600'000'000;
/// A time further than this outside its file's is a date that the program printed, and not when it printed it.
constexpr std::int64_t strayAfter = hour;
/// Lines without a year do not count towards a dated file's last time, and a hang may put them well after it.
constexpr std::int64_t undatedStrayAfter = 24 * hour;

/// The lines that begin a traceback or are evidence.
std::set<std::int64_t> markedLinesOf(const Run& run, const FileFacts& file) {
    std::set<std::int64_t> marked;
    for (const Traceback& traceback : file.tracebacks)
        marked.insert(traceback.firstLine);
    for (const auto* diagnoses : {&run.diagnoses, &run.warnings})
        for (const Diagnosis& diagnosis : *diagnoses)
            for (const Evidence& evidence : diagnosis.evidence)
                if (evidence.file == file.path)
                    marked.insert(evidence.line);
    return marked;
}

} // namespace

FileCursor::FileCursor(const Run& run, const ClockedFile& clocked, const LogQuery& query, JobRanks& ranks,
                       std::size_t keysAtOnce)
    : m_pages(*run.pages), m_file(run.files[clocked.file]), m_clocked(clocked), m_query(query), m_ranks(ranks),
      m_keysAtOnce(keysAtOnce), m_rankOfFile(rankInPath(m_file.path)), m_marked(markedLinesOf(run, m_file)),
      m_time(clocked.firstTime) {
    for (const Traceback& traceback : m_file.tracebacks)
        m_tracebacks.push_back(&traceback);
    std::ranges::sort(m_tracebacks, std::greater<>(), &Traceback::firstLine);
}

const LineKey* FileCursor::current() {
    while (m_at == m_keys.size() && m_block < m_file.text.blocks.size())
        readOn();
    return m_at < m_keys.size() ? &m_keys[m_at] : nullptr;
}

void FileCursor::readOn() {
    m_keys.clear();
    m_at = 0;
    const std::string block = m_pages.textOf(m_file.text.blocks[m_block].blob);
    if (m_lines == 0)
        m_numbersAreRanks = leadingNumbersAreRanks(std::string_view(block).substr(0, limits::head));
    std::string_view rest = std::string_view(block).substr(std::min(m_offset, block.size()));
    for (std::size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
        if (m_keys.size() == m_keysAtOnce) {
            m_offset = block.size() - rest.size();
            return;
        }
        if (m_unfinished.empty())
            addKey(rest.substr(0, end));
        else
            addKey(std::exchange(m_unfinished, {}).append(rest.substr(0, end)));
        rest.remove_prefix(end + 1);
    }
    // Of a line that spans many blocks, the end is what was left on screen.
    m_unfinished += rest;
    m_unfinished.erase(0, m_unfinished.size() - std::min(m_unfinished.size(), limits::line));
    m_offset = 0;
    if (++m_block == m_file.text.blocks.size() && !m_unfinished.empty())
        addKey(std::exchange(m_unfinished, {}));
}

void FileCursor::addKey(std::string_view raw) {
    raw.remove_suffix(raw.ends_with('\r') ? 1 : 0);
    const std::string settled = contains(raw, "\r") ? settledText(raw) : std::string();
    const std::string_view text = stripControls(settled.empty() ? raw : settled, m_scratch);
    const ConsoleLine line = peelPrefixes(trimRight(text), m_numbersAreRanks, m_dateOrder);
    LineKey& key = m_keys.emplace_back(LineKey{.number = ++m_lines, .rank = line.rank ? line.rank : m_rankOfFile});
    const Traceback* traceback = tracebackAt(key.number);
    if (traceback != nullptr && !key.rank)
        key.rank = traceback->rank;
    key.rank = m_ranks.rankOf(m_clocked.file, key.rank, line.prefix());
    if (line.time != unknown && (traceback == nullptr || traceback->firstLine == key.number))
        key.time = timeOf(text, line.time, line.zoned);
    key.isSevereEnough = m_query.atLeast == Severity::Plain || severityOf(line) >= m_query.atLeast;
    key.matches = m_query.search && m_query.search->foundIn(text);
    key.isMarked = m_marked.contains(key.number);
    const bool isPinned = m_query.pinned && m_query.pinned->line == key.number && m_query.pinned->file == m_file.path;
    if (m_query.foldsRepeats && traceback == nullptr && !key.isMarked && !isPinned)
        key.wording = (hashOf(line.body) << 3U) | (key.matches ? 4U : 0U) | (static_cast<unsigned>(line.severity) + 1);
}

std::int64_t FileCursor::timeOf(std::string_view text, std::int64_t stated, bool zoned) {
    // In a file that mixes clocks, only the file's own can be used.
    if (m_time == unknown || zoned != m_file.zoneKnown || isOnlyTimeOfDay(stated) != isOnlyTimeOfDay(m_file.firstTime))
        return unknown;
    const auto fits = [&](std::int64_t time) {
        return isOnlyTimeOfDay(stated) ||
               (time >= m_clocked.firstTime - strayAfter &&
                time <= m_clocked.lastTime + (isDated(stated) ? strayAfter : undatedStrayAfter));
    };
    std::int64_t time = completedTime(stated, m_time);
    // The order of day and month that the import chose is the one that keeps the lines within the file's times.
    for (const DateOrder order : {DateOrder::MonthFirst, DateOrder::DayFirst, DateOrder::YearFirst}) {
        if (fits(time))
            break;
        const std::int64_t other = peelPrefixes(text, m_numbersAreRanks, order).time;
        if (other == unknown)
            continue;
        time = completedTime(other, m_time);
        if (fits(time))
            m_dateOrder = order;
    }
    if (!fits(time))
        return unknown;
    m_time = time;
    return time + m_clocked.shift;
}

const Traceback* FileCursor::tracebackAt(std::int64_t number) {
    while (!m_tracebacks.empty() && m_tracebacks.back()->lastLine < number)
        m_tracebacks.pop_back();
    return !m_tracebacks.empty() && m_tracebacks.back()->firstLine <= number ? m_tracebacks.back() : nullptr;
}

} // namespace runsleuth
