#include "core/detect/ranks/suspects.h"

#include "core/base/strings.h"
#include "core/detect/ranks/stacks.h"
#include "core/detect/ranks/votes.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

using Handling = RankExit::Handling;

/// A few ranks make the point.
constexpr std::size_t mostRanksShown = 3;
/// Silence marks out several ranks only where they are few: a quarter of the job, and no more than a node.
constexpr std::size_t ranksForEachSilentOne = 4;
constexpr std::size_t mostSilentRanks = 8;
constexpr int endedBySigterm = -15;
constexpr int endedBySigabrt = -6;

bool areFew(const std::vector<int>& ranks, int worldSize) {
    return ranks.size() <= mostSilentRanks &&
           ranks.size() * ranksForEachSilentOne <= static_cast<std::size_t>(worldSize);
}

std::vector<int> ranksListedIn(std::string_view list) {
    std::vector<int> ranks;
    for (const std::string_view rank : split(list, ','))
        ranks.push_back(smallNumber(trim(rank)));
    std::ranges::sort(ranks);
    return ranks;
}

/// A rank that ended by itself with an error gave up too, though its output may have been filtered away.
bool endedByItself(const Roster& roster, int rank) {
    const auto listed = roster.exits().find(rank);
    return listed != roster.exits().end() && listed->second.exit->code != endedBySigterm &&
           (listed->second.exit->handling == Handling::None || listed->second.exit->code == endedBySigabrt);
}

bool hasLines(const Testimony& testimony, int rank) {
    return std::ranges::any_of(testimony.scope.parts(), [&](const Part& part) {
        return std::ranges::any_of(part.file->trails, [&](const RankTrail& trail) {
            return testimony.roster.rankOf(part, trail.rank) == rank;
        });
    });
}

/// The one place at which all of these ranks gave up; null where there are several, or a rank shows none.
const StackGroup* commonPlaceOf(const Testimony& testimony, std::size_t ranks) {
    const auto found = std::ranges::find_if(testimony.stacks, [&](const StackGroup& group) {
        return group.ranks.size() == ranks && std::ranges::includes(testimony.gaveUp, group.ranks);
    });
    return found == testimony.stacks.end() ? nullptr : &*found;
}

Evidence evidenceOf(const StackGroup& group, std::string why) {
    return {.file = group.file,
            .line = group.line,
            .text = fmt::format("{} at {}, by {}", group.ranks.empty() ? "a process" : namedRanks(group.ranks),
                                placeIn(group.frames), group.source),
            .why = std::move(why)};
}

std::map<int, std::int64_t> lastStepsIn(const Testimony& testimony) {
    std::map<int, std::int64_t> steps;
    for (const Part& part : testimony.scope.parts())
        for (const Series& series : part.file->series)
            if (const std::optional<int> rank = testimony.roster.rankOf(part, series);
                rank && abscissaOf(series) == Abscissa::Step && part.holds(series.last.at.line))
                steps[*rank] = std::max(steps[*rank], series.last.at.step);
    return steps;
}

} // namespace

Suspicion namedByPyTorch(const Testimony& testimony) {
    static const Pattern barrier(R"(Ranks? ([\d, ]+) failed to pass monitoredBarrier)");
    static const Pattern desync(R"(\[([\d, ]+)\] (?:finished collective #\d+, but didn't join|are the lagging ranks))");
    // Both count within their group. The barrier is watched by the group's first rank.
    for (const Sighting& each : testimony.scope.find(barrier))
        if (testimony.roster.rankOf(each).value_or(0) == 0)
            return {.ranks = ranksListedIn(barrier.groups(each.line->text).at(1)),
                    .evidence = {each.evidence("The barrier names the ranks that did not reach it.")}};
    const std::vector<Sighting> reports = testimony.scope.find(desync);
    if (reports.empty() || !testimony.watchdogs.areOfTheWholeJob())
        return {};
    Suspicion suspicion{.ranks = ranksListedIn(desync.groups(reports.front().line->text).at(1)),
                        .evidence = {reports.front().evidence("PyTorch's own report names the ranks that lag.")}};
    std::erase_if(suspicion.ranks, [&](int rank) { return testimony.gaveUp.contains(rank); });
    return suspicion;
}

