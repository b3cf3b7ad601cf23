#include "core/verdict/culprits.h"

#include "core/base/search.h"
#include "core/ingest/console/prefix.h"
#include "core/verdict/exception_tree.h"

#include <span>

namespace runsleuth {

namespace {

constexpr int endedBySigterm = -15;

/// What the first pattern of a table that matches any line has in its group.
std::string firstNamed(const Scope& scope, const std::string& table) {
    for (const PatternTable::Entry& entry : PatternTable::named(table).entries) {
        if (const std::vector<Sighting> lines = scope.find(entry.pattern); !lines.empty()) {
            const auto parts = entry.pattern.groups(lines.front().line->body());
            return std::string((parts.empty() ? entry.pattern.groups(lines.front().line->text) : parts).at(1));
        }
    }
    return {};
}

std::optional<int> firstRankNamed(const Scope& scope, const std::string& table) {
    const std::string digits = firstNamed(scope, table);
    return digits.empty() ? std::nullopt : std::optional(smallNumber(digits));
}

std::optional<int> rankThatRaised(const Incidents& incidents, const Incident& root) {
    if (root.rank)
        return root.rank;
    const std::string likeness = root.likeness();
    for (const Incident& copy : incidents)
        if (copy.weight != Incident::Weight::Survived && copy.rank && copy.likeness() == likeness)
            return copy.rank;
    return std::nullopt;
}

/// Of those, the one that torchrun calls the root cause, or else the first.
int firstListed(const Roster& roster, const std::vector<int>& ranks) {
    const auto called =
        std::ranges::find_if(ranks, [&](int rank) { return roster.exits().at(rank).exit->listedAsRootCause; });
    return called == ranks.end() ? ranks.front() : *called;
}

std::vector<int> ranksStruckDown(const Roster& roster) {
    std::vector<int> ranks;
    for (const auto& [rank, listed] : roster.exits())
        if (listed.wasStruckDown())
            ranks.push_back(rank);
    return ranks;
}

/// torchrun's root cause is the earliest to the second, and among equals the lowest rank. Each node prints its own.
/// So it is often a victim, and counts only among ranks that ended by themselves and blamed no peer.
std::optional<int> rankThatExitedFirst(const Outcome& outcome, bool hasOwnFailure) {
    const Roster& roster = outcome.roster;
    std::vector<int> ranks;
    for (const auto& [rank, listed] : roster.exits())
        if (listed.exit->code != endedBySigterm && listed.exit->handling == RankExit::Handling::None &&
            !hasComplained(outcome.complaints, rank) && !(outcome.hang.timedOut && outcome.hang.waits.contains(rank)))
            ranks.push_back(rank);
    if (ranks.empty())
        return std::nullopt;
    if (outcome.complaints.empty())
        return firstListed(roster, ranks);
    // Some of them may be victims whose words have no rank, or were filtered away.
    const bool allAreTold =
        std::ranges::all_of(outcome.complaints, [](const Complaint& each) { return each.rank.has_value(); });
    const bool isSure = ranks.size() == 1 && allAreTold && (hasOwnFailure || !roster.mayHaveSeveralNodes());
    return isSure ? std::optional(ranks.front()) : std::nullopt;
}

/// Where all ranks but one lost a peer, and the launcher did not find that one alive.
std::optional<int> rankThatVanished(const Outcome& outcome) {
    std::set<int> complained;
    for (const Complaint& complaint : outcome.complaints)
        if (complaint.rank)
            complained.insert(*complaint.rank);
    if (complained.size() < 2 || std::ssize(complained) != outcome.roster.size() - 1)
        return std::nullopt;
    int rank = 0;
    while (complained.contains(rank))
        ++rank;
    return outcome.roster.exits().contains(rank) ? std::nullopt : std::optional(rank);
}

/// The host that prefixes the root's line, where that has no rank.
std::string hostOfTheLine(const Incident& root) {
    const NotedLine* const line = notedLineAt(*root.part->file, root.root().logLine);
    const std::string_view label = line == nullptr ? std::string_view() : peelPrefixes(line->text).label;
    return contains(label, "pid=") ? "" : std::string(label);
}

} // namespace

Incidents withJobRanks(Incidents incidents, const Roster& roster) {
    for (Incident& incident : incidents)
        incident.rank = roster.rankOf(*incident.part, *incident.traceback, incident.rootIndex);
    return incidents;
}

bool isItsOwnFailure(const Incident& incident, const Hang& hang, const Complaints& complaints) {
    // A stack with no exception is of a process that crashed. But PyTorch aborts those that waited or saw a mismatch.
    if (incident.root().type.empty())
        return !hang.timedOut && !anyIs(complaints, Complaint::Kind::OutOfStep);
    return !incident.fallout && !complaintIn(incident.root());
}

bool isLaunchersError(const Exception& exception) {
    return PatternTable::named("ranks/launcher-errors").foundIn(matchText(exception));
}

std::optional<int> firstRankToFail(const Scope& scope, const Outcome& outcome, const Incident* root) {
    const bool hasOwnFailure = root != nullptr && isItsOwnFailure(*root, outcome.hang, outcome.complaints);
    if (const std::optional<int> rank = hasOwnFailure ? rankThatRaised(outcome.incidents, *root) : std::nullopt)
        return rank;
    // Where all were struck down together, torchrun's order is only that of their numbers.
    if (const std::vector<int> struck = ranksStruckDown(outcome.roster); !struck.empty())
        return struck.size() > 1 && std::ssize(struck) == outcome.roster.size()
                   ? std::nullopt
                   : std::optional(firstListed(outcome.roster, struck));
    // In a hang, the first to exit is one that waited. Of ranks that are out of step, it is the one that noticed.
    if (!hasOwnFailure && (outcome.hang.timedOut || anyIs(outcome.complaints, Complaint::Kind::OutOfStep) ||
                           !scope.find(PatternTable::named("endings/waited")).empty()))
        return std::nullopt;
    if (const std::optional<int> rank = rankThatExitedFirst(outcome, hasOwnFailure))
        return rank;
    if (const std::optional<int> rank = hasOwnFailure ? std::nullopt : rankThatVanished(outcome))
        return rank;
    if (!outcome.roster.exits().empty())
        return std::nullopt;
    std::optional<int> named = firstRankNamed(scope, "endings/first-rank");
    // A launcher counts the ranks of its own node, which are the job's only where there is no other node.
    if (!named && !outcome.roster.mayHaveSeveralNodes())
        named = firstRankNamed(scope, "endings/first-local-rank");
    const auto mayBeItsOwn = [&](const Complaint& each) { return !each.rank || each.rank == named; };
    return std::ranges::any_of(outcome.complaints, mayBeItsOwn) ? std::nullopt : named;
}

std::string failedHostOf(const AttemptFacts& attempt, const Outcome& outcome, const Incident* root,
                         std::optional<int> rank) {
    const Scope& scope = *attempt.scope;
    const Roster& roster = outcome.roster;
    if (std::string host = firstNamed(scope, "endings/faulty-host"); !host.empty())
        return host;
    const bool hasOwnFailure = root != nullptr && isItsOwnFailure(*root, outcome.hang, outcome.complaints);
    // Where one file has several summaries, it is the next that is about the root.
    for (const RankExit& exit : hasOwnFailure ? std::span(root->part->file->exits) : std::span<const RankExit>())
        if (exit.rank == rank && exit.line > root->traceback->firstLine && !exit.host.empty())
            return exit.host;
    const std::vector<std::string> hosts = roster.hostsOf(rank            ? std::vector{*rank}
                                                          : hasOwnFailure ? std::vector<int>()
                                                                          : outcome.hang.suspects);
    if (const std::string stated = attempt.environment.fact("host");
        hosts == std::vector<std::string>{"localhost"} && !roster.mayHaveSeveralNodes() && !stated.empty())
        return stated;
    if (!hosts.empty())
        return hosts.size() == 1 ? hosts.front() : "";
    if (std::string host = hasOwnFailure ? hostOfTheLine(*root) : ""; !host.empty())
        return host;
    // Any other line that names a host may be a bystander's.
    const bool someSuffered = outcome.hang.timedOut || outcome.hang.waiting || !outcome.complaints.empty();
    if (roster.mayHaveSeveralNodes() && (someSuffered || (rank && !roster.exits().empty())))
        return {};
    const std::string host = firstNamed(scope, "endings/host");
    return host.empty() ? attempt.environment.fact("host") : host;
}

} // namespace runsleuth
