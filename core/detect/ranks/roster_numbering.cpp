// From the number that a line or a path gives to the rank in the whole job.
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/detect/ranks/roster.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

/// `logs/run/attempt_0` for torchrun's `logs/run/attempt_0/3/stderr.log`; empty for any other path.
std::string_view nodeFolderOf(const FileFacts& file) {
    static const Pattern folder(R"(^(.*attempt_\d+)/\d+/)");
    const auto parts = contains(file.path, "attempt_") ? folder.groups(file.path) : std::vector<std::string_view>();
    return parts.empty() ? std::string_view() : parts[1];
}

std::optional<int> localRankInPath(const FileFacts& file) {
    const std::string_view folder = nodeFolderOf(file);
    return folder.empty()
               ? std::nullopt
               : std::optional(smallNumber(split(std::string_view(file.path).substr(folder.size() + 1), '/').front()));
}

} // namespace

/// From torchrun's summary, and from lines that have two numbers, as PyTorch puts the job's rank before a traceback.
void Roster::learnNumbering(const Scope& scope) {
    static const Pattern stacked(R"(^\s*(?:(\d{1,5}): +)?(?:\[[a-z]+(\d{1,6})\]: ?)?\[rank(\d{1,6})\]:)");
    const auto see = [&](const Part* part, int rank, int local) {
        Numbering& numbering = m_numbering[part];
        numbering.firstRanks.insert(std::max(rank - local, 0));
        numbering.mostLocalRanks = std::max(numbering.mostLocalRanks, local + 1);
    };
    const auto seeLabel = [&](const Part* part, std::string_view label) {
        int& nodes = m_numbering[part].labelledNodes;
        nodes = std::max(nodes, smallNumber(label) + 1);
    };
    for (const auto& [rank, listed] : m_exits) {
        see(listed.part, rank, listed.exit->localRank);
        if (const NotedLine* line = notedLineAt(*listed.part->file, listed.exit->line); line != nullptr && line->rank)
            seeLabel(listed.part, std::to_string(*line->rank));
    }
    for (const Sighting& each : scope.lines()) {
        if (!each.line->rank || !contains(std::string_view(each.line->text).substr(0, each.line->bodyStart), "[rank"))
            continue;
        const auto numbers = stacked.groups(each.line->text);
        if (numbers.empty())
            continue;
        const int rank = smallNumber(numbers[3]);
        if (const auto local = numbers[2].empty() ? localRankInPath(*each.part->file) : smallNumber(numbers[2]))
            see(each.part, rank, *local);
        if (!numbers[1].empty() && smallNumber(numbers[1]) != rank)
            seeLabel(each.part, numbers[1]);
    }
}

/// What one file of a node's folder shows holds for all of them. Where there is one such folder, so does the summary.
void Roster::shareNumberingInFolders(const Scope& scope) {
    std::map<std::string_view, std::set<int>> firstRanks;
    for (const auto& [part, numbering] : m_numbering)
        firstRanks[nodeFolderOf(*part->file)].insert(numbering.firstRanks.begin(), numbering.firstRanks.end());
    std::set<std::string_view> folders;
    for (const Part& part : scope.parts())
        if (const std::string_view folder = nodeFolderOf(*part.file); !folder.empty())
            folders.insert(folder);
    for (const Part& part : scope.parts()) {
        const std::string_view folder = nodeFolderOf(*part.file);
        if (folder.empty())
            continue;
        Numbering& numbering = m_numbering[&part];
        numbering.firstRanks = firstRanks[firstRanks[folder].empty() && folders.size() == 1 ? "" : folder];
        numbering.mostLocalRanks = localRankInPath(*part.file).value_or(0) + 1;
        // One of several nodes, and nothing says which.
        if (numbering.firstRanks.empty() && folders.size() > 1)
            numbering.firstRanks = {0, numbering.mostLocalRanks};
    }
}

std::optional<int> Roster::rankOf(const Part& part, std::optional<int> printed) const {
    const auto found = m_numbering.find(&part);
    if (!printed || *printed < 0 || found == m_numbering.end())
        return printed >= 0 ? printed : std::nullopt;
    const Numbering& numbering = found->second;
    if (*printed < numbering.labelledNodes)
        return std::nullopt;
    if (numbering.firstRanks.size() > 1)
        return *printed < numbering.mostLocalRanks ? std::nullopt : printed;
    // On a later node, any number below its first rank counts within the node.
    const int first = numbering.firstRanks.empty() ? 0 : *numbering.firstRanks.begin();
    return *printed < first ? *printed + first : *printed;
}

std::optional<int> Roster::rankOnLine(const Part& part, int printed, std::string_view prefix) const {
    const auto found = m_numbering.find(&part);
    const bool isOfOneNode =
        found != m_numbering.end() && found->second.firstRanks.size() == 1 && found->second.labelledNodes == 0;
    return !isOfOneNode && contains(prefix, fmt::format("[rank{}]", printed)) ? printed : rankOf(part, printed);
}

std::optional<int> Roster::rankOf(const Sighting& sighting) const {
    const NotedLine& line = *sighting.line;
    if (!line.rank)
        return std::nullopt;
    return rankOnLine(*sighting.part, *line.rank, std::string_view(line.text).substr(0, line.bodyStart));
}

std::optional<int> Roster::rankOf(const Part& part, const Traceback& traceback, int exception) const {
    const NotedLine* line = notedLineAt(*part.file, traceback.exceptions[exception].logLine);
    for (int index = exception; index >= 0; index = traceback.exceptions[index].parent)
        if (const std::optional<int> announced = traceback.exceptions[index].rank)
            return announced;
    if (line != nullptr && line->rank == traceback.rank)
        return rankOf({.part = &part, .line = line});
    return rankOf(part, traceback.rank);
}

std::optional<int> Roster::rankOf(const Part& part, const StackDump& stack) const {
    if (const NotedLine* line = notedLineAt(*part.file, stack.line); line != nullptr && stack.rank)
        return rankOf({.part = &part, .line = line});
    if (stack.rank)
        return rankOf(part, stack.rank);
    // Two machines may use the same id.
    const auto [first, end] = m_ranksByPid.equal_range(stack.pid);
    const bool isOneRank = first != end && std::all_of(first, end, [rank = first->second](const auto& each) {
                               return each.second == rank;
                           });
    return stack.pid != 0 && isOneRank ? std::optional(first->second) : std::nullopt;
}

std::optional<int> Roster::rankOf(const Part& part, const Series& series) const {
    return m_seriesHaveRanks ? rankOf(part, series.rank) : std::nullopt;
}

} // namespace runsleuth
