#include "core/base/characters.h"
#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/base/units.h"
#include "core/ingest/console/saved_state.h"
#include "core/ingest/formats/date_order.h"
#include "core/ingest/formats/formats.h"
#include "core/ingest/formats/rows.h"
#include "core/io/csv.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <set>
#include <span>
#include <utility>

namespace runsleuth {

namespace {

using Cells = std::vector<std::string>;

/// The layout is found from this many lines, or from fewer where they fill this many bytes.
constexpr std::size_t sampledLines = 60;
constexpr std::size_t sampledBytes = 2 * limits::line;
/// A title or comments may stand above the header.
constexpr std::size_t lastHeaderLine = 12;

Cells tidied(Cells cells) {
    for (std::string& cell : cells)
        cell = replaceAll(trim(cell), "\u00A0", "");
    return cells;
}

Cells splitCells(std::string_view line, char delimiter) {
    return tidied(splitCsvRow(line, delimiter).cells);
}

/// Reads `0,5`, `1.234,5`, `1,234.5` and `1 234`, as spreadsheets save numbers in different locales.
std::optional<double> parseCell(std::string_view cell, char delimiter) {
    if (const auto plain = parseNumber(cell))
        return plain;
    const std::size_t comma = cell.rfind(',');
    const std::size_t point = cell.rfind('.');
    if (comma == std::string_view::npos)
        return std::nullopt;
    static const Pattern grouped(R"(-?[1-9]\d{0,2}(?:,\d{3})+)");
    const bool groups = point != std::string_view::npos
                            ? point > comma
                            : (delimiter == ',' || cell.find(',') != comma) && grouped.matchesAll(cell);
    return parseNumber(groups ? replaceAll(cell, ",", "") : replaceAll(replaceAll(cell, ".", ""), ",", "."));
}

bool isHeader(const Cells& cells, char delimiter) {
    const auto named = std::ranges::count_if(cells, [](const std::string& cell) { return !cell.empty(); });
    return named >= std::min<std::ptrdiff_t>(2, std::ssize(cells)) && named * 2 > std::ssize(cells) &&
           std::ranges::none_of(
               cells, [&](const std::string& cell) { return parseCell(cell, delimiter) || cell.size() > 120; });
}

struct Layout {
    char delimiter = ',';
    std::int64_t headerLine = 0;
    Cells header;
    std::size_t regularRows = 0;
    std::size_t rows = 0;
    bool decimalCommas = false;    ///< So a point groups thousands.
    std::set<std::string> numeric; ///< The columns that hold numbers in most rows.
};

void studyNumbers(std::span<const std::string_view> rows, Layout& layout) {
    static const Pattern withComma(R"(-?(?:0,\d+|[\d.]+,(?:\d\d?|\d{4,})(?:[eE].+)?))");
    std::vector<std::size_t> numbers(layout.header.size());
    for (const std::string_view row : rows) {
        const Cells cells = splitCells(row, layout.delimiter);
        for (std::size_t i = 0; i < std::min(cells.size(), numbers.size()); ++i) {
            layout.decimalCommas = layout.decimalCommas || withComma.matchesAll(cells[i]);
            if (parseCell(cells[i], layout.delimiter) && 2 * ++numbers[i] > layout.rows)
                layout.numeric.insert(layout.header[i]);
        }
    }
}

/// The delimiter and header under which most rows have the header's width.
Layout findLayout(std::string_view head) {
    const std::string text = contains(head, "\n") ? std::string(head) : replaceAll(head, "\r", "\n");
    std::vector<std::string_view> lines = split(text, '\n');
    lines.resize(std::min<std::size_t>(lines.size(), sampledLines));
    Layout best;
    for (const char delimiter : {',', ';', '\t', '|'}) {
        std::vector<Cells> rows;
        rows.reserve(lines.size());
        for (const std::string_view line : lines)
            rows.push_back(splitCells(line, delimiter));
        for (std::size_t i = 0; i < std::min(lines.size(), lastHeaderLine); ++i) {
            Layout layout{.delimiter = delimiter, .headerLine = static_cast<std::int64_t>(i + 1), .header = rows[i]};
            if (trim(lines[i]).empty() || !isHeader(layout.header, delimiter) ||
                (layout.header.size() < 2 && contains(lines[i], "=")))
                continue;
            for (std::size_t below = i + 1; below < lines.size(); ++below) {
                const Cells& cells = rows[below];
                const auto isNumeric = [](const std::string& cell) {
                    return isDigit(charAt(cell, 0)) || parseNumber(cell);
                };
                layout.rows += trim(lines[below]).empty() ? 0 : 1;
                layout.regularRows +=
                    cells.size() == layout.header.size() && std::ranges::any_of(cells, isNumeric) ? 1 : 0;
            }
            const auto merit = [](const Layout& l) {
                return std::tuple(l.header.size() > 1, l.regularRows, l.header.size());
            };
            if (best.headerLine == 0 || merit(layout) > merit(best))
                best = std::move(layout);
        }
    }
    studyNumbers(std::span(lines).subspan(best.headerLine), best);
    return best;
}

class TableReader final : public Reader {
public:
    explicit TableReader(const ReadContext& context)
        : m_out(context.out), m_dates(chooseDateOrder(context)),
          m_rows(context.out, rankInPath(context.head.path), m_dates.order) {}

