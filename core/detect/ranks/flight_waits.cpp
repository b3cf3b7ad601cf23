#include "core/detect/ranks/flight_waits.h"

#include "core/base/search.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

using State = FlightOperation::State;

/// A few ranks make the point.
constexpr std::size_t mostRanksShown = 4;
/// A rank that issued a collective this share of the timeout after the first did came too late for it.
constexpr double shareOfTheTimeout = 0.9;

/// Who came to one collective.
struct Attendance {
    std::vector<int> absent; ///< They have not issued it.
    std::vector<int> late;   ///< They issued it after the others gave up, or their GPU alone has not begun it.
    std::int64_t furthestFinished = 0; ///< The last collective of the group that any member has finished.
};

Attendance attendanceOf(const FlightGroup& group, std::int64_t number) {
    Attendance attendance;
    std::map<int, const FlightOperation*> operations;
    std::int64_t earliest = std::numeric_limits<std::int64_t>::max();
    bool someStarted = false;
    for (const auto& [rank, seat] : group.seats) {
        if (seat.issued < number) {
            attendance.absent.push_back(rank);
            continue;
        }
        attendance.furthestFinished =
            std::max(attendance.furthestFinished, seat.unfinished.value_or(seat.issued + 1) - 1);
        if (const FlightOperation* operation = seat.collective(number)) {
            operations[rank] = operation;
            earliest = operation->time == unknown ? earliest : std::min(earliest, operation->time);
            someStarted = someStarted || operation->state == State::Started;
        }
    }
    for (const auto& [rank, operation] : operations) {
        const double timeout = static_cast<double>(group.seats.at(rank).record().timeoutMilliseconds) / 1000;
        const bool tooLate = operation->time != unknown && timeout > 0 &&
                             secondsBetween(earliest, operation->time) > shareOfTheTimeout * timeout;
        if (tooLate || (someStarted && operation->state == State::Scheduled))
            attendance.late.push_back(rank);
    }
    return attendance;
}

/// An operation that a rank has not got past.
struct Holdup {
    const FlightGroup* group = nullptr;
    const FlightOperation* operation = nullptr; ///< Null where only the counters show it.
    std::int64_t number = 0;
    std::vector<int> waitsFor; ///< Ranks with a dump.
    bool isTransfer = false;
    bool isItsOwn = false;     ///< Nothing but the rank itself holds it up: others finished this, or it came late.
    bool isLeftBehind = false; ///< Others finished the next one too, so it is this rank's GPU that does not answer.

    [[nodiscard]] std::int64_t since() const { return operation == nullptr ? unknown : operation->time; }
};

class WaitGraph {
public:
    explicit WaitGraph(const FlightGroups& job) : m_job(job) {
        for (const auto& [name, group] : job.byName)
            addGroup(group);
        for (auto& [rank, own] : holdups)
            std::ranges::stable_sort(
                own, {}, [](const Holdup& each) { return std::pair(each.operation == nullptr, each.since()); });
    }

    /// Oldest first.
    std::map<int, std::vector<Holdup>> holdups;

    /// Whether nothing that it is stuck in is another rank's doing.
    [[nodiscard]] bool waitsForNobody(int rank) const {
        const auto found = holdups.find(rank);
        if (found == holdups.end())
            return true;
        const auto isAnothers = [](const Holdup& each) { return !each.isTransfer && !each.waitsFor.empty(); };
        return std::ranges::any_of(found->second, &Holdup::isItsOwn) && std::ranges::none_of(found->second, isAnothers);
    }

private:
    void addGroup(const FlightGroup& group) {
        std::map<std::int64_t, Attendance> attendances;
        std::int64_t fewest = std::numeric_limits<std::int64_t>::max();
        for (const auto& entry : group.seats)
            fewest = std::min(fewest, entry.second.issued);
        for (const auto& [rank, seat] : group.seats) {
            addTransfer(group, rank, seat);
            const std::optional<std::int64_t> number =
                m_job.isGloo ? std::min(seat.issued, fewest + 1) : seat.unfinished;
            if (number.value_or(0) <= 0)
                continue;
            if (group.isComparable && !attendances.contains(*number))
                attendances[*number] = attendanceOf(group, *number);
            addCollective(group, rank, *number, attendances[*number]);
        }
    }

