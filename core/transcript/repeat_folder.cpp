#include "core/transcript/repeat_folder.h"

#include <algorithm>

namespace runsleuth {

namespace {

/// Python's warnings take two lines, and libraries' notices seldom more than this.
constexpr std::size_t longestGroup = 6;

void addRank(RepeatFolder::Folded& line, std::optional<int> rank) {
    if (!rank || rank == line.key.rank)
        return;
    if (line.ranks.empty() && line.key.rank)
        line.ranks.push_back(*line.key.rank);
    if (const auto place = std::ranges::lower_bound(line.ranks, *rank); place == line.ranks.end() || *place != *rank)
        line.ranks.insert(place, *rank);
}

} // namespace

void RepeatFolder::add(std::size_t file, const LineKey& key) {
    if (key.wording == 0) {
        flush();
        m_emit({.file = file, .key = key});
        return;
    }
    m_lines.push_back({.file = file, .key = key});
    while (m_shown < m_lines.size() && !foldOrWait())
        showFirstWaiting();
}

bool RepeatFolder::foldOrWait() {
    const std::size_t waiting = m_lines.size() - m_shown;
    for (std::size_t length = waiting; length <= m_shown; ++length) {
        std::size_t same = 0;
        while (same < waiting && m_lines[m_shown - length + same].key.wording == m_lines[m_shown + same].key.wording)
            ++same;
        if (same < waiting)
            continue;
        if (length == waiting) {
            for (std::size_t i = m_shown - length; i < m_shown; ++i) {
                ++m_lines[i].copies;
                addRank(m_lines[i], m_lines[i + length].key.rank);
            }
            m_lines.resize(m_shown);
        }
        return true;
    }
    return false;
}

void RepeatFolder::showFirstWaiting() {
    if (m_shown < longestGroup) {
        ++m_shown;
        return;
    }
    m_emit(m_lines.front());
    m_lines.pop_front();
}

void RepeatFolder::flush() {
    for (const Folded& line : m_lines)
        m_emit(line);
    m_lines.clear();
    m_shown = 0;
}

} // namespace runsleuth
