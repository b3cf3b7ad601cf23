#include "core/detect/ranks/watchdogs.h"

#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/detect/ranks/votes.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

/// Ranks begin to wait within a step of each other, and few steps take this long.
constexpr double lingeringSeconds = 30;

std::int64_t numberIn(std::string_view digits) {
    return parseInteger(digits).value_or(-1);
}

/// `[Rank 1]` counts within the group, and the reader takes it for the line's rank where nothing else gives one.
bool statesItsRank(const Sighting& sighting) {
    const std::string_view text = sighting.line->text;
    const std::string_view prefix = text.substr(0, text.find("[Rank "));
    return containsAny(prefix, {"[rank", "[default", "<stderr>"}) || sighting.part->file->trails.size() == 1 ||
           isDigit(charAt(trimLeft(prefix), 0));
}

void readTimeouts(const Scope& scope, const Roster& roster, Watchdogs& watchdogs) {
    static const Pattern timeout(R"(\[Rank (\d+)\] Watchdog caught collective operation timeout: WorkNCCL\()"
                                 R"((?:SeqNum=(\d+), )?OpType=(\w+)(?:, NumelIn=(\d+))?)");
    for (const Sighting& sighting : scope.find(timeout)) {
        const auto parts = timeout.groups(sighting.line->text);
        if (parts.empty() || trainedAfter(*sighting.part, sighting.line->progressBefore))
            continue;
        watchdogs.anyTimedOut = true;
        // The same words come again under `what():`, with no rank before them.
        const std::optional<int> rank = roster.rankOf(sighting);
        if (!rank && !sighting.line->rank && contains(sighting.line->text, "what():") && !watchdogs.timeouts.empty())
            continue;
        const WatchdogTimeout read{.sighting = sighting,
                                   .operation = std::string(parts[3]),
                                   .number = numberIn(parts[2]),
                                   .elements = numberIn(parts[4]),
                                   .rankInGroup = smallNumber(parts[1])};
        const auto [known, added] = watchdogs.timeouts.try_emplace(rank.value_or(read.rankInGroup), read);
        const bool isOfAnotherProcess = !added && !statesItsRank(sighting) && known->second.number != read.number;
        if (isOfAnotherProcess || (!rank && sighting.line->rank))
            watchdogs.ranksAreCertain = false;
    }
}

/// The line after a timeout names its group.
void readGroups(const Scope& scope, const Roster& roster, Watchdogs& watchdogs) {
    static const Pattern group(
        R"(\[PG (?:ID )?(\d+)(?: PG GUID (\w+))? ?(?:\((\w+)\))? Rank (\d+)\] +)"
        R"((?:failure detected|Exception \(either|Timeout at NCCL|Process group watchdog thread term))");
    for (const Sighting& sighting : scope.find(group)) {
        const auto parts = group.groups(sighting.line->text);
        if (parts.empty() || (!sighting.line->rank && contains(sighting.line->text, "what():")))
            continue;
        const std::optional<int> rank = roster.rankOf(sighting);
        if (!rank && parts[1] != "0")
            watchdogs.ranksAreCertain = false;
        const auto timeout = watchdogs.timeouts.find(rank.value_or(smallNumber(parts[4])));
        if (timeout == watchdogs.timeouts.end() || !timeout->second.group.empty())
            continue;
        timeout->second.group = parts[2].empty() ? parts[1] : parts[2];
        timeout->second.kind = kindOfGroup(parts[3], parts[1]);
    }
}

