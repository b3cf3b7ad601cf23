#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runsleuth {

struct LogRow {
    enum class Kind : std::uint8_t { Line, Gap, Heading };

    Kind kind = Kind::Line;
    std::size_t file = 0; ///< In the run.
    /// The line's number, the seconds of a gap, or the section of a heading.
    std::int64_t number = 0;
    std::optional<int> rank;
    std::int64_t copies = 1;     ///< With the repeats that are folded into it.
    std::size_t foldedRanks = 0; ///< Stands for the ranks of those; 0 where they have no other than its own.
};

/// Rows at about two bytes each, so that the order of tens of millions of lines can be held.
class RowStore {
public:
    explicit RowStore(std::size_t files) : m_files(files) {}

    void add(const LogRow& row);
    [[nodiscard]] std::int64_t size() const { return m_size; }
    /// As far as they exist.
    [[nodiscard]] std::vector<LogRow> rows(std::int64_t first, std::int64_t count) const;
    /// The row of that line, or else of the nearest above it in its file, or else of the file's first.
    [[nodiscard]] std::optional<std::int64_t> rowNear(std::size_t file, std::int64_t line) const;

private:
    struct Waypoint {
        std::int64_t line = 0;
        std::int64_t row = 0;
    };
    struct OfFile {
        std::vector<Waypoint> waypoints;
        Waypoint last{.row = -1};
    };

    std::vector<std::string> m_chunks; ///< Each can be decoded on its own.
    std::vector<OfFile> m_files;
    std::optional<int> m_lastRank;
    std::int64_t m_size = 0;
};

/// Some of a transcript's rows, at a bit each.
class RowSet {
public:
    /// In rising order.
    void add(std::int64_t row);
    [[nodiscard]] bool contains(std::int64_t row) const;
    [[nodiscard]] bool empty() const { return m_words.empty(); }
    /// The first at or after the row, and the last before it.
    [[nodiscard]] std::optional<std::int64_t> from(std::int64_t row) const;
    [[nodiscard]] std::optional<std::int64_t> before(std::int64_t row) const;

private:
    struct Word {
        std::int64_t index = 0;
        std::uint64_t bits = 0;
    };

    std::vector<Word> m_words; ///< Only those with a bit set.
};

} // namespace runsleuth
