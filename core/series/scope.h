#pragma once

#include "core/model/run.h"
#include "core/patterns/table.h"

#include <deque>

namespace runsleuth {

/// The lines of one file that belong to one attempt.
struct Part {
    const FileFacts* file = nullptr;
    std::int64_t firstLine = 0;
    std::int64_t lastLine = std::numeric_limits<std::int64_t>::max();
    std::int64_t progressFrom = 0;
    std::int64_t progressTo = 0;
    bool goesOn = false; ///< The log was rotated, and training goes on in the next file.

    static Part whole(const FileFacts& facts) { return {.file = &facts, .progressTo = facts.progress.count}; }
    /// What has no line goes with the file's last part.
    [[nodiscard]] bool holds(std::int64_t line) const {
        return line == 0 ? lastLine == std::numeric_limits<std::int64_t>::max() : line >= firstLine && line <= lastLine;
    }
    /// How often training advanced in it.
    [[nodiscard]] std::int64_t advances() const { return progressTo - progressFrom; }
    [[nodiscard]] std::int64_t endLine() const { return std::min(lastLine, file->text.lineCount()); }
};

/// A noted line, and where it is.
struct Sighting {
    const Part* part = nullptr;
    const NotedLine* line = nullptr;

    [[nodiscard]] Evidence evidence(std::string why = {}) const;
};

/// What one attempt of a run left behind, ready to be searched.
class Scope {
public:
    explicit Scope(std::vector<Part> parts);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    [[nodiscard]] const std::vector<Part>& parts() const { return m_parts; }
    [[nodiscard]] const Part* partOf(const FileFacts& file) const;
    /// By file, then by line.
    [[nodiscard]] const std::vector<Sighting>& lines() const { return m_lines; }
    /// The lines that a pattern is found in, without their prefixes or with them.
    [[nodiscard]] std::vector<Sighting> find(const Pattern& pattern) const;
    [[nodiscard]] std::vector<Sighting> find(const PatternTable& table) const;
    [[nodiscard]] const Haystack& haystack() const { return m_haystack; }

private:
    std::vector<Part> m_parts;
    std::deque<NotedLine> m_recordedEndings; ///< What trackers recorded, as lines that rules can read.
    std::vector<Sighting> m_lines;
    std::vector<std::size_t> m_owners; ///< The line that each of the haystack's texts is of.
    Haystack m_haystack;
};

std::vector<Part> wholeFiles(const std::vector<FileFacts>& files);
/// Whether a part advanced, after it had done so `progressBefore` times, by more than its ranks finishing a step.
bool trainedAfter(const Part& part, std::int64_t progressBefore);

} // namespace runsleuth