void readCounters(const Scope& scope, const Roster& roster, Watchdogs& watchdogs) {
    static const Pattern counters(
        R"((?i)(?:\[PG (?:ID )?(\d+)[^\]]*)?Rank (\d+)\].*last enqueued NCCL work: (-?\d+), last completed NCCL work: (-?\d+))");
    for (const Sighting& sighting : scope.find(counters)) {
        const auto parts = counters.groups(sighting.line->text);
        if (!parts.empty() && isOneOf(parts[1], {"", "0"}) &&
            !trainedAfter(*sighting.part, sighting.line->progressBefore))
            watchdogs.counters.try_emplace(
                parts[1].empty() ? roster.rankOf(sighting).value_or(smallNumber(parts[2])) : smallNumber(parts[2]),
                DefaultGroupCounters{
                    .sighting = sighting, .enqueued = numberIn(parts[3]), .completed = numberIn(parts[4])});
    }
}

bool lingers(const Scope& scope, const Watchdogs& watchdogs) {
    static const Pattern takingDown("we are taking the entire process down");
    const std::vector<Sighting> ends = scope.find(takingDown);
    std::int64_t firstTimeout = std::numeric_limits<std::int64_t>::max();
    for (const auto& [rank, timeout] : watchdogs.timeouts)
        firstTimeout = std::min(firstTimeout, timeout.sighting.line->time);
    return firstTimeout != unknown && !ends.empty() && std::ranges::all_of(ends, [&](const Sighting& end) {
               return end.line->time != unknown && secondsBetween(firstTimeout, end.line->time) >= lingeringSeconds;
           });
}

} // namespace

bool WatchdogTimeout::isTransfer() const {
    return isOneOf(operation, {"SEND", "RECV", "COALESCED"});
}

bool Watchdogs::agree() const {
    std::set<std::int64_t> numbers;
    std::set<std::string> groups;
    for (const auto& [rank, timeout] : timeouts) {
        if (timeout.isTransfer())
            return false;
        numbers.insert(timeout.number);
        if (!timeout.group.empty())
            groups.insert(timeout.group);
    }
    return ranksAreCertain && numbers.size() == 1 && groups.size() <= 1;
}

bool Watchdogs::areOfTheWholeJob() const {
    return agree() && std::ranges::all_of(timeouts, [](const auto& entry) {
               return entry.first == entry.second.rankInGroup && isOneOf(entry.second.group, {"", "0"});
           });
}

Watchdogs watchdogsIn(const Scope& scope, const Roster& roster) {
    Watchdogs watchdogs;
    readTimeouts(scope, roster, watchdogs);
    if (!watchdogs.anyTimedOut)
        return watchdogs;
    readGroups(scope, roster, watchdogs);
    readCounters(scope, roster, watchdogs);
    watchdogs.lingered = lingers(scope, watchdogs);
    return watchdogs;
}

std::optional<Mismatch> differentTimeoutsIn(const Watchdogs& watchdogs) {
    std::map<std::pair<std::string, std::int64_t>, Ballot> ballots;
    const bool areOfOneGroup = watchdogs.areOfTheWholeJob();
    for (const auto& [rank, timeout] : watchdogs.timeouts) {
        const bool groupIsKnown = !timeout.group.empty() || areOfOneGroup;
        if (watchdogs.ranksAreCertain && groupIsKnown && !timeout.isTransfer() && timeout.number >= 0)
            ballots[{timeout.group, timeout.number}][rank] = callInWords(timeout.operation, timeout.elements, "");
    }
    for (const auto& [collective, ballot] : ballots) {
        std::optional<Mismatch> mismatch = mismatchIn(ballot, fmt::format(" as collective {}", collective.second));
        if (!mismatch)
            continue;
        const int odd = mismatch->ranks.empty() ? ballot.begin()->first : mismatch->ranks.front();
        const int other = std::ranges::find_if(ballot, [&own = ballot.at(odd)](const auto& each) {
                              return each.second != own;
                          })->first;
        mismatch->evidence = {watchdogs.timeouts.at(odd).sighting.evidence(fmt::format("What rank {} issued.", odd)),
                              watchdogs.timeouts.at(other).sighting.evidence(
                                  fmt::format("What rank {} issued at the same point.", other))};
        return mismatch;
    }
    return std::nullopt;
}

} // namespace runsleuth
