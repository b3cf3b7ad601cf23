#include "core/detect/ranks/stacks.h"

#include "core/base/strings.h"

#include <ranges>

namespace runsleuth {

namespace {

/// So many ranks at the very same line are waiting there, whatever the line is.
constexpr std::size_t fewestRanksOfACrowd = 3;

std::string matchTextOf(const Frame& frame) {
    return replaceAll(frame.file, "\\", "/") + ":" + frame.function;
}

const Frame* innermostOf(const std::vector<Frame>& frames) {
    const auto found = std::ranges::find(std::views::reverse(frames), false, &Frame::native);
    return found.base() == frames.begin() ? nullptr : &*found;
}

bool endsIn(const StackGroup& group, const std::string& table) {
    const Frame* const frame = innermostOf(group.frames);
    return frame != nullptr && PatternTable::named(table).foundIn(matchTextOf(*frame));
}

/// Without the folders, since tools give paths in different lengths.
std::string likenessOf(const std::vector<Frame>& frames) {
    std::string text;
    for (const Frame& frame : frames)
        if (!frame.native)
            text += describe(frame) + "\n";
    return text;
}

StackGroup groupOf(const Part& part, const StackDump& stack) {
    constexpr std::array sources{"faulthandler", "py-spy", "watchdog"};
    return {.frames = stack.frames,
            .source = sources.at(std::min(static_cast<std::size_t>(stack.source), sources.size() - 1)),
            .file = part.file->path,
            .line = stack.line};
}

bool isCurrent(const Part& part, const StackDump& stack) {
    return part.holds(stack.line) && !trainedAfter(part, stack.progressBefore);
}

} // namespace

std::vector<StackGroup> stackGroupsIn(const Scope& scope, const Roster& roster, const Complaints& complaints) {
    std::vector<StackGroup> groups;
    std::map<std::string, std::size_t> known;
    std::set<int> placed;
    const auto add = [&](std::optional<int> rank, std::int64_t pid, const std::vector<Frame>& frames, auto makeGroup) {
        if (rank && !placed.insert(*rank).second)
            return;
        const auto [place, added] = known.try_emplace(likenessOf(frames), groups.size());
        if (added)
            groups.push_back(makeGroup());
        if (rank)
            groups[place->second].ranks.push_back(*rank);
        else
            groups[place->second].pids.push_back(pid);
    };
    const auto addDumps = [&](StackDump::Source source) {
        for (const Part& part : scope.parts())
            for (const StackDump& stack : part.file->stacks)
                if (stack.source == source && isCurrent(part, stack))
                    add(roster.rankOf(part, stack), stack.pid, stack.frames, [&] { return groupOf(part, stack); });
    };
    // A dump by faulthandler may be of a rank that has given up already, and is shutting down.
    addDumps(StackDump::Source::PySpy);
    for (const Complaint& complaint : complaints)
        if (const Exception& error = *complaint.exception; complaint.rank && innermostOf(error.frames) != nullptr)
            add(complaint.rank, 0, error.frames, [&] {
                return StackGroup{.frames = error.frames,
                                  .source = "traceback",
                                  .file = complaint.part->file->path,
                                  .line = error.logLine};
            });
    addDumps(StackDump::Source::FaultHandler);

    for (StackGroup& group : groups)
        std::ranges::sort(group.ranks);
    std::ranges::stable_sort(groups, {}, [](const StackGroup& group) {
        return std::pair(group.ranks.size() + group.pids.size(), isInCollective(group.frames));
    });
    return groups;
}

std::optional<StackGroup> watchdogStackIn(const Scope& scope, const Roster& roster) {
    for (const Part& part : scope.parts()) {
        for (const StackDump& stack : part.file->stacks) {
            if (stack.source != StackDump::Source::Collective || !isCurrent(part, stack))
                continue;
            StackGroup group = groupOf(part, stack);
            if (const std::optional<int> rank = roster.rankOf(part, stack))
                group.ranks = {*rank};
            return group;
        }
    }
    return std::nullopt;
}

bool isInCollective(const std::vector<Frame>& frames) {
    return std::ranges::any_of(frames, [](const Frame& frame) {
        return PatternTable::named("ranks/in-collective").foundIn(matchTextOf(frame));
    });
}

std::string placeIn(const std::vector<Frame>& frames) {
    const auto own = std::ranges::find(std::views::reverse(frames), true, &Frame::own);
    if (own.base() != frames.begin())
        return describe(*own);
    const Frame* const innermost = innermostOf(frames);
    return innermost == nullptr ? "" : describe(*innermost);
}

std::string waitingCallIn(const std::vector<Frame>& frames) {
    const Frame* const innermost = innermostOf(frames);
    if (innermost == nullptr)
        return "a collective";
    return innermost->function == "_engine_run_backward" ? "backward"
           : innermost->own                              ? "a collective"
                                                         : innermost->function;
}

std::vector<const StackGroup*> oddStacksAmong(const std::vector<StackGroup>& groups, const std::set<int>& knownToWait,
                                              int worldSize) {
    std::set<int> waiting = knownToWait;
    bool someoneWaits = !waiting.empty();
    std::vector<const StackGroup*> others;
    std::size_t processes = 0;
    for (const StackGroup& group : groups) {
        const std::size_t size = group.ranks.size() + group.pids.size();
        const bool surely = isInCollective(group.frames) ||
                            std::ranges::any_of(group.ranks, [&](int rank) { return knownToWait.contains(rank); });
        processes += size;
        someoneWaits = someoneWaits || surely || (size >= fewestRanksOfACrowd && !endsIn(group, "ranks/on-its-own"));
        if (surely || endsIn(group, "ranks/may-wait"))
            waiting.insert(group.ranks.begin(), group.ranks.end());
        else
            others.push_back(&group);
    }
    if (!someoneWaits)
        return {};
    if (others.size() == 1 && others.front()->ranks.size() == 1 && std::ssize(waiting) == worldSize - 1)
        return others;
    std::erase_if(others, [](const StackGroup* group) { return !endsIn(*group, "ranks/on-its-own"); });
    std::size_t odd = 0;
    for (const StackGroup* group : others)
        odd += group->ranks.size() + group->pids.size();
    return 2 * odd <= std::max<std::size_t>(processes, worldSize) ? others : std::vector<const StackGroup*>();
}

} // namespace runsleuth