Suspicion behindByCounters(const Testimony& testimony) {
    const Watchdogs& watchdogs = testimony.watchdogs;
    if (!watchdogs.areOfTheWholeJob())
        return {};
    const WatchdogTimeout& timeout = watchdogs.timeouts.begin()->second;
    Suspicion suspicion;
    for (const auto& [rank, counters] : watchdogs.counters) {
        const bool isBehind =
            counters.enqueued == counters.completed && (timeout.number < 0 || counters.enqueued < timeout.number);
        if (!isBehind || testimony.gaveUp.contains(rank))
            continue;
        suspicion.ranks.push_back(rank);
        if (suspicion.evidence.size() < mostRanksShown)
            suspicion.evidence.push_back(counters.sighting.evidence(
                fmt::format("Rank {} had finished all that it issued, so it never joined this collective.", rank)));
    }
    suspicion.evidence.push_back(timeout.sighting.evidence("The collective that timed out."));
    return suspicion;
}

Suspicion deafToSignals(const Testimony& testimony) {
    const Roster& roster = testimony.roster;
    std::vector<int> forced;
    bool signalIsFatal = false;
    for (const auto& [rank, listed] : roster.exits()) {
        signalIsFatal = signalIsFatal || listed.exit->code == endedBySigterm;
        if (listed.exit->handling == Handling::Forced && !testimony.gaveUp.contains(rank))
            forced.push_back(rank);
    }
    // A handler in Python does not run while its process waits in a collective, so such a rank needs force too.
    if (forced.size() != 1 || (!signalIsFatal && std::ssize(testimony.gaveUp) != roster.size() - 1))
        return {};
    return {.ranks = forced,
            .evidence = {roster.exits()
                             .at(forced.front())
                             .evidence(fmt::format("Rank {} alone ignored the launcher's signal, as a process does "
                                                   "that is stopped or stuck in the kernel.",
                                                   forced.front()))}};
}

Suspicion busyElsewhere(const Testimony& testimony) {
    Suspicion suspicion;
    for (const StackGroup* group : oddStacksAmong(testimony.stacks, testimony.gaveUp, testimony.roster.size())) {
        suspicion.ranks.insert(suspicion.ranks.end(), group->ranks.begin(), group->ranks.end());
        if (suspicion.evidence.size() < mostRanksShown)
            suspicion.evidence.push_back(evidenceOf(*group, "It was here while the others waited."));
    }
    std::ranges::sort(suspicion.ranks);
    if (!suspicion.evidence.empty())
        suspicion.evidence.push_back(evidenceOf(testimony.stacks.back(), "Where most ranks were."));
    return suspicion;
}

Suspicion withoutADump(const Testimony& testimony) {
    std::vector<int> ranks = testimony.dumps.withoutDump;
    std::erase_if(ranks,
                  [&](int rank) { return testimony.gaveUp.contains(rank) || endedByItself(testimony.roster, rank); });
    // NCCL's watchdog has all ranks dump at once. Under gloo each dumps as it gives up, if the launcher lets it.
    const bool standOut = ranks.size() == 1 || (!testimony.dumps.isGloo && areFew(ranks, testimony.roster.size()));
    if (ranks.empty() || !standOut || testimony.dumps.dumps.size() < 2)
        return {};
    return {.ranks = ranks,
            .evidence = {{.file = testimony.dumps.dumps.begin()->second->path,
                          .text = fmt::format("{} ranks left a dump, and {} did not", testimony.dumps.dumps.size(),
                                              namedRanks(ranks)),
                          .why = "A rank that is dead or frozen writes none."}}};
}

