// What each rank said, and when.
#include "core/base/search.h"
#include "core/ingest/console/prefix.h"
#include "core/verdict/culprits.h"
#include "core/verdict/ranks/tracks.h"

#include <ranges>

namespace runsleuth {

namespace {

using Kind = RankEvent::Kind;

constexpr std::size_t longestText = 600;
/// More warnings would cover a track. The first and the last say most.
constexpr std::size_t mostWarnings = 40;
/// A line with a time is looked for among so many that were noted.
constexpr std::ptrdiff_t linesSearchedForATime = 500;

/// For a line with no time. A launcher reacts at once to a rank's death, so its next line is nearer than the last
/// step; and a rank that gave up did so together with those after it.
std::int64_t timeNear(const FileFacts& file, std::int64_t line, Kind kind) {
    const auto at = std::ranges::lower_bound(file.lines, line, {}, &NotedLine::line);
    const auto isTimed = [](const NotedLine& each) { return each.time != unknown; };
    const auto end = at + std::min(file.lines.end() - at, linesSearchedForATime);
    if (const auto next = std::find_if(at, end, isTimed);
        next != end && next->progressBefore <= at->progressBefore + 1 &&
        (kind == Kind::Fallout || (kind == Kind::Failure && (!next->rank || next->rank == at->rank))))
        return next->time;
    const auto before =
        std::ranges::subrange(at - std::min(at - file.lines.begin(), linesSearchedForATime), at) | std::views::reverse;
    const auto previous = std::ranges::find_if(before, isTimed);
    return previous == before.end() ? unknown : previous->time;
}

void addEvent(const RankSources& sources, const FileFacts& file, RankEvent event, RankTrack& track) {
    if (const NotedLine* line = notedLineAt(file, event.at.line); line != nullptr && event.at.time == unknown)
        event.at.time = line->time;
    event.timeIsStated = event.at.time != unknown && event.kind != Kind::Ended;
    if (event.at.time == unknown)
        event.at.time = timeNear(file, event.at.line, event.kind);
    event.at = sources.clock.place(file, event.at);
    event.file = file.path;
    event.text = shorten(trim(event.text), longestText);
    track.events.push_back(std::move(event));
}

Kind kindOf(const Incident& incident, const RankSources& sources) {
    if (incident.weight >= Incident::Weight::Doubtful)
        return Kind::Error;
    return isItsOwnFailure(incident, sources.hang, sources.complaints) ? Kind::Failure : Kind::Fallout;
}

void addLoggedTrouble(const RankSources& sources, RankReport& report) {
    for (const Sighting& each : sources.scope.lines()) {
        RankTrack* const track = trackOf(report, sources.roster.rankOf(each));
        const Severity severity = track == nullptr ? Severity::Plain : severityOf(peelPrefixes(each.line->text));
        if (severity == Severity::Plain || isInTraceback(each))
            continue;
        const bool isWatchdogs = sources.hang.timedOut && contains(each.line->text, "ProcessGroupNCCL");
        const Kind ofAnError = isWatchdogs ? Kind::Fallout : Kind::Error;
        addEvent(sources, *each.part->file,
                 {.kind = severity == Severity::Warning ? Kind::Warning : ofAnError,
                  .at = {.line = each.line->line},
                  .text = std::string(each.line->body())},
                 *track);
    }
    for (RankTrack& track : report.tracks)
        if (std::vector<RankEvent>& events = track.events; events.size() > mostWarnings)
            events.erase(events.begin() + (mostWarnings / 2), events.end() - (mostWarnings / 2));
}

/// Files are in order by their times. Where those do not tell, an error stream has the last word.
void offerLastLine(const FileFacts& file, std::int64_t line, std::int64_t time,
                   std::map<int, std::pair<std::int64_t, bool>>& latest, RankTrack& track) {
    const bool endsInTraceback =
        std::ranges::any_of(file.tracebacks, [&](const Traceback& each) { return each.lastLine == line; });
    const std::pair standing(endsInTraceback ? std::numeric_limits<std::int64_t>::max() : time,
                             file.format == "console");
    const auto [known, isFirst] = latest.try_emplace(track.rank.value_or(0), standing);
    const bool isSameFile = track.lastLine && track.lastLine->file == file.path;
    if (isSameFile ? line < track.lastLine->line
                   : (isFirst ? standing.first < track.lastTime : standing < known->second))
        return;
    known->second = standing;
    track.lastLine = Evidence{.file = file.path, .line = line};
}

void readLastLine(const Run& run, Evidence& last) {
    const FileFacts& file = *run.file(last.file);
    if (const NotedLine* noted = notedLineAt(file, last.line))
        last.text = noted->text;
    else if (const std::vector<LogLine> lines = run.pages->lines(file.text, last.line, 1); !lines.empty())
        last.text = lines.front().text;
    last.text = shorten(trim(last.text), longestText);
}

} // namespace

void addExtents(const RankSources& sources, RankReport& report) {
    std::map<int, std::pair<std::int64_t, bool>> latest;
    const auto see = [&](const FileFacts& file, const Position& raw, bool isALine, RankTrack& track) {
        const Position at = sources.clock.place(file, raw);
        if (isALine && at.line > 0)
            offerLastLine(file, at.line, at.time, latest, track);
        extend(track, at);
        track.lastTime = std::max(track.lastTime, at.time);
    };
    // Noted lines have their own prefixes, and belong to one launch. Trails have the lines that were not noted.
    for (const Sighting& each : sources.scope.lines())
        if (RankTrack* const track = trackOf(report, sources.roster.rankOf(each)))
            see(*each.part->file, {.time = each.line->time, .line = each.line->line}, true, *track);
    for (const Part& part : sources.scope.parts()) {
        for (const RankTrail& trail : part.file->trails) {
            RankTrack* const track = trackOf(report, sources.roster.rankOf(part, trail.rank));
            if (track != nullptr && trail.last.line > 0 && part.holds(trail.last.line))
                see(*part.file,
                    {.time = part.holds(trail.first.line) ? trail.last.time : unknown, .line = trail.last.line}, true,
                    *track);
        }
        if (RankTrack* const track = part.file->flight ? trackOf(report, part.file->flight->rank) : nullptr)
            for (const std::int64_t time : {part.file->firstTime, part.file->lastTime})
                see(*part.file, {.time = time}, false, *track);
    }
    for (RankTrack& track : report.tracks)
        if (track.lastLine)
            readLastLine(sources.run, *track.lastLine);
    if (report.unlabelled && report.unlabelled->lastLine)
        readLastLine(sources.run, *report.unlabelled->lastLine);
}

void addEvents(const RankSources& sources, RankReport& report) {
    addLoggedTrouble(sources, report);
    for (const Incident& incident : sources.incidents) {
        const Exception& root = incident.root();
        if (RankTrack* const track = isLaunchersError(root) ? nullptr : trackOf(report, incident.rank))
            addEvent(sources, *incident.part->file,
                     {.kind = kindOf(incident, sources), .at = {.line = root.logLine}, .text = root.headline()},
                     *track);
    }
    for (const auto& [rank, listed] : sources.roster.exits())
        if (RankTrack* const track = trackOf(report, rank))
            addEvent(sources, *listed.part->file,
                     {.kind = listed.wasStruckDown() ? Kind::Failure : Kind::Ended,
                      .at = {.line = listed.exit->line},
                      .text = listed.inWords()},
                     *track);
    std::int64_t firstFallout = std::numeric_limits<std::int64_t>::max();
    for (const RankTrack& track : report.tracks)
        for (const RankEvent& event : track.events)
            if (event.kind == Kind::Fallout && event.at.time != unknown)
                firstFallout = std::min(firstFallout, event.at.time);
    for (RankTrack& track : report.tracks) {
        for (RankEvent& event : track.events) {
            // What ended a rank came after its last step, and a failure before its fallout.
            if (event.kind == Kind::Failure && !event.timeIsStated)
                event.at.time = std::min(event.at.time, firstFallout);
            const bool isFinal = event.kind != Kind::Warning && event.kind != Kind::Error;
            if (isFinal && !event.timeIsStated)
                event.at.time = std::max(event.at.time, track.progress.empty() ? unknown : track.progress.back().time);
            event.at.step = isFinal ? track.last.step : unknown;
            extend(track, event.at);
        }
    }
}

} // namespace runsleuth
