#include "core/verdict/endings.h"

#include "core/ingest/console/digest.h"
#include "core/verdict/completion.h"

#include <span>

namespace runsleuth {

namespace {

/// Two clocks may be in different zones, which only a gap of more than a day rules out.
constexpr double widestZoneGapSeconds = 86'400;
/// LSF gives the reason and the exit status together. Words further on are of a later job that shares the file.
constexpr std::int64_t linesOfAReport = 3;
/// A tracker's summary has a line for each metric.
constexpr std::int64_t longestSummary = 100;
/// The lines of training that a summary is told from are among the last that were noted.
constexpr std::size_t linesComparedWithASummary = 2000;

/// PyTorch prints a C++ stack under its warnings too, as when ranks lose their store while they shut down.
bool standsUnderAWarning(const Sighting& sighting) {
    const std::vector<NotedLine>& lines = sighting.part->file->lines;
    const auto own = std::ranges::lower_bound(lines, sighting.line->line, {}, &NotedLine::line);
    return own != lines.begin() && PatternTable::named("endings/warned").foundIn(std::prev(own)->text);
}

/// A step of a job that failed, and was run again with success.
bool isRetriedStep(const Sighting& sighting, const Scope& scope) {
    static const Pattern step(R"(^sacct: job \S+\.\d+ state (\w+))");
    if (!step.foundIn(sighting.line->text))
        return false;
    const std::vector<Sighting> steps = scope.find(step);
    return step.groups(steps.back().line->text)[1] == "COMPLETED";
}

std::optional<Evidence> wordsOfFailure(const Scope& scope, const Endings& endings) {
    const auto stands = [&](const Sighting& words) { return !words.line->fromKernel && !endings.survived(words); };
    for (const Sighting& words : scope.find(PatternTable::named("endings/failed")))
        if (stands(words) && !isRetriedStep(words, scope))
            return words.evidence("The job ended in failure.");
    for (const Sighting& words : scope.find(PatternTable::named("endings/native-error")))
        if (!endings.completion && stands(words) && !standsUnderAWarning(words))
            return words.evidence("The job ended in failure.");
    return std::nullopt;
}

} // namespace

bool onlySummaryFollows(const Part& part, std::int64_t line, std::int64_t progressBefore) {
    if (part.goesOn || part.progressTo - progressBefore > longestSummary)
        return false;
    const std::vector<NotedLine>& all = part.file->lines;
    std::span<const NotedLine> lines(all.begin(), std::ranges::upper_bound(all, part.lastLine, {}, &NotedLine::line));
    lines = lines.last(std::min(lines.size(), linesComparedWithASummary));
    std::map<std::uint64_t, int> copies;
    for (const NotedLine& each : lines)
        ++copies[shapeOf(each.body())];
    std::int64_t progress = progressBefore;
    std::int64_t repeated = 0;
    for (const NotedLine& each : lines) {
        if (each.line > line && each.progressBefore > progress) {
            repeated += each.progressBefore - progress - (copies[shapeOf(each.body())] == 1 ? 1 : 0);
            progress = each.progressBefore;
        }
    }
    return !trainedAfter(part, progress - repeated);
}

bool isInTraceback(const Sighting& sighting) {
    return std::ranges::any_of(sighting.part->file->tracebacks, [&](const Traceback& traceback) {
        return sighting.line->line >= traceback.firstLine && sighting.line->line <= traceback.lastLine;
    });
}

bool Endings::completedAfter(const Part& part, std::int64_t line) const {
    const auto found = completedAt.find(&part);
    return found != completedAt.end() && found->second > line;
}

bool Endings::survived(const Sighting& sighting) const {
    const Part& part = *sighting.part;
    const NotedLine& line = *sighting.line;
    if (std::ranges::find(reports, &line, &Sighting::line) != reports.end())
        return std::ranges::any_of(reports, [&](const Sighting& other) {
            return other.part == &part && other.line->line > line.line + linesOfAReport;
        });
    // A job script's complaints go to another file than the training that follows them.
    if ((anythingTrained || imposed) && PatternTable::named("endings/set-up-noise").foundIn(line.body()))
        return true;
    if (!trainedAfter(part, line.progressBefore))
        return isDated(line.time) && isDated(lastTrainedAt) &&
               secondsBetween(line.time, lastTrainedAt) > widestZoneGapSeconds;
    if (part.goesOn || std::ranges::find(finalWords, &line, &Sighting::line) == finalWords.end())
        return true;
    return completedAfter(part, line.line) || part.progressTo - line.progressBefore > bufferedLines;
}

Endings endingsOf(const Scope& scope, std::optional<Evidence> planReached) {
    Endings endings{.finalWords = scope.find(PatternTable::named("endings/final")),
                    .reports = scope.find(PatternTable::named("endings/report"))};
    for (const Sighting& words : wordsOfCompletion(scope)) {
        endings.completedAt[words.part] = words.line->line;
        endings.completion = words.evidence("The run says that it reached its end.");
    }
    // One task of a job may exit with no error while the others wait for it.
    const bool aTaskGoesOn = std::ranges::any_of(
        scope.parts(), [](const Part& part) { return part.file->format == recordFormatName && !part.file->ending; });
    for (const Part& part : scope.parts()) {
        endings.anythingTrained = endings.anythingTrained || part.advances() > 0;
        endings.lastTrainedAt = std::max(endings.lastTrainedAt, part.file->progress.last.time);
        if (const auto& recorded = part.file->ending; recorded && part.holds(0) && (recorded->failed || !aTaskGoesOn))
            (recorded->failed ? endings.failure : endings.completion) =
                Evidence{.file = part.file->path, .text = recorded->text};
        if (!endings.completion)
            endings.completion = printedTotalReached(part);
    }
    if (!endings.completion)
        endings.completion = std::move(planReached);
    for (const Sighting& words : scope.find(PatternTable::named("endings/imposed")))
        if (!endings.imposed && !words.line->fromKernel && !endings.survived(words))
            endings.imposed = words;
    if (std::optional<Evidence> words = wordsOfFailure(scope, endings))
        endings.failure = std::move(words);
    return endings;
}

} // namespace runsleuth