Suspicion leftOver(const Testimony& testimony) {
    const Watchdogs& watchdogs = testimony.watchdogs;
    std::vector<int> silent;
    for (int rank = 0; rank < testimony.roster.size(); ++rank) {
        const auto counters = watchdogs.counters.find(rank);
        const bool hasWorkPending =
            counters != watchdogs.counters.end() && counters->second.enqueued != counters->second.completed;
        if (!testimony.gaveUp.contains(rank) && !hasWorkPending && !endedByItself(testimony.roster, rank))
            silent.push_back(rank);
    }
    // A launcher may pass on the output of one rank only.
    if (silent.empty() || testimony.gaveUp.empty() ||
        (testimony.gaveUp.size() == 1 && !hasLines(testimony, silent.front())))
        return {};
    const std::string why =
        fmt::format("{} of the ranks gave up waiting, and {} did not.", testimony.gaveUp.size(), namedRanks(silent));
    const bool isLastOne = silent.size() == 1 && std::ssize(testimony.gaveUp) == testimony.roster.size() - 1;
    if (!watchdogs.timeouts.empty()) {
        // The launcher stops the job once the first rank exits, which may be before another's timeout.
        const bool isSure = isLastOne
                                ? watchdogs.agree() || (watchdogs.lingered && watchdogs.ranksAreCertain)
                                : watchdogs.agree() && watchdogs.lingered && areFew(silent, testimony.roster.size());
        return isSure
                   ? Suspicion{.ranks = silent, .evidence = {watchdogs.timeouts.begin()->second.sighting.evidence(why)}}
                   : Suspicion();
    }
    const StackGroup* const place = isLastOne ? commonPlaceOf(testimony, testimony.gaveUp.size()) : nullptr;
    return place == nullptr ? Suspicion() : Suspicion{.ranks = silent, .evidence = {evidenceOf(*place, why)}};
}

std::optional<Mismatch> differentFingerprintsIn(const Testimony& testimony) {
    static const Pattern own(
        R"(is running collective: CollectiveFingerPrint\((?:SequenceNumber=(\d+),? ?)?OpType=(\w+)(?:, TensorShape=(\[[\d, ]*\]))?)");
    std::map<std::string, Ballot> bySequence;
    std::map<int, const Complaint*> sources;
    for (const Complaint& complaint : testimony.complaints) {
        const auto parts = own.groups(complaint.exception->message);
        if (parts.empty() || !complaint.rank || !sources.try_emplace(*complaint.rank, &complaint).second)
            continue;
        bySequence[std::string(parts[1])][*complaint.rank] =
            fmt::format("{}{}{}", parts[2], parts[3].empty() ? "" : " of shape ", parts[3]);
    }
    for (const auto& [sequence, ballot] : bySequence) {
        if (std::optional<Mismatch> mismatch = mismatchIn(ballot, "")) {
            const int shown = mismatch->ranks.empty() ? ballot.begin()->first : mismatch->ranks.front();
            mismatch->evidence = {sources.at(shown)->evidence(fmt::format("What rank {} issued.", shown))};
            return mismatch;
        }
    }
    return std::nullopt;
}

std::optional<Mismatch> aheadOfTheRest(const Testimony& testimony) {
    const int size = testimony.roster.size();
    const StackGroup* const place = size > 2 ? commonPlaceOf(testimony, size - 1) : nullptr;
    const std::map<int, std::int64_t> steps = lastStepsIn(testimony);
    if (place == nullptr || std::ssize(steps) != size ||
        !std::ranges::all_of(place->ranks, [&](int rank) { return steps.contains(rank); }))
        return std::nullopt;
    const auto ahead = std::ranges::max_element(steps, {}, [](const auto& entry) { return entry.second; });
    const std::int64_t usual = steps.at(place->ranks.front());
    const bool othersAgree = std::ranges::all_of(place->ranks, [&](int rank) { return steps.at(rank) == usual; });
    if (!othersAgree || ahead->second == usual)
        return std::nullopt;
    return Mismatch{.ranks = {ahead->first},
                    .detail =
                        fmt::format("rank {} finished step {} without the {} at {} that all others wait in",
                                    ahead->first, ahead->second, waitingCallIn(place->frames), placeIn(place->frames)),
                    .evidence = {evidenceOf(*place, fmt::format("Their last step is {}, and that of rank {} is {}.",
                                                                usual, ahead->first, ahead->second))}};
}

} // namespace runsleuth
