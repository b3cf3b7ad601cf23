#include "core/record/timed_log.h"

#include "core/base/time.h"
#include "core/patterns/pattern.h"

#include <fmt/core.h>

#include <utility>

namespace runsleuth {

namespace {

/// A line that never ends is not held back past this.
constexpr std::size_t longestOpenLine = std::size_t{64} << 10U;

std::string stampOf(std::int64_t time) {
    constexpr std::int64_t thousand = 1000;
    std::string stamp = isoTime(time);
    stamp.pop_back();
    return fmt::format("{}.{:03}Z ", stamp, time / thousand % thousand);
}

/// An empty line, or one that only moves the cursor or rubs a bar out, is left as it is.
bool showsNothing(std::string_view bytes) {
    static const Pattern blank(R"((?:\s|\x1b\[[\d;?]*[A-Za-z])*)");
    return (isSpace(bytes.front()) || bytes.front() == '\x1b') && blank.matchesAll(bytes);
}

std::string noteOfLoss(std::int64_t bytes) {
    return fmt::format("\n[runsleuth] Bytes of output left out here: {}\n", bytes);
}

} // namespace

void TimedLog::take(const JobOutput& output) {
    if (output.lostBefore > 0) {
        addOpenLines(std::numeric_limits<std::int64_t>::max());
        text += noteOfLoss(output.lostBefore);
        m_isMidLine = false;
    }
    OpenLine& line = m_open.at(static_cast<std::size_t>(output.stream));
    const std::string_view bytes = output.bytes;
    for (std::size_t at = 0, nextFeed = bytes.find('\n'); at < bytes.size();) {
        nextFeed = nextFeed < at ? bytes.find('\n', at) : nextFeed;
        const std::size_t end = std::min(nextFeed, bytes.substr(0, nextFeed).find('\r', at));
        const bool isWhole = end != std::string_view::npos;
        const std::size_t length = (isWhole ? end + 1 : bytes.size()) - at;
        line.time = line.bytes.empty() ? output.time : line.time;
        line.bytes += bytes.substr(at, length);
        at += length;
        if (isWhole || line.bytes.size() > longestOpenLine)
            add(output.stream, line);
    }
}

void TimedLog::addOpenLines(std::int64_t begunBefore) {
    const int older = m_open[1].time < m_open[0].time ? 1 : 0;
    for (const int stream : {older, 1 - older})
        if (OpenLine& line = m_open.at(static_cast<std::size_t>(stream));
            !line.bytes.empty() && line.time < begunBefore)
            add(stream, line);
}

void TimedLog::dropAllBut(std::size_t bytes) {
    if (text.size() <= bytes)
        return;
    const std::string note = noteOfLoss(m_lost);
    const std::size_t cut = std::min(text.find('\n', text.size() - bytes), text.size() - 1) + 1;
    m_lost = (text.starts_with(note) ? m_lost - std::ssize(note) : 0) + static_cast<std::int64_t>(cut);
    text.replace(0, cut, noteOfLoss(m_lost));
}

void TimedLog::add(int stream, OpenLine& line) {
    // A line of one stream never goes on one that the other left open or is redrawing.
    if (std::exchange(m_lastStream, stream) != stream && m_isOnALine) {
        text += '\n';
        m_isMidLine = false;
    }
    const char last = line.bytes.back();
    const bool isWhole = last == '\n' || last == '\r';
    if (!m_isMidLine && !(isWhole && showsNothing(line.bytes))) {
        if (m_stamp.first != line.time)
            m_stamp = {line.time, stampOf(line.time)};
        text += m_stamp.second;
    }
    text += line.bytes;
    m_isMidLine = !isWhole;
    m_isOnALine = last != '\n';
    line.bytes.clear();
}

} // namespace runsleuth