    void feed(std::string_view bytes) override {
        if (!m_sample) {
            m_splitter.feed(bytes, [this](std::string_view text, std::int64_t number) { readLine(text, number); });
            return;
        }
        m_sample->append(bytes);
        if (m_sample->size() >= sampledBytes ||
            std::cmp_greater_equal(std::ranges::count(*m_sample, '\n'), sampledLines))
            readSample();
    }
    void finish() override {
        if (m_sample)
            readSample();
        m_splitter.finish([this](std::string_view text, std::int64_t number) { readLine(text, number); });
        if (!m_open.empty())
            giveUpOnQuotation();
    }
    bool save(Json& state) const override {
        state = {saveSplitter(m_splitter), m_layout.header, m_layout.delimiter, m_layout.decimalCommas,
                 m_layout.numeric,         m_open,          m_openedOn,         m_headerSeen};
        return !m_sample && m_dates.settled;
    }
    void restore(const Json& state) override {
        m_sample.reset();
        m_splitter = restoreSplitter(state.at(0));
        setHeader(state.at(1));
        state.at(2).get_to(m_layout.delimiter);
        state.at(3).get_to(m_layout.decimalCommas);
        state.at(4).get_to(m_layout.numeric);
        state.at(5).get_to(m_open);
        state.at(6).get_to(m_openedOn);
        state.at(7).get_to(m_headerSeen);
    }
    [[nodiscard]] bool wantsMore() const override { return m_out.facts.skipped.empty(); }

private:
    void setHeader(Cells header) {
        m_layout.header = std::move(header);
        m_names.clear();
        m_units.clear();
        const std::string all = join(m_layout.header, "");
        const bool shouted = std::ranges::none_of(all, [](char c) { return isLetter(c) && !isUpper(c); });
        std::set<std::string> taken;
        for (const std::string& cell : m_layout.header) {
            // nvidia-smi writes `memory.used [MiB]`.
            const std::size_t open = cell.ends_with(']') ? cell.rfind(" [") : std::string::npos;
            std::string name = shouted ? lower(cell.substr(0, open)) : cell.substr(0, open);
            if (!name.empty() && !taken.insert(name).second)
                name += fmt::format(" (column {})", m_names.size() + 1);
            m_names.push_back(std::move(name));
            m_units.push_back(open == std::string::npos ? "" : cell.substr(open + 2, cell.size() - open - 3));
        }
    }

    void readSample() {
        const std::string sample = *std::exchange(m_sample, std::nullopt);
        m_layout = findLayout(std::string_view(sample).substr(0, sampledBytes));
        if (m_layout.headerLine == 0)
            throw Error("no header row names the columns");
        if (std::ranges::none_of(m_layout.header, RowWriter::isTelling))
            skipFile(m_out.facts, "a table with no step or metric column");
        else
            feed(sample);
    }

    /// A quoted cell may run over several lines, but not over what is plainly the next row.
    void readLine(std::string_view text, std::int64_t number) {
        if (!m_open.empty() && (m_open.size() > limits::head || isWholeRow(text)))
            giveUpOnQuotation();
        m_openedOn = m_open.empty() ? number : m_openedOn;
        m_open.append(m_open.empty() ? "" : " ").append(text);
        if (number != m_openedOn && !contains(text, "\""))
            return;
        CsvRow row = splitCsvRow(m_open, m_layout.delimiter);
        if (row.unclosed && m_headerSeen)
            return;
        m_open.clear();
        readCells(tidied(std::move(row.cells)), number);
    }

    [[nodiscard]] bool isWholeRow(std::string_view text) const {
        const Cells cells = splitCells(text, m_layout.delimiter);
        bool anyNumber = false;
        for (std::size_t i = 0; i < cells.size() && cells.size() == m_names.size(); ++i) {
            if (cells[i].empty() || !m_layout.numeric.contains(m_layout.header[i]))
                continue;
            if (!parseCell(cells[i], m_layout.delimiter))
                return false;
            anyNumber = true;
        }
        return anyNumber;
    }

