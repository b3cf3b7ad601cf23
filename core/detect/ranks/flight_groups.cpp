#include "core/detect/ranks/flight_groups.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/detect/ranks/votes.h"

#include <numeric>

namespace runsleuth {

namespace {

bool hasTransfers(const GroupState& state) {
    return state.transfers > 0 || containsAny(state.lastOperation, {"send", "recv"}) ||
           (state.transfers < 0 && state.lastOperation.ends_with(":coalesced"));
}

/// A rank may have a dump in JSON and one as a pickle, which alone has stacks.
std::map<int, const FileFacts*> dumpsIn(const Scope& scope) {
    std::map<int, const FileFacts*> dumps;
    for (const Part& part : scope.parts()) {
        if (!part.file->flight || !isOfAKnownRank(*part.file->flight))
            continue;
        const auto worth = [](const FileFacts& file) { return std::pair(file.lastTime, file.flight->stacks.size()); };
        const FileFacts*& kept = dumps[part.file->flight->rank];
        if (kept == nullptr || worth(*part.file) > worth(*kept))
            kept = part.file;
    }
    return dumps;
}

/// gloo may list one group under no name, so that only the entries tell who is in which.
void findMembers(const std::string& name, int worldSize, FlightGroup& group) {
    for (const auto& [rank, seat] : group.seats) {
        const auto listed = seat.record().members.find(name);
        if (group.members.empty() && listed != seat.record().members.end())
            group.members = listed->second;
    }
    if (!group.members.empty())
        return;
    if (group.seats.begin()->second.state->description == "default_pg") {
        group.members.resize(worldSize);
        std::iota(group.members.begin(), group.members.end(), 0);
        return;
    }
    for (const auto& entry : group.seats)
        group.members.push_back(entry.first);
}

/// A member may have no entry that names the group. Members mostly know it by the same local id.
void seatTheRest(const std::map<int, const FileFacts*>& dumps, FlightGroup& group) {
    const std::string localId = group.seats.begin()->second.state->localId;
    for (const int member : group.members) {
        if (!dumps.contains(member)) {
            group.withoutDump.push_back(member);
            continue;
        }
        const auto [seat, added] = group.seats.try_emplace(member, Seat{.file = dumps.at(member)});
        for (const GroupState& state : seat->second.record().groups)
            if (added && state.name.empty() && state.localId == localId)
                seat->second.state = &state;
    }
}

std::optional<std::int64_t> firstUnfinishedOf(const Seat& seat, bool mayCountTransfers) {
    for (const FlightOperation& operation : seat.record().operations) {
        const FlightCall& call = seat.record().calls[operation.call];
        if (operation.state != FlightOperation::State::Completed && operation.collectives > 0 && !call.pointToPoint &&
            call.localId == seat.state->localId)
            return operation.collectives;
    }
    const std::int64_t completed = std::max<std::int64_t>(seat.state->completed, 0);
    return !mayCountTransfers && seat.state->enqueued > completed ? std::optional(completed + 1) : std::nullopt;
}

void countCollectives(bool isGloo, FlightGroup& group) {
    bool anyTransfers = false;
    bool allHaveEntries = true;
    bool countsApart = true; // Older versions count a batch of sends as a collective.
    for (const auto& [rank, seat] : group.seats) {
        if (seat.state == nullptr)
            continue;
        anyTransfers = anyTransfers || hasTransfers(*seat.state);
        allHaveEntries = allHaveEntries && seat.state->collectives >= 0;
        countsApart = countsApart && (!hasTransfers(*seat.state) || seat.state->transfers > 0);
    }
    group.isComparable = !anyTransfers || (allHaveEntries && countsApart);
    for (auto& [rank, seat] : group.seats) {
        if (seat.state == nullptr)
            continue;
        seat.issued = std::max<std::int64_t>(allHaveEntries ? seat.state->collectives : seat.state->enqueued, 0);
        if (!isGloo)
            seat.unfinished = firstUnfinishedOf(seat, anyTransfers);
    }
}

} // namespace

const FlightOperation* Seat::collective(std::int64_t number) const {
    const auto isIt = [&](const FlightOperation& operation) {
        const FlightCall& call = record().calls[operation.call];
        return operation.collectives == number && state != nullptr && !call.pointToPoint &&
               call.localId == state->localId;
    };
    const auto found = std::ranges::find_if(record().operations, isIt);
    return found == record().operations.end() ? nullptr : &*found;
}

FlightGroups flightGroupsIn(const Scope& scope, const Roster& roster) {
    FlightGroups job{.dumps = dumpsIn(scope)};
    for (const auto& [rank, file] : job.dumps) {
        for (const GroupState& state : file->flight->groups) {
            job.isGloo = job.isGloo || state.lastOperation.starts_with("gloo:");
            if (state.name.empty())
                continue;
            FlightGroup& group = job.byName[state.name];
            group.seats[rank] = {.file = file, .state = &state};
            if (group.kind.empty())
                group.kind = kindOfGroup(state.description, state.localId);
        }
    }
    for (auto& [name, group] : job.byName) {
        findMembers(name, roster.size(), group);
        seatTheRest(job.dumps, group);
        countCollectives(job.isGloo, group);
    }
    for (int rank = 0; !job.dumps.empty() && rank < roster.size(); ++rank)
        if (!job.dumps.contains(rank))
            job.withoutDump.push_back(rank);
    return job;
}

std::string operationOf(const FlightCall& call) {
    return std::string(afterLast(call.name, ':'));
}

} // namespace runsleuth
