// Lines of the logs: those before the failure, the last of each, and the warnings and errors elsewhere.
#include "core/base/paths.h"
#include "core/base/phrases.h"
#include "core/base/strings.h"
#include "core/ingest/console/digest.h"
#include "core/ingest/console/prefix.h"
#include "core/patterns/pattern.h"
#include "core/report/brief/sections.h"

#include <fmt/core.h>

#include <ranges>
#include <unordered_map>
#include <unordered_set>

namespace runsleuth::brief {

namespace {

/// Far enough back to get past the tracebacks of a node's other ranks.
constexpr std::int64_t linesSearched = 1'500;
constexpr std::size_t mostLinesOfAnExcerpt = 120;
/// Of lines that differ only in their numbers, this many show a trend.
constexpr int mostOfOneShape = 3;
constexpr std::size_t mostLinesOfAnEnd = 40;
constexpr std::size_t mostEndsShown = 8;
/// Telling how a log ends costs one block of its text.
constexpr std::size_t mostLogsCompared = 1'024;
constexpr std::int64_t linesThatTellAnEnd = 4;
constexpr std::size_t mostNotableLines = 60;
constexpr int linesOfAStart = 8;
/// A line of metrics is known from the curves, and a warning's point is at its start.
constexpr std::size_t longestNotableLine = 240;

/// The lines of one log that the launch on show wrote.
struct Stretch {
    const FileFacts* file = nullptr;
    std::int64_t first = 1;
    std::int64_t last = 0;
};

std::vector<Stretch> logsOf(const Run& run) {
    std::vector<Stretch> logs;
    for (const LineSpan& span : run.attempts.back().spans)
        if (const FileFacts* file = run.file(span.file); file != nullptr && span.lastLine > 0)
            logs.push_back({.file = file,
                            .first = std::max<std::int64_t>(span.firstLine, 1),
                            .last = std::min(span.lastLine, file->text.lineCount())});
    std::erase_if(logs, [](const Stretch& log) { return log.last < log.first; });
    return logs;
}

/// Tells the lines that say nothing outside their traceback, which has a section of its own.
class TracebackParts {
public:
    explicit TracebackParts(const FileFacts& file) {
        for (const Traceback& traceback : file.tracebacks)
            for (const Exception& exception : traceback.exceptions)
                for (const Frame& frame : exception.frames)
                    add(frame);
    }

    [[nodiscard]] bool holds(std::int64_t line, std::string_view body) const {
        static const Pattern scaffolding(
            R"(^[\s\^~=*#_|+-]*$|^Traceback \(most|^During handling of the|^The above exception was|^frame #\d+: |^(?:│|╭|╰))");
        return m_lines.contains(line) || m_sources.contains(trim(body)) || scaffolding.foundIn(trim(body));
    }

private:
    void add(const Frame& frame) {
        m_lines.insert(frame.logLine);
        m_sources.insert(trim(frame.source));
        for (const Local& local : frame.locals)
            m_lines.insert(local.logLine);
    }

