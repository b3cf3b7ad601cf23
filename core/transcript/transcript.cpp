#include "core/transcript/transcript.h"

#include "core/base/phrases.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <thread>

namespace runsleuth {

Transcript::Transcript(RunPtr run, const FileFacts& file)
    : m_run(std::move(run)), m_wholeFile(&file - m_run->files.data()), m_rows(0) {}

std::int64_t Transcript::size() const {
    return m_wholeFile ? m_run->files[*m_wholeFile].text.lineCount() : m_rows.size();
}

std::vector<LogRow> Transcript::rows(std::int64_t first, std::int64_t count) const {
    if (!m_wholeFile)
        return m_rows.rows(first, count);
    std::vector<LogRow> rows;
    for (std::int64_t row = std::max<std::int64_t>(first, 0); row < std::min(first + count, size()); ++row)
        rows.push_back({.file = *m_wholeFile, .number = row + 1});
    return rows;
}

std::optional<std::int64_t> Transcript::rowNear(const LogPlace& place) const {
    const FileFacts* facts = m_run->file(place.file);
    if (facts == nullptr || size() == 0)
        return std::nullopt;
    const auto file = static_cast<std::size_t>(facts - m_run->files.data());
    if (!m_wholeFile)
        return m_rows.rowNear(file, place.line);
    return file == m_wholeFile ? std::optional(std::clamp<std::int64_t>(place.line, 1, size()) - 1) : std::nullopt;
}

std::optional<LogPlace> Transcript::placeAt(std::int64_t row) const {
    const std::vector<LogRow> found = rows(row, 1);
    if (found.empty() || found.front().kind != LogRow::Kind::Line)
        return std::nullopt;
    return LogPlace{.file = m_run->files[found.front().file].path, .line = found.front().number};
}

std::optional<std::int64_t> Transcript::rowOf(const LogPlace& place) const {
    const std::optional<std::int64_t> row = rowNear(place);
    return row && placeAt(*row) == place ? row : std::nullopt;
}

std::string Transcript::noteOn(const LogRow& row) const {
    if (row.kind == LogRow::Kind::Heading)
        return m_headings.at(row.number);
    if (row.kind == LogRow::Kind::Gap)
        return readableDuration(static_cast<double>(row.number)) + " since the last line with a time";
    return row.copies == 1 ? "" : fmt::format("×{}{}", row.copies, m_foldedRanks.at(row.foldedRanks));
}

std::vector<std::size_t> logsOf(const Records& run) {
    std::vector<std::size_t> logs;
    for (std::size_t index = 0; index < run.files.size(); ++index)
        if (!run.files[index].text.blocks.empty())
            logs.push_back(index);
    return logs;
}

std::vector<LogLine> readRows(const Transcript& transcript, const std::vector<LogRow>& rows, const Task& task) {
    std::vector<LogLine> lines(rows.size());
    std::map<std::size_t, std::vector<std::size_t>> rowsByFile;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (rows[index].kind == LogRow::Kind::Line)
            rowsByFile[rows[index].file].push_back(index);
        else
            lines[index].text = transcript.noteOn(rows[index]);
    }
    // Each file costs a block to unpack, so they are read file by file, and on several cores.
    const Run& run = *transcript.run();
    const std::size_t threads =
        std::min<std::size_t>(rowsByFile.size(), std::max(std::thread::hardware_concurrency(), 1U));
    const auto readShare = [&](std::size_t share) {
        for (std::size_t turn = 0; const auto& [file, indices] : rowsByFile) {
            if (turn++ % threads != share)
                continue;
            for (const std::size_t index : indices) {
                task.throwIfCancelled();
                for (LogLine& line : run.pages->lines(run.files[file].text, rows[index].number, 1))
                    lines[index] = std::move(line);
                lines[index].rank = rows[index].rank;
            }
        }
    };
    std::vector<std::future<void>> others;
    for (std::size_t share = 1; share < threads; ++share)
        others.push_back(std::async(std::launch::async, readShare, share));
    readShare(0);
    for (std::future<void>& each : others)
        each.get();
    return lines;
}

} // namespace runsleuth