    void giveUpOnQuotation() {
        m_out.facts.addProblem({.message = "a quotation mark is never closed", .line = m_openedOn});
        readCells(splitCells(std::exchange(m_open, {}), m_layout.delimiter), m_openedOn);
    }

    void readCells(const Cells& cells, std::int64_t number) {
        if (std::ranges::all_of(cells, &std::string::empty) ||
            (m_headerSeen && startsWithAny(cells.front(), {"#", "```"})))
            return;
        if (m_headerSeen ? isHeader(cells, m_layout.delimiter) && std::ranges::any_of(cells, RowWriter::isTelling) &&
                               cells.size() > 1
                         : cells == m_layout.header) {
            setHeader(cells);
            m_headerSeen = true;
        } else if (m_headerSeen) {
            readRow(cells, number);
        }
    }

    void readRow(const Cells& cells, std::int64_t number) {
        const bool spare = cells.size() > m_names.size() &&
                           std::ranges::all_of(std::span(cells).subspan(m_names.size()), &std::string::empty);
        if (cells.size() != m_names.size() && !spare) {
            const bool commas = cells.size() > m_names.size() && m_layout.delimiter == ',';
            m_out.facts.addProblem(
                {.message = fmt::format("a row has {} cells where the header has {}{}", cells.size(), m_names.size(),
                                        commas ? "; decimal commas would need quotes" : ""),
                 .line = number});
            return;
        }
        for (std::size_t i = 0; i < m_names.size(); ++i)
            if (!cells[i].empty())
                readCell(m_names[i], m_units[i], cells[i], number);
        m_rows.endRow(number);
    }

    void readCell(const std::string& name, const std::string& unit, std::string_view cell, std::int64_t line) {
        if (!unit.empty() && cell.ends_with(unit))
            cell = trim(cell.substr(0, cell.size() - unit.size()));
        static const Pattern grouped(R"(-?[1-9]\d{0,2}(?:\.\d{3})+)");
        const auto value = m_layout.decimalCommas && grouped.matchesAll(cell) ? parseNumber(replaceAll(cell, ".", ""))
                                                                              : parseCell(cell, m_layout.delimiter);
        if (!value && m_layout.numeric.contains(name) &&
            !isOneOf(lower(cell), {"n/a", "[n/a]", "na", "none", "null", "-", "[not supported]"}))
            m_out.facts.addProblem(
                {.message = fmt::format("{} is `{}`, which is no number", name, shorten(cell, 40)), .line = line});
        if (name == "driver_version" || (name == "name" && containsAny(cell, {"NVIDIA", "Tesla", "GeForce", "Quadro"})))
            m_out.facts.environment[name == "name" ? "gpu" : "driver"] = cell;
        else if (name == "memory.total" && value)
            m_out.facts.capacityBytes = *value * bytesPerUnit(unit).value_or(limits::mebibyte);
        else if (value)
            m_rows.addNumber(name, *value, unit);
        else
            m_rows.addText(name, cell);
    }

    FactWriter& m_out;
    DateChoice m_dates;
    RowWriter m_rows;
    std::optional<std::string> m_sample = std::string(); ///< The first lines, until the layout is known.
    Layout m_layout;
    LineSplitter m_splitter;
    Cells m_names;
    Cells m_units;
    std::string m_open; ///< A row whose quoted cell runs on to the next line.
    std::int64_t m_openedOn = 0;
    bool m_headerSeen = false;
};

bool recognises(const FileHead& head) {
    if (!head.isText || head.bytes.starts_with("JobID"))
        return false;
    if (isOneOf(head.extension(), {"csv", "tsv"}))
        return true;
    const std::string_view first = firstLine(trimLeft(head.bytes));
    if (first.find_first_of(",;\t") == std::string_view::npos || containsAny(first, {": ", "=", "{"}))
        return false;
    const Layout layout = findLayout(head.bytes);
    // A log line splits at the comma of its time, or between its metrics, but those pieces are no names.
    const auto isName = [](const std::string& cell) {
        return !isDigit(charAt(cell, 0)) && !cell.starts_with('[') && !(contains(cell, " ") && isDigit(cell.back()));
    };
    return layout.header.size() > 1 && std::ranges::all_of(layout.header, isName) && layout.regularRows > 0 &&
           layout.regularRows + 1 >= layout.rows && std::ranges::any_of(layout.header, RowWriter::isTelling) &&
           !contains(head.bytes, "Traceback");
}

} // namespace

const Format tableFormat{.name = "csv", .recognises = recognises, .open = openAs<TableReader>};

} // namespace runsleuth
