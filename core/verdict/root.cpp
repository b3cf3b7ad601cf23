#include "core/verdict/root.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/verdict/clocks.h"
#include "core/verdict/culprits.h"
#include "core/verdict/exception_tree.h"

namespace runsleuth {

namespace {

using Weight = Incident::Weight;

/// Every rule is tried on each suspect, and the cause is hardly ever in the seventh different error.
constexpr std::size_t mostSuspects = 6;

bool isPrimary(const Incident& incident) {
    return !incident.fallout;
}

/// When each part's first incident was, on one clock. Empty where the clocks cannot all be compared.
std::map<const Part*, std::int64_t> timesOf(const Incidents& incidents) {
    std::map<const Part*, std::int64_t> times;
    for (const Incident& incident : incidents) {
        if (times.contains(incident.part))
            continue;
        const std::int64_t time = incident.traceback->time.value_or(unknown);
        const std::optional<std::int64_t> shift = clockShift(*incident.part->file, *incidents.front().part->file);
        if (!isDated(time) || !shift)
            return {};
        times[incident.part] = time + *shift;
    }
    return times;
}

/// What a process printed as a signal other than its own abort ended it.
bool isCrashStack(const Incident& incident) {
    const Exception& root = incident.root();
    return root.type.empty() && root.message.starts_with("Fatal Python error") && !contains(root.message, "Aborted");
}

/// Surest first, and the launcher's word last. Among equals, times order the files, and within one file the lines do.
Incidents inOrderOfSuspicion(Incidents incidents) {
    std::map<const Part*, std::int64_t> times = timesOf(incidents);
    std::ranges::stable_sort(incidents, {}, [&](const Incident& incident) {
        return std::tuple(isLaunchersError(incident.root()), !isCrashStack(incident), incident.root().type.empty(),
                          incident.weight, incident.traceback->origin == TracebackOrigin::Native, times[incident.part]);
    });
    return incidents;
}

Failure locateFailure(const AttemptFacts& attempt, const Outcome& outcome, const Incident* root) {
    const std::optional<int> rank = firstRankToFail(*attempt.scope, outcome, root);
    Failure failure{.rank = rank,
                    .step = attempt.reach.lastStep,
                    .lastGoodStep = attempt.reach.lastStep,
                    .counts = attempt.reach.counts,
                    .host = failedHostOf(attempt, outcome, root, rank)};
    if (const std::optional<StackGroup>& stuck = outcome.hang.stuckCollective;
        stuck && !rank && (outcome.hang.timedOut || outcome.hang.waiting) && (root == nullptr || root->fallout))
        for (const Frame& frame : stuck->frames)
            if (frame.own)
                failure.frame = frame;
    // Where a rank died without a word, the error and the line are only those of a rank that lost it.
    if (root == nullptr || (rank && root->rank != rank && complaintIn(root->root())))
        return failure;
    if (!root->root().type.empty())
        failure.exception = root->root();
    if (const Frame* frame = root->ownFrame())
        failure.frame = *frame;
    failure.frameIsOnlyWhereItSurfaced =
        PatternTable::named("exceptions/asynchronous").foundIn(firstLine(root->root().message));
    failure.file = root->part->file->path;
    failure.line = root->root().logLine;
    return failure;
}

} // namespace

Incidents suspectsAmong(const Incidents& incidents, const Endings& endings, bool knownToHaveFailed) {
    Incidents found;
    std::ranges::copy_if(incidents, std::back_inserter(found),
                         [](const Incident& incident) { return incident.weight < Weight::Doubtful; });
    // An error that may have been caught is still a better lead than fallout, but not than the scheduler's word.
    if ((knownToHaveFailed || !found.empty()) && std::ranges::none_of(found, isPrimary))
        std::ranges::copy_if(incidents, std::back_inserter(found), [&](const Incident& incident) {
            return incident.weight == Weight::Doubtful && isPrimary(incident) &&
                   (reachedTheTop(*incident.traceback) || (!endings.completion && !endings.imposed));
        });
    if (std::ranges::any_of(found, isPrimary))
        std::erase_if(found, std::not_fn(isPrimary));

    Incidents suspects;
    std::set<std::string> seen;
    for (const Incident& incident : inOrderOfSuspicion(std::move(found)))
        if (suspects.size() < mostSuspects && seen.insert(incident.likeness()).second)
            suspects.push_back(incident);
    return suspects;
}

Root rootOf(const AttemptFacts& attempt, const Outcome& outcome) {
    Root root{.suspects = suspectsAmong(outcome.incidents, outcome.endings, outcome.isSureFailure())};
    root.failure = locateFailure(attempt, outcome, root.incident());
    return root;
}

} // namespace runsleuth