    std::unordered_set<std::int64_t> m_lines;
    std::unordered_set<std::string_view> m_sources;
};

/// The end of a stretch, with repeats folded. The last line has turn 0, and each before it one more.
std::vector<DraftLine> lastLinesOf(const Run& run, const Stretch& log, std::size_t most) {
    struct Shape {
        int kept = 0;
        std::size_t earliest = 0;
        std::string_view body;
    };
    const TracebackParts parts(*log.file);
    const std::int64_t first = std::max(log.first, log.last - linesSearched + 1);
    const std::vector<LogLine> read = run.pages->lines(log.file->text, first, static_cast<int>(log.last - first + 1));
    std::unordered_map<std::uint64_t, Shape> shapes;
    std::vector<DraftLine> lines;
    for (const LogLine& line : std::views::reverse(read)) {
        const std::string_view body = trim(peelPrefixes(line.text).body);
        if (parts.holds(line.number, body))
            continue;
        Shape& shape = shapes[shapeOf(body)];
        if (shape.kept == mostOfOneShape || shape.body == body) {
            ++lines[shape.earliest].repeats;
        } else if (lines.size() < most) {
            shape = {.kept = shape.kept + 1, .earliest = lines.size(), .body = body};
            lines.push_back({.file = log.file->path,
                             .line = line.number,
                             .text = line.text,
                             .turn = static_cast<int>(lines.size())});
        }
    }
    std::ranges::reverse(lines);
    return lines;
}

/// Where the failure starts to show; nothing where no line of a log does.
std::optional<Stretch> stretchBeforeFailure(const Run& run) {
    if (!run.failure)
        return std::nullopt;
    const auto root = std::ranges::find(run.tracebacks, TracebackGroup::Role::Root, &TracebackGroup::role);
    const bool isRaised = root != run.tracebacks.end();
    const std::string& path = isRaised ? root->file : run.failure->file;
    const std::int64_t last = isRaised ? root->traceback.firstLine - 1 : run.failure->line;
    for (const Stretch& log : logsOf(run))
        if (log.file->path == path && last >= log.first && last <= log.last)
            return Stretch{.file = log.file, .first = log.first, .last = last};
    return std::nullopt;
}

/// Logs whose last lines differ only in their numbers.
struct LikeEnds {
    Stretch shown;
    std::int64_t others = 0;
};

std::uint64_t shapeOfEnd(const Run& run, const Stretch& log) {
    std::string end;
    const std::int64_t first = std::max(log.first, log.last - linesThatTellAnEnd + 1);
    for (const LogLine& line : run.pages->lines(log.file->text, first, static_cast<int>(log.last - first + 1)))
        end += peelPrefixes(line.text).body;
    return shapeOf(end);
}

/// The log that failed and the one that trained furthest come first, and then those that end unlike the rest.
std::vector<LikeEnds> endsOf(const Run& run) {
    const auto weight = [&](const Stretch& log) {
        return std::pair(run.failure && log.file->path == run.failure->file,
                         log.file->path == run.attempts.back().file);
    };
    std::vector<Stretch> logs = logsOf(run);
    // A list of packages is no log, though it is read as one.
    std::erase_if(logs, [&](const Stretch& log) {
        return !weight(log).first && 2 * std::ssize(log.file->packages) > log.file->text.lineCount();
    });
    std::ranges::stable_sort(logs, std::greater<>(), weight);
    std::unordered_map<std::uint64_t, std::size_t> indices;
    std::vector<LikeEnds> ends;
    for (const Stretch& log : logs | std::views::take(mostLogsCompared)) {
        const auto [known, isNew] = indices.emplace(shapeOfEnd(run, log), ends.size());
        if (isNew)
            ends.push_back({.shown = log});
        else
            ++ends[known->second].others;
    }
    std::ranges::stable_sort(ends, std::greater<>(),
                             [&](const LikeEnds& each) { return std::pair(weight(each.shown), -each.others); });
    return ends;
}

/// The first of each kind of warning and error, errors before warnings, and late ones before early ones.
std::vector<DraftLine> warningsAndErrors(const Run& run) {
    std::unordered_set<std::uint64_t> seen;
    std::vector<std::pair<Severity, DraftLine>> found;
    for (const Stretch& log : logsOf(run)) {
        const TracebackParts parts(*log.file);
        for (const NotedLine& noted : log.file->lines) {
            if (noted.line < log.first || noted.line > log.last)
                continue;
            const ConsoleLine line = peelPrefixes(noted.text);
            const Severity severity = severityOf(line);
            if (severity != Severity::Plain && seen.insert(shapeOf(trim(line.body))).second &&
                !parts.holds(noted.line, line.body))
                found.emplace_back(severity, DraftLine{.file = log.file->path,
                                                       .line = noted.line,
                                                       .text = noted.text,
                                                       .longest = longestNotableLine});
        }
    }
    std::ranges::reverse(found);
    std::ranges::stable_sort(found, std::greater<>(), &std::pair<Severity, DraftLine>::first);
    std::vector<DraftLine> lines;
    for (auto& [severity, line] : found | std::views::take(mostNotableLines))
        lines.push_back(std::move(line));
    return lines;
}

} // namespace

DraftSection linesBefore(const Run& run) {
    DraftSection section{.title = "Lines before the failure", .share = 13, .isRawLog = true};
    if (const std::optional<Stretch> log = stretchBeforeFailure(run))
        section.lines = lastLinesOf(run, *log, mostLinesOfAnExcerpt);
    return section;
}

DraftSection endsOfLogs(const Run& run) {
    DraftSection section{.title = "How each log ends", .share = 11, .isRawLog = true};
    const std::optional<Stretch> before = stretchBeforeFailure(run);
    const std::vector<LikeEnds> ends = endsOf(run);
    for (auto [log, others] : ends | std::views::take(mostEndsShown)) {
        if (before && before->file == log.file)
            log.first = before->last + 1;
        if (log.first <= log.last)
            std::ranges::move(lastLinesOf(run, log, ends.size() == 1 ? mostLinesOfAnExcerpt : mostLinesOfAnEnd),
                              std::back_inserter(section.lines));
        if (others > 0)
            section.state(fmt::format("The same ending as in {}: {}.", log.file->path, counted(others, "more log")));
    }
    if (ends.size() > mostEndsShown)
        section.state(fmt::format("Not shown: {}.",
                                  counted(static_cast<std::int64_t>(ends.size() - mostEndsShown), "other ending")));
    return section;
}

DraftSection notableLines(const Run& run) {
    DraftSection section{.title = "Other lines of note", .share = 7, .isRawLog = true};
    const auto add = [&](DraftLine line) {
        const bool isNew = std::ranges::none_of(section.lines, [&](const DraftLine& other) {
            return other.file == line.file && other.line == line.line && other.text == line.text;
        });
        line.turn = static_cast<int>(section.lines.size());
        if (isNew && !line.file.empty())
            section.lines.push_back(std::move(line));
    };
    const auto addEvidence = [&](const Evidence& evidence) {
        add({.file = evidence.file, .line = evidence.line, .text = evidence.text});
    };
    if (run.ending)
        addEvidence(*run.ending);
    for (const Diagnosis& diagnosis : run.diagnoses)
        std::ranges::for_each(diagnosis.evidence, addEvidence);
    if (run.failure)
        std::ranges::for_each(std::views::reverse(run.failure->situation.before), addEvidence);
    for (const Diagnosis& warning : run.warnings)
        std::ranges::for_each(warning.evidence | std::views::take(1), addEvidence);
    std::ranges::for_each(warningsAndErrors(run), add);
    for (const Stretch& log : logsOf(run))
        if (log.file->path == run.attempts.back().file)
            for (const LogLine& line : run.pages->lines(log.file->text, log.first, linesOfAStart))
                if (line.number <= log.last)
                    addEvidence({.file = log.file->path, .line = line.number, .text = line.text});
    std::ranges::stable_sort(section.lines, [](const DraftLine& a, const DraftLine& b) {
        return a.file == b.file ? a.line < b.line : naturalLess(a.file, b.file);
    });
    return section;
}

} // namespace runsleuth::brief