    void addCollective(const FlightGroup& group, int rank, std::int64_t number, const Attendance& attendance) {
        const Seat& seat = group.seats.at(rank);
        const bool isLate = std::ranges::binary_search(attendance.late, rank);
        Holdup holdup{
            .group = &group, .operation = seat.collective(number), .number = number, .waitsFor = attendance.absent};
        if (holdup.waitsFor.empty() && !isLate)
            holdup.waitsFor = attendance.late;
        // The root of a broadcast or the like may finish while the others wait.
        const bool needsAll =
            holdup.operation == nullptr || !isOneOf(operationOf(seat.record().calls[holdup.operation->call]),
                                                    {"broadcast", "reduce", "gather", "scatter", "coalesced"});
        const bool othersFinished = !m_job.isGloo && needsAll && attendance.furthestFinished >= number;
        holdup.isItsOwn = holdup.waitsFor.empty() && (isLate || othersFinished);
        holdup.isLeftBehind = othersFinished && holdup.operation != nullptr && attendance.furthestFinished > number;
        // gloo counts a timeout as an end, so only others' absence shows a wait.
        const bool isLast = holdup.operation != nullptr && holdup.operation == &seat.record().operations.back();
        if (!m_job.isGloo || !holdup.waitsFor.empty() || (isLast && !m_job.withoutDump.empty()))
            holdups[rank].push_back(std::move(holdup));
    }

    /// `nccl:send 0->1` and `nccl:recv 1<-0` end with the peer's rank in the group.
    void addTransfer(const FlightGroup& group, int rank, const Seat& seat) {
        static const Pattern peer(R"((?:->|<-)(\d+)$)");
        for (const FlightOperation& operation : seat.record().operations) {
            const FlightCall& call = seat.record().calls[operation.call];
            if (operation.state == State::Completed || !call.pointToPoint || seat.state == nullptr ||
                call.localId != seat.state->localId)
                continue;
            Holdup holdup{.group = &group, .operation = &operation, .number = operation.transfers, .isTransfer = true};
            if (const auto parts = peer.groups(call.name);
                !parts.empty() && smallNumber(parts[1]) < std::ssize(group.members))
                holdup.waitsFor = {group.members[smallNumber(parts[1])]};
            holdups[rank].push_back(std::move(holdup));
            return;
        }
    }

    const FlightGroups& m_job;
};

std::string operationIn(const Holdup& holdup, int rank) {
    if (holdup.operation == nullptr)
        return "a collective";
    const std::string name = operationOf(holdup.group->seats.at(rank).record().calls[holdup.operation->call]);
    return name.substr(0, name.find(' '));
}

RankWait waitOf(int rank, const Holdup& holdup, const FlightGroups& job) {
    const Seat& seat = holdup.group->seats.at(rank);
    RankWait wait{.rank = rank,
                  .operation =
                      operationIn(holdup, rank) + (holdup.isTransfer ? "" : fmt::format(" #{}", holdup.number)),
                  .group = holdup.group->kind,
                  .site = holdup.operation == nullptr ? "" : seat.record().calls[holdup.operation->call].site,
                  .waitsFor = holdup.waitsFor,
                  .since = holdup.since()};
    if (wait.waitsFor.empty() && !holdup.isItsOwn && !job.withoutDump.empty())
        wait.waitsFor = holdup.group->withoutDump;
    wait.evidence = {.file = seat.file->path,
                     .text = fmt::format("rank {} is in {} of {}{}{}", rank, wait.operation, wait.group,
                                         wait.site.empty() ? "" : ", at ", wait.site),
                     .why = "The dump shows this rank waiting."};
    return wait;
}

Evidence evidenceOfLag(int laggard, int waiter, const Holdup& holdup, const FlightGroups& job) {
    const auto seat = holdup.group->seats.find(laggard);
    const bool isAbsent =
        !holdup.isTransfer && seat != holdup.group->seats.end() && seat->second.issued < holdup.number;
    std::string text = fmt::format("rank {} waits for rank {} in {} of {}", waiter, laggard,
                                   operationIn(holdup, waiter), holdup.group->kind);
    if (isAbsent)
        text +=
            fmt::format(": that is collective {}, and rank {} issued {}", holdup.number, laggard, seat->second.issued);
    return {.file = job.dumps.at(laggard)->path,
            .text = std::move(text),
            .why = fmt::format("Rank {} is behind, and waits for nobody.", laggard)};
}

