#include "core/verdict/ranks/folds.h"

#include "core/ingest/console/digest.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

/// Up to so many rows can be read, so ranks that wait for different peers keep rows of their own.
constexpr std::size_t mostWaitRows = 12;

/// Equal for ranks whose tracks would look alike. Times differ by fractions, and messages by their numbers.
std::string likenessOf(const RankTrack& track) {
    std::set<std::uint64_t> messages;
    for (const RankEvent& event : track.events)
        if (event.kind != RankEvent::Kind::Fallout && event.kind != RankEvent::Kind::Ended)
            messages.insert(shapeOf(event.text));
    const bool hasOwnWords = track.state == RankState::FailedFirst || track.state == RankState::Failed;
    std::string text =
        fmt::format("{} {} {} {}", nameOf(track.state), hasOwnWords ? std::to_string(shapeOf(track.note)) : track.note,
                    track.lastStep.value_or(-1), track.timesSlower ? track.rank.value_or(0) : -1);
    for (const std::uint64_t shape : messages)
        text += fmt::format(" {}", shape);
    for (const RankGap& gap : track.gaps)
        text += fmt::format(" gap {}", gap.from.step);
    return text;
}

bool hasAny(const std::vector<int>& ranks, const std::vector<int>& wanted) {
    return std::ranges::any_of(wanted, [&](int rank) { return std::ranges::binary_search(ranks, rank); });
}

std::vector<WaitFold> fold(const std::vector<RankWait>& waits,
                           const std::function<std::vector<int>(const RankWait&)>& peersOf) {
    std::vector<WaitFold> folds;
    std::map<std::tuple<std::string, std::string, std::string, std::vector<int>>, std::size_t> known;
    for (const RankWait& wait : waits) {
        const auto [place, added] =
            known.try_emplace({wait.operation, wait.group, wait.site, peersOf(wait)}, folds.size());
        WaitFold& same = added ? folds.emplace_back(WaitFold{.wait = wait}) : folds[place->second];
        same.ranks.push_back(wait.rank);
        std::vector<int> peers;
        std::ranges::set_union(same.wait.waitsFor, wait.waitsFor, std::back_inserter(peers));
        same.wait.waitsFor = std::move(peers);
    }
    return folds;
}

} // namespace

std::vector<RankFold> foldsOf(const std::vector<RankTrack>& tracks, const Roster& roster) {
    std::vector<RankFold> folds;
    std::map<std::string, std::size_t> known;
    for (int rank = 0; rank < std::ssize(tracks); ++rank) {
        const auto [place, added] = known.try_emplace(likenessOf(tracks[rank]), folds.size());
        (added ? folds.emplace_back() : folds[place->second]).ranks.push_back(rank);
    }
    for (RankFold& each : folds)
        each.hosts = roster.hostsOf(each.ranks);
    std::ranges::stable_sort(folds, {}, [&](const RankFold& each) {
        const RankTrack& track = tracks[each.ranks.front()];
        return std::tuple(std::min(track.state, RankState::Failed), -track.timesSlower.value_or(0), each.ranks.size(),
                          track.state);
    });
    return folds;
}

std::vector<WaitFold> waitFoldsOf(const Hang& hang, const std::vector<int>& atFault) {
    std::vector<RankWait> waits;
    std::set<std::pair<std::string, std::string>> places;
    for (const auto& [rank, wait] : hang.waits) {
        waits.push_back(wait);
        std::ranges::sort(waits.back().waitsFor);
        if (!std::ranges::binary_search(hang.suspects, rank))
            places.emplace(wait.operation + wait.site, wait.group);
    }
    std::vector<WaitFold> folds = fold(waits, &RankWait::waitsFor);
    if (folds.size() > mostWaitRows)
        folds = fold(waits, [&](const RankWait& wait) {
            return hasAny(wait.waitsFor, hang.suspects) ? wait.waitsFor : std::vector<int>();
        });
    // Logs do not list a group's members, so the wait is direct for certain only where all are in one place.
    for (WaitFold& each : folds) {
        if (each.wait.waitsFor.empty() && !hasAny(each.ranks, atFault)) {
            each.wait.waitsFor = atFault;
            each.mayBeIndirect = !atFault.empty() && (places.size() > 1 || hang.suspects.empty());
        }
    }
    std::ranges::stable_sort(folds, {},
                             [&](const WaitFold& each) { return !hasAny(each.wait.waitsFor, hang.suspects); });
    return folds;
}

CollectiveTable collectiveTableOf(const Hang& hang) {
    CollectiveTable table;
    std::set<std::string> lagging;
    for (const GroupStanding& standing : hang.standings) {
        if (std::ranges::find(table.groups, standing.group) == table.groups.end())
            table.groups.push_back(standing.group);
        if (standing.isBehind && std::ranges::binary_search(hang.suspects, standing.rank))
            lagging.insert(standing.group);
    }
    std::ranges::stable_partition(table.groups, [&](const std::string& group) { return lagging.contains(group); });
    std::map<int, std::vector<GroupStanding>> byRank;
    for (const GroupStanding& standing : hang.standings) {
        std::vector<GroupStanding>& cells = byRank.try_emplace(standing.rank, table.groups.size()).first->second;
        if (GroupStanding& cell = cells[std::ranges::find(table.groups, standing.group) - table.groups.begin()];
            cell.text.empty())
            cell = standing;
    }
    std::map<std::string, std::size_t> known;
    for (const auto& [rank, cells] : byRank) {
        std::string likeness = std::ranges::binary_search(hang.suspects, rank) ? "suspect" : "";
        for (const GroupStanding& cell : cells)
            likeness += fmt::format("\n{} {}", cell.text, cell.isBehind);
        const auto [place, added] = known.try_emplace(likeness, table.rows.size());
        (added ? table.rows.emplace_back(CollectiveTable::Row{.cells = cells}) : table.rows[place->second])
            .ranks.push_back(rank);
    }
    std::ranges::stable_sort(table.rows, {}, [&](const CollectiveTable::Row& row) {
        return std::pair(!hasAny(row.ranks, hang.suspects), row.ranks.size());
    });
    return table;
}

} // namespace runsleuth
