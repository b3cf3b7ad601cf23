#include "core/detect/ranks/flight_order.h"

#include "core/detect/ranks/votes.h"

#include <fmt/core.h>

#include <ranges>
#include <span>

namespace runsleuth {

namespace {

/// A collective whose sizes differ may complete, and the job hang a few later.
constexpr std::int64_t collectivesLookedBack = 8;
/// More witnesses to the usual order would only cost time.
constexpr int mostWitnesses = 16;
/// One witness against one rank does not say which of the two is wrong.
constexpr int fewestWitnesses = 2;
constexpr std::size_t mostRanksShown = 2;

Ballot ballotOf(const FlightGroup& group, std::int64_t number) {
    Ballot ballot;
    for (const auto& [rank, seat] : group.seats)
        if (const FlightOperation* operation = seat.collective(number)) {
            const FlightCall& call = seat.record().calls[operation->call];
            ballot[rank] = callInWords(operationOf(call), call.elements, call.type);
        }
    return ballot;
}

Ballot ballotOfSiblings(const FlightGroups& job, const FlightGroup& group, std::int64_t number) {
    Ballot ballot;
    for (const auto& [name, sibling] : job.byName)
        if (sibling.kind == group.kind)
            ballot.merge(ballotOf(sibling, number));
    return ballot;
}

/// The first collective of a group that some member may be stuck in.
std::int64_t frontOf(const FlightGroup& group) {
    std::int64_t front = std::numeric_limits<std::int64_t>::max();
    for (const auto& [rank, seat] : group.seats)
        front = std::min(front, seat.unfinished.value_or(seat.issued));
    return front;
}

Evidence evidenceOfCall(int rank, const Seat& seat, const FlightOperation& operation, const std::string& kind) {
    const FlightCall& call = seat.record().calls[operation.call];
    return {.file = seat.file->path,
            .text = fmt::format("rank {}, collective {} of {}: {}{}{}", rank, operation.collectives, kind,
                                callInWords(operationOf(call), call.elements, call.type),
                                call.site.empty() ? "" : ", at ", call.site)};
}

/// One line for each different call, that of an odd rank first.
Mismatch withEvidence(Mismatch mismatch, const FlightGroup& group, std::int64_t number) {
    std::set<std::string> shown;
    for (const auto& [rank, call] : ballotOf(group, number)) {
        if (!shown.insert(call).second)
            continue;
        const Seat& seat = group.seats.at(rank);
        const bool isOdd = std::ranges::binary_search(mismatch.ranks, rank);
        Evidence evidence = evidenceOfCall(rank, seat, *seat.collective(number), group.kind);
        evidence.why = isOdd ? "This differs from what most ranks issued." : "What another rank issued at that point.";
        mismatch.evidence.insert(isOdd ? mismatch.evidence.begin() : mismatch.evidence.end(), std::move(evidence));
    }
    mismatch.evidence.resize(std::min(mismatch.evidence.size(), mostRanksShown));
    return mismatch;
}

std::optional<Mismatch> differenceAt(const FlightGroups& job, const FlightGroup& group, std::int64_t number,
                                     bool knownToDiffer) {
    const std::string place = fmt::format(" as collective {} of {}", number, group.kind);
    std::optional<Mismatch> own = mismatchIn(ballotOf(group, number), place);
    if (own ? own->ranks.empty() : knownToDiffer) {
        // Sibling groups may differ by design, as pipeline stages do, but then by whole groups.
        const std::optional<Mismatch> wider = mismatchIn(ballotOfSiblings(job, group, number), place);
        if (wider && wider->ranks.size() == 1 && group.seats.contains(wider->ranks.front()))
            own = wider;
    }
    return own ? std::optional(withEvidence(std::move(*own), group, number)) : std::nullopt;
}

const FlightOperation* lastCollectiveOf(const FlightRecord& record) {
    for (const FlightOperation& operation : std::views::reverse(record.operations))
        if (!record.calls[operation.call].pointToPoint && operation.collectives > 0)
            return &operation;
    return nullptr;
}

/// How many collectives a rank had issued in a group, by the time of one of its operations.
std::optional<std::int64_t> issuedBefore(const FlightRecord& record, const FlightOperation& point,
                                         const std::string& localId) {
    for (const FlightOperation& later : std::span(record.operations).subspan(&point - record.operations.data()))
        if (const FlightCall& call = record.calls[later.call]; call.localId == localId && !call.pointToPoint)
            return later.collectives - 1;
    const auto state = std::ranges::find(record.groups, localId, &GroupState::localId);
    return state == record.groups.end() || state->collectives < 0 ? std::nullopt : std::optional(state->collectives);
}

/// One rank's account of a collective that another lacks.
struct Witness {
    int rank = 0;
    const Seat* seat = nullptr;
    const FlightOperation* operation = nullptr;
};

/// Where a rank's last collective is one that the others issue only after the one that it lacks, one of those others.
std::optional<Witness> witnessToASkip(const FlightGroups& job, const FlightGroup& group, const Seat& laggard) {
    const FlightOperation* const last = lastCollectiveOf(laggard.record());
    if (last == nullptr)
        return std::nullopt;
    const std::string& localId = laggard.record().calls[last->call].localId;
    std::optional<Witness> first;
    int against = 0;
    int witnesses = 0;
    for (const auto& [name, sibling] : job.byName) {
        for (auto each = sibling.seats.begin();
             sibling.kind == group.kind && each != sibling.seats.end() && witnesses < mostWitnesses; ++each) {
            const FlightOperation* const lacked = each->second.collective(laggard.issued + 1);
            const auto before =
                lacked == nullptr ? std::nullopt : issuedBefore(each->second.record(), *lacked, localId);
            if (!before)
                continue;
            ++witnesses;
            if (*before < last->collectives && ++against == 1)
                first = {.rank = each->first, .seat = &each->second, .operation = lacked};
        }
    }
    return against >= fewestWitnesses && against > 2 * (witnesses - against) ? first : std::nullopt;
}

std::string callAndSite(const FlightRecord& record, const FlightOperation& operation) {
    const FlightCall& call = record.calls[operation.call];
    return operationOf(call) + (call.site.empty() ? "" : " at " + call.site);
}

} // namespace

std::optional<Mismatch> differentCollectivesIn(const FlightGroups& job, bool knownToDiffer) {
    std::optional<Mismatch> undecided;
    for (const auto& [name, group] : job.byName) {
        const std::int64_t front = frontOf(group);
        for (std::int64_t number = std::max<std::int64_t>(front - collectivesLookedBack, 1);
             group.isComparable && number <= front; ++number) {
            std::optional<Mismatch> mismatch = differenceAt(job, group, number, knownToDiffer);
            if (!mismatch)
                continue;
            if (!mismatch->ranks.empty())
                return mismatch;
            undecided = undecided ? undecided : mismatch;
            break;
        }
    }
    return undecided;
}

std::optional<Mismatch> skippedCollectiveIn(const FlightGroups& job) {
    std::set<int> ranks;
    Mismatch mismatch;
    for (const auto& [name, group] : job.byName) {
        std::int64_t most = 0;
        for (const auto& entry : group.seats)
            most = std::max(most, entry.second.issued);
        for (const auto& [rank, seat] : group.seats) {
            const auto witness =
                group.isComparable && seat.issued < most ? witnessToASkip(job, group, seat) : std::nullopt;
            if (!witness || !ranks.insert(rank).second || ranks.size() > 1)
                continue;
            const std::string wentOnTo = callAndSite(seat.record(), *lastCollectiveOf(seat.record()));
            mismatch.detail =
                fmt::format("rank {} went on to {} without the {} that the others issued in {}", rank, wentOnTo,
                            callAndSite(witness->seat->record(), *witness->operation), group.kind);
            mismatch.evidence = {{.file = seat.file->path,
                                  .text = fmt::format("rank {} issued {} collectives in {}, and last {}", rank,
                                                      seat.issued, group.kind, wentOnTo),
                                  .why = "The other ranks come to that only after one more in this group."},
                                 evidenceOfCall(witness->rank, *witness->seat, *witness->operation, group.kind)};
            mismatch.evidence.back().why = "The collective that it lacks.";
        }
    }
    // Ranks with different roles, such as pipeline stages, are no witnesses to each other. They differ by the many.
    if (ranks.empty() || (ranks.size() > 1 && 4 * ranks.size() > job.dumps.size()))
        return std::nullopt;
    mismatch.ranks.assign(ranks.begin(), ranks.end());
    return mismatch;
}

} // namespace runsleuth
