#include "widgets/log/line_cache.h"

namespace runsleuth {

namespace {

/// Dozens of screens. Beyond it, only the lines of the latest request stay.
constexpr std::size_t mostLines = 2000;

struct LinesRead {
    std::vector<LineCache::Line> lines;
    std::string error;
};

std::vector<LogRow> rowsAt(const Transcript& transcript, const LineCache::Rows& indices) {
    std::vector<LogRow> rows;
    for (std::size_t first = 0, end = 1; first < indices.size(); first = end++) {
        while (end < indices.size() && indices[end] == indices[end - 1] + 1)
            ++end;
        std::ranges::copy(transcript.rows(indices[first], static_cast<std::int64_t>(end - first)),
                          std::back_inserter(rows));
    }
    return rows;
}

/// Where some cannot be read, the others still are.
std::vector<LogLine> textOf(const Transcript& transcript, const std::vector<LogRow>& rows, const Task& task,
                            std::string& error) {
    try {
        return readRows(transcript, rows, task);
    } catch (const Error& trouble) {
        error = trouble.what();
    }
    if (rows.size() == 1)
        return {{.number = rows.front().number,
                 .text = "[this line cannot be read from the library]",
                 .severity = Severity::Error}};
    std::vector<LogLine> lines;
    lines.reserve(rows.size());
    for (const LogRow& row : rows)
        lines.push_back(textOf(transcript, {row}, task, error).front());
    return lines;
}

LinesRead readLines(const Transcript& transcript, const LineCache::Rows& indices, const Task& task) {
    LinesRead read;
    const std::vector<LogRow> rows = rowsAt(transcript, indices);
    std::vector<LogLine> lines = textOf(transcript, rows, task, read.error);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        ShownLine line{std::move(lines[i])};
        line.row = indices[i];
        line.kind = rows[i].kind;
        line.file = transcript.run()->files[rows[i].file].path;
        line.repeats = rows[i].copies > 1 ? transcript.noteOn(rows[i]) : "";
        line.isMarked = transcript.marks().contains(line.row);
        read.lines.push_back(std::make_shared<const ShownLine>(std::move(line)));
    }
    return read;
}

} // namespace

LineCache::LineCache() {
    m_job.onError = [this](const std::string& message) { onError(message); };
}

void LineCache::setTranscript(TranscriptPtr transcript) {
    m_job.cancel();
    m_transcript = std::move(transcript);
    m_lines.clear();
}

LineCache::Line LineCache::find(std::int64_t row) const {
    const auto found = m_lines.find(row);
    return found == m_lines.end() ? nullptr : found->second;
}

bool LineCache::holds(const Rows& rows) const {
    return std::ranges::all_of(rows, [this](std::int64_t row) { return m_lines.contains(row); });
}

void LineCache::read(const Rows& rows, std::function<void()> done) {
    // The request that is under way may still make room, so this one carries the lines that it already has.
    Rows lacking;
    std::vector<Line> held;
    for (const std::int64_t row : rows) {
        if (Line line = find(row))
            held.push_back(std::move(line));
        else
            lacking.push_back(row);
    }
    m_job.startNext([transcript = m_transcript,
                     lacking = std::move(lacking)](const Task& task) { return readLines(*transcript, lacking, task); },
                    [this, held = std::move(held), done = std::move(done)](const LinesRead& read) {
                        if (m_lines.size() > mostLines)
                            m_lines.clear();
                        for (const std::vector<Line>* lines : {&held, &read.lines})
                            for (const Line& line : *lines)
                                m_lines[line->row] = line;
                        if (!read.error.empty())
                            onError(read.error);
                        done();
                    });
}

} // namespace runsleuth
