#include "core/transcript/row_store.h"

#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>

#include <algorithm>
#include <bit>

namespace runsleuth {

namespace {

constexpr std::int64_t rowsPerChunk = 1024;
/// Finding a line decodes this many rows at most.
constexpr std::int64_t rowsPerWaypoint = 8 * rowsPerChunk;
constexpr std::int64_t bitsPerWord = 64;

/// A row starts with its file above these bits, which say what follows. Most are the next line of that file, and no
/// more.
constexpr std::uint64_t hasNumber = 1;
constexpr std::uint64_t hasRank = 2;
constexpr std::uint64_t hasMore = 4;
constexpr unsigned flagBits = 3;

} // namespace

void RowStore::add(const LogRow& row) {
    if (m_size % rowsPerChunk == 0) {
        if (!m_chunks.empty())
            m_chunks.back().shrink_to_fit();
        m_chunks.emplace_back();
        m_lastRank.reset();
    }
    OfFile& file = m_files[row.file];
    const bool isLine = row.kind == LogRow::Kind::Line;
    const bool follows =
        isLine && file.last.row >= m_size - (m_size % rowsPerChunk) && row.number == file.last.line + 1;
    const std::uint64_t flags =
        (follows ? 0 : hasNumber) | (row.rank == m_lastRank ? 0 : hasRank) | (isLine && row.copies == 1 ? 0 : hasMore);
    const auto put = [&](auto number) {
        protozero::add_varint_to_buffer(&m_chunks.back(), static_cast<std::uint64_t>(number));
    };
    put((row.file << flagBits) | flags);
    if ((flags & hasNumber) != 0)
        put(row.number);
    if ((flags & hasRank) != 0)
        put(row.rank.value_or(-1) + 1);
    if ((flags & hasMore) != 0) {
        put(row.kind);
        put(row.copies);
        put(row.foldedRanks);
    }
    m_lastRank = row.rank;
    if (isLine) {
        file.last = {.line = row.number, .row = m_size};
        if (file.waypoints.empty() || m_size - file.waypoints.back().row >= rowsPerWaypoint)
            file.waypoints.push_back(file.last);
    }
    ++m_size;
}

std::vector<LogRow> RowStore::rows(std::int64_t first, std::int64_t count) const {
    const std::int64_t end = std::min(first + count, m_size);
    first = std::max<std::int64_t>(first, 0);
    std::vector<LogRow> rows;
    std::vector<std::int64_t> lastLines(m_files.size());
    for (std::int64_t index = first - (first % rowsPerChunk); index < end;) {
        const std::string& chunk = m_chunks[index / rowsPerChunk];
        const char* at = chunk.data();
        const auto take = [&] { return protozero::decode_varint(&at, chunk.data() + chunk.size()); };
        for (std::optional<int> rank; at != chunk.data() + chunk.size() && index < end; ++index) {
            const std::uint64_t head = take();
            LogRow row{.file = head >> flagBits};
            row.number = (head & hasNumber) != 0 ? static_cast<std::int64_t>(take()) : lastLines[row.file] + 1;
            if ((head & hasRank) != 0) {
                const int rankOrNone = static_cast<int>(take()) - 1;
                rank = rankOrNone < 0 ? std::nullopt : std::optional(rankOrNone);
            }
            row.rank = rank;
            if ((head & hasMore) != 0) {
                row.kind = static_cast<LogRow::Kind>(take());
                row.copies = static_cast<std::int64_t>(take());
                row.foldedRanks = take();
            }
            if (row.kind == LogRow::Kind::Line)
                lastLines[row.file] = row.number;
            if (index >= first)
                rows.push_back(row);
        }
    }
    return rows;
}

std::optional<std::int64_t> RowStore::rowNear(std::size_t file, std::int64_t line) const {
    const std::vector<Waypoint>& waypoints = m_files[file].waypoints;
    if (waypoints.empty())
        return std::nullopt;
    const auto after = std::ranges::upper_bound(waypoints, line, {}, &Waypoint::line);
    const std::int64_t start = (after == waypoints.begin() ? after : std::prev(after))->row;
    std::int64_t nearest = start;
    for (std::int64_t index = start; const LogRow& row : rows(start, rowsPerWaypoint)) {
        if (row.kind == LogRow::Kind::Line && row.file == file && row.number <= line)
            nearest = index;
        ++index;
    }
    return nearest;
}

void RowSet::add(std::int64_t row) {
    if (m_words.empty() || m_words.back().index != row / bitsPerWord)
        m_words.push_back({.index = row / bitsPerWord});
    m_words.back().bits |= std::uint64_t{1} << static_cast<unsigned>(row % bitsPerWord);
}

bool RowSet::contains(std::int64_t row) const {
    return from(row) == row;
}

std::optional<std::int64_t> RowSet::from(std::int64_t row) const {
    row = std::max<std::int64_t>(row, 0);
    for (auto word = std::ranges::lower_bound(m_words, row / bitsPerWord, {}, &Word::index); word != m_words.end();
         ++word) {
        const auto skipped = static_cast<unsigned>(std::max<std::int64_t>(row - (word->index * bitsPerWord), 0));
        if (const std::uint64_t bits = word->bits >> skipped; bits != 0)
            return (word->index * bitsPerWord) + skipped + std::countr_zero(bits);
    }
    return std::nullopt;
}

std::optional<std::int64_t> RowSet::before(std::int64_t row) const {
    if (row <= 0)
        return std::nullopt;
    const std::int64_t last = row - 1;
    for (auto word = std::ranges::upper_bound(m_words, last / bitsPerWord, {}, &Word::index);
         word != m_words.begin();) {
        const std::int64_t top = ((--word)->index * bitsPerWord) + bitsPerWord - 1;
        const auto skipped = static_cast<unsigned>(std::max<std::int64_t>(top - last, 0));
        if (const std::uint64_t bits = word->bits << skipped; bits != 0)
            return top - skipped - std::countl_zero(bits);
    }
    return std::nullopt;
}

} // namespace runsleuth