void nameLaggards(const WaitGraph& graph, const FlightGroups& job, Hang& hang) {
    struct Lag {
        Evidence evidence;
        std::string operation;
    };
    std::map<int, Lag> laggards;
    std::set<std::pair<int, bool>> seen;
    for (const auto& [rank, holdups] : graph.holdups) {
        for (const Holdup& holdup : holdups) {
            for (const int other : holdup.waitsFor) {
                const bool isExcused = holdup.isTransfer && graph.holdups.contains(other);
                if (isExcused || !job.dumps.contains(other) || !seen.emplace(other, holdup.isTransfer).second ||
                    !graph.waitsForNobody(other))
                    continue;
                // A collective has a number, so it makes better evidence than a send or a receive.
                if (!holdup.isTransfer || !laggards.contains(other))
                    laggards[other] = {.evidence = evidenceOfLag(other, rank, holdup, job),
                                       .operation = holdup.operation == nullptr ? "" : operationIn(holdup, rank)};
            }
        }
    }
    for (const auto& [rank, holdups] : graph.holdups) {
        const auto left = std::ranges::find_if(holdups, &Holdup::isLeftBehind);
        if (left == holdups.end() || laggards.empty())
            continue;
        Evidence evidence = waitOf(rank, *left, job).evidence;
        evidence.why = fmt::format("Others finished this and later ones, so the GPU of rank {} has stopped too.", rank);
        laggards.try_emplace(rank, Lag{.evidence = std::move(evidence)});
    }
    for (const auto& [rank, lag] : laggards) {
        if (hang.collective.empty())
            hang.collective = lag.operation;
        hang.suspects.push_back(rank);
        if (hang.evidence.size() < mostRanksShown)
            hang.evidence.push_back(lag.evidence);
    }
}

/// For the kinds of group in which someone is held up.
std::vector<GroupStanding> standingsOf(const WaitGraph& graph, const FlightGroups& job) {
    std::set<std::string> kinds;
    std::map<std::pair<const FlightGroup*, int>, const Holdup*> held;
    std::set<std::pair<const FlightGroup*, int>> awaited;
    for (const auto& [rank, holdups] : graph.holdups) {
        for (const Holdup& holdup : holdups) {
            kinds.insert(holdup.group->kind);
            held.try_emplace({holdup.group, rank}, &holdup);
            for (const int other : holdup.isTransfer ? std::vector<int>() : holdup.waitsFor)
                awaited.emplace(holdup.group, other);
        }
    }
    std::vector<GroupStanding> standings;
    for (const auto& [name, group] : job.byName) {
        if (!kinds.contains(group.kind))
            continue;
        for (const auto& [rank, seat] : group.seats) {
            const auto holdup = held.find({&group, rank});
            std::string text = group.isComparable ? fmt::format("done up to #{}", seat.issued) : "nothing pending";
            if (holdup != held.end())
                text = "in " + waitOf(rank, *holdup->second, job).operation;
            standings.push_back({.rank = rank,
                                 .group = group.kind,
                                 .text = std::move(text),
                                 .isBehind = awaited.contains({&group, rank})});
        }
        for (const int rank : group.withoutDump)
            standings.push_back({.rank = rank, .group = group.kind, .text = "no dump"});
    }
    return standings;
}

/// That of a rank which waits for a suspect, where there is one.
std::optional<StackGroup> stuckCollectiveOf(const WaitGraph& graph, const std::vector<int>& suspects) {
    std::optional<StackGroup> stuck;
    for (const auto& [rank, holdups] : graph.holdups) {
        for (const Holdup& holdup : holdups) {
            const Seat& seat = holdup.group->seats.at(rank);
            if (holdup.operation == nullptr || !seat.record().stacks.contains(holdup.operation->call))
                continue;
            const bool isForASuspect = std::ranges::find_first_of(holdup.waitsFor, suspects) != holdup.waitsFor.end();
            if (!stuck || isForASuspect)
                stuck = {.ranks = {rank},
                         .frames = seat.record().stacks.at(holdup.operation->call),
                         .source = "flight recorder",
                         .file = seat.file->path};
            if (isForASuspect)
                return stuck;
        }
    }
    return stuck;
}

} // namespace

Hang waitsInFlightRecords(const FlightGroups& job) {
    const WaitGraph graph(job);
    Hang hang{.standings = standingsOf(graph, job)};
    // Under gloo, a rank that seems to wait for nobody may be waiting for one that left no dump.
    if (!job.isGloo || job.withoutDump.empty())
        nameLaggards(graph, job, hang);
    for (const auto& [rank, holdups] : graph.holdups) {
        // Later operations queue behind the oldest, but one that lacks a rank says more.
        const auto telling = std::ranges::find_if(holdups, [](const Holdup& each) { return !each.waitsFor.empty(); });
        if (std::ranges::binary_search(hang.suspects, rank))
            continue;
        const RankWait& wait = hang.waits[rank] =
            waitOf(rank, telling == holdups.end() ? holdups.front() : *telling, job);
        // One dump alone cannot be held against anything.
        if (!hang.waiting && job.dumps.size() > 1 && (!job.isGloo || telling != holdups.end()))
            hang.waiting = wait.evidence;
    }
    hang.stuckCollective = stuckCollectiveOf(graph, hang.suspects);
    return hang;
}

} // namespace runsleuth
