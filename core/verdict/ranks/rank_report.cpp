#include "core/verdict/ranks/rank_report.h"

#include "core/base/phrases.h"
#include "core/detect/ranks/stacks.h"
#include "core/verdict/attempts.h"
#include "core/verdict/culprits.h"
#include "core/verdict/ranks/folds.h"
#include "core/verdict/ranks/tracks.h"

#include <fmt/core.h>

#include <numeric>

namespace runsleuth {

namespace {

/// Time, where it tells at least half of the tracks' ends. Lines are in order only within one file.
RankReport::Axis axisOf(const RankReport& report) {
    std::set<std::string> files;
    std::ptrdiff_t timed = 0;
    std::ptrdiff_t recorded = 0;
    const auto see = [&](const RankTrack& track) {
        recorded += track.last == Position() ? 0 : 1;
        timed +=
            track.last.time != unknown && (track.progress.empty() || track.progress.back().time != unknown) ? 1 : 0;
        if (track.lastLine)
            files.insert(track.lastLine->file);
        for (const RankEvent& event : track.events)
            files.insert(event.file);
    };
    std::ranges::for_each(report.tracks, see);
    if (report.unlabelled)
        see(*report.unlabelled);
    if (timed > 0 && 2 * timed >= recorded)
        return RankReport::Axis::Time;
    return files.size() == 1 ? RankReport::Axis::Line : RankReport::Axis::Step;
}

std::string withHosts(const std::vector<int>& ranks, const Roster& roster) {
    const std::string hosts = namedHosts(roster.hostsOf(ranks));
    return namedRanks(ranks) + (hosts.empty() ? "" : " on " + hosts);
}

std::string blameOf(const RankSources& sources) {
    const std::optional<Failure>& failure = sources.run.failure;
    if (failure && failure->rank)
        return sentence(withHosts({*failure->rank}, sources.roster) + " failed first");
    if (failure && sources.hang.mismatch)
        return sentence(sources.hang.mismatch->detail);
    if (failure && !failure->suspectRanks.empty())
        return sentence("the others waited for " + withHosts(failure->suspectRanks, sources.roster));
    if (sources.run.status == Status::Failed)
        return "These files do not show which rank was at fault.";
    return sources.run.status == Status::Completed ? "The run completed." : "No rank shows a failure.";
}

std::string headlineOf(const RankSources& sources, const RankReport& report) {
    if (report.tracks.empty())
        return "Nothing in this run's files names a rank.";
    std::vector<int> all(report.tracks.size());
    std::iota(all.begin(), all.end(), 0);
    const std::ptrdiff_t hosts = std::ssize(sources.roster.hostsOf(all));
    std::string text = fmt::format("{} The files show {}{}.", blameOf(sources), counted(std::ssize(all), "rank"),
                                   hosts > 1 ? " on " + counted(hosts, "host") : "");
    std::erase_if(all, [&](int rank) { return !report.tracks[rank].timesSlower; });
    if (!all.empty())
        text += " " +
                sentence(withHosts(all, sources.roster) + (all.size() > 1 ? " are" : " is") + " slower than the rest");
    return text;
}

} // namespace

RankReport rankReportOf(const Run& run, const Task& task) {
    std::vector<std::vector<Part>> attempts = splitAttempts(run.files);
    const Scope scope(std::move(attempts[std::clamp<std::size_t>(run.attempts.size(), 1, attempts.size()) - 1]));
    const Roster roster(scope);
    const Incidents incidents = withJobRanks(incidentsOf(scope, endingsOf(scope)), roster);
    const Complaints complaints = complaintsIn(scope, roster);
    const Hang hang = hangIn(scope, roster, complaints);
    const RankClock clock(scope);
    const RankSources sources{.run = run,
                              .scope = scope,
                              .roster = roster,
                              .incidents = incidents,
                              .complaints = complaints,
                              .hang = hang,
                              .clock = clock};

    RankReport report{.stacks = stackGroupsIn(scope, roster, complaints)};
    for (int rank = 0; rank < roster.size(); ++rank)
        report.tracks.push_back({.rank = rank, .host = roster.hostOf(rank)});
    if (!report.tracks.empty())
        addProgress(sources, report, task);
    addExtents(sources, report);
    addEvents(sources, report);
    addStates(sources, report);
    report.folds = foldsOf(report.tracks, roster);
    report.axis = axisOf(report);
    report.headline = headlineOf(sources, report);
    if (std::ranges::count(report.tracks, RankState::Waiting, &RankTrack::state) > 0) {
        const Failure failure = run.failure.value_or(Failure());
        report.waits = waitFoldsOf(hang, failure.rank ? std::vector{*failure.rank} : failure.suspectRanks);
        report.collectives = collectiveTableOf(hang);
        report.stuckCollective = hang.stuckCollective;
    }
    return report;
}

} // namespace runsleuth
