#include "core/detect/ranks/roster.h"

#include "core/base/numbers.h"
#include "core/base/paths.h"
#include "core/base/search.h"
#include "core/base/strings.h"

namespace runsleuth {

namespace {

/// No common machine has more GPUs.
constexpr int mostRanksOfANode = 8;
/// A higher number is taken for something other than a rank, so that one stray line does not make a vast job.
constexpr int mostRanks = 131'072;

/// `  32: float16_to_fp32` in a list of layers looks like a line with srun's label, but is the only one of its number.
bool isAnItemOfAList(const FileFacts& file, const RankTrail& trail) {
    const NotedLine* const line = notedLineAt(file, trail.first.line);
    return trail.first.line == trail.last.line && line != nullptr && line->text.starts_with(' ') &&
           isDigit(charAt(trimLeft(line->text), 0));
}

/// Ray's label is `Worker pid=1, ip=10.0.0.2`, without the address on the head node.
std::string hostInLabel(std::string_view label) {
    if (!contains(label, "pid="))
        return std::string(label);
    return contains(label, "ip=") ? std::string(afterLast(label, '=')) : "";
}

} // namespace

Roster::Roster(const Scope& scope) {
    for (const Part& part : scope.parts())
        for (const RankExit& exit : part.file->exits)
            if (part.holds(exit.line) && exit.rank >= exit.localRank && exit.localRank >= 0 && exit.rank < mostRanks)
                m_exits[exit.rank] = {.part = &part, .exit = &exit};
    learnNumbering(scope);
    shareNumberingInFolders(scope);
    countRanks(scope);
    learnHostsAndProcesses(scope);
    learnFromNccl(scope);
    learnFromSchedulers(scope);
    nameLocalhost(scope);

    static const Pattern several(
        R"((?i)(?:nnodes|num_nodes|num_machines)\W+(?:[2-9]|\d\d)|(?:node|group|machine)_rank\W+[1-9])");
    const auto isOfALaterNode = [](const auto& entry) {
        return entry.second.firstRanks.upper_bound(0) != entry.second.firstRanks.end();
    };
    const auto isOnAnotherHost = [&](const auto& entry) { return entry.second != m_hosts.begin()->second; };
    m_severalNodes = m_size > mostRanksOfANode || std::ranges::any_of(m_numbering, isOfALaterNode) ||
                     std::ranges::any_of(m_hosts, isOnAnotherHost) || !scope.find(several).empty();
}

void Roster::countRanks(const Scope& scope) {
    const auto see = [&](std::optional<int> rank) {
        if (rank && *rank < mostRanks)
            m_size = std::max(m_size, *rank + 1);
    };
    std::set<int> ofSeries;
    for (const Part& part : scope.parts()) {
        const FileFacts& file = *part.file;
        for (const RankTrail& trail : file.trails)
            if (trail.first.line <= part.lastLine && std::max(trail.first.line, trail.last.line) >= part.firstLine &&
                !isAnItemOfAList(file, trail))
                see(rankOf(part, trail.rank));
        for (const Series& series : file.series)
            if (const std::optional<int> rank = rankOf(part, series.rank);
                rank && series.first.at.line <= part.lastLine && series.last.at.line >= part.firstLine)
                ofSeries.insert(*rank);
        for (const StackDump& stack : file.stacks)
            if (part.holds(stack.line))
                see(rankOf(part, stack.rank));
        for (const Traceback& traceback : file.tracebacks)
            for (const Exception& exception : traceback.exceptions)
                if (part.holds(traceback.firstLine))
                    see(exception.rank);
        if (!file.flight)
            continue;
        if (isOfAKnownRank(*file.flight))
            see(file.flight->rank);
        for (const auto& [name, members] : file.flight->members)
            if (!members.empty())
                see(std::ranges::max(members));
    }
    if (!m_exits.empty())
        see(m_exits.rbegin()->first);
    // `rank=16` beside a loss is as likely to be an adapter's. A job's ranks come in a row.
    m_seriesHaveRanks =
        !ofSeries.empty() && (*ofSeries.rbegin() < m_size || 2 * std::ssize(ofSeries) > *ofSeries.rbegin() + 1);
    if (m_seriesHaveRanks)
        see(*ofSeries.rbegin());

    // The largest group that anything was set up for is the whole job.
    static const Pattern gloo(
        R"(\[Gloo\] Rank \d+ is connected to (\d{1,6}) peer ranks\. Expected number of connected peer ranks is : (\d{1,6})$)");
    static const Pattern nccl(R"(NCCL INFO .* rank \d+ n[rR]anks (\d{1,6}) )");
    static const Pattern watchdog(R"(\[Rank (\d{1,6})\] Watchdog caught)");
    for (const Sighting& each : scope.find(gloo))
        if (const auto peers = gloo.groups(each.line->text); !peers.empty() && peers[1] == peers[2])
            see(smallNumber(peers[1]));
    for (const Sighting& each : scope.find(nccl))
        see(smallNumber(nccl.groups(each.line->text).at(1)) - 1);
    for (const Sighting& each : scope.find(watchdog))
        see(smallNumber(watchdog.groups(each.line->text).at(1)));
}

void Roster::learnHostsAndProcesses(const Scope& scope) {
    std::map<int, std::string> hostsByFirstRank;
    for (const auto& [rank, listed] : m_exits) {
        m_ranksByPid.emplace(listed.exit->pid, rank);
        if (listed.exit->host.empty())
            continue;
        const int first = rank - listed.exit->localRank;
        hostsByFirstRank[first] = listed.exit->host;
        for (int each = rank; each >= first && !m_hosts.contains(each); --each)
            m_hosts[each] = listed.exit->host;
    }
    for (const Part& part : scope.parts()) {
        const auto numbering = m_numbering.find(&part);
        const bool isOfOneNode = numbering != m_numbering.end() && numbering->second.firstRanks.size() == 1;
        const auto stated = part.file->environment.find("host");
        for (const RankTrail& trail : part.file->trails) {
            std::string host = hostInLabel(trail.label);
            if (host.empty() && isOfOneNode)
                host = hostsByFirstRank[*numbering->second.firstRanks.begin()];
            if (host.empty() && part.file->trails.size() == 1 && stated != part.file->environment.end())
                host = stated->second;
            if (const std::optional<int> rank = rankOf(part, trail.rank); rank && !host.empty())
                m_hosts.try_emplace(*rank, host);
        }
    }
    // DeepSpeed's launcher: `global_rank_mapping=defaultdict(<class 'list'>, {'node1': [0, 1], 'node2': [2, 3]})`
    static const Pattern mapping(R"(global_rank_mapping=defaultdict)");
    static const Pattern node(R"('([\w.-]+)': \[([\d, ]+)\])");
    for (const Sighting& each : scope.find(mapping)) {
        const std::string_view text = each.line->text;
        for (auto parts = node.groups(text); !parts.empty();
             parts = node.groups(text, static_cast<std::size_t>(parts[2].data() - text.data()))) {
            for (const std::string_view rank : split(parts[2], ',')) {
                m_hosts.try_emplace(smallNumber(trim(rank)), parts[1]);
                m_size = std::clamp(smallNumber(trim(rank)) + 1, m_size, mostRanks);
            }
        }
    }
}

/// A communicator numbers its own ranks, so only one that has them all tells the job's.
void Roster::learnFromNccl(const Scope& scope) {
    static const Pattern init(R"(([\w.-]+):(\d{1,9}):\d+ \[\d+\] NCCL INFO .* rank (\d{1,6}) n[rR]anks (\d{1,6}) )");
    for (const Sighting& each : scope.find(init)) {
        const auto parts = init.groups(each.line->text);
        if (parts.empty() || smallNumber(parts[4]) != m_size)
            continue;
        m_hosts.try_emplace(smallNumber(parts[3]), parts[1]);
        m_ranksByPid.emplace(parseInteger(parts[2]).value_or(0), smallNumber(parts[3]));
    }
}

/// srun's tasks are the ranks unless each is a launcher, in which case there are fewer of them.
void Roster::learnFromSchedulers(const Scope& scope) {
    static const Pattern mpirun(R"(process rank (\d{1,6}) with PID \d+ on node ([\w.-]+))");
    static const Pattern srun(R"(srun: error: ([\w.-]+): tasks? ([\d,-]+): )");
    for (const Sighting& each : scope.find(mpirun)) {
        const auto parts = mpirun.groups(each.line->text);
        m_hosts.try_emplace(smallNumber(parts.at(1)), parts.at(2));
    }
    std::map<int, std::string> tasks;
    for (const Sighting& each : scope.find(srun)) {
        const auto parts = srun.groups(each.line->text);
        for (const std::string_view range : split(parts.at(2), ','))
            for (int task = smallNumber(split(range, '-').front());
                 task <= std::min(smallNumber(afterLast(range, '-')), mostRanks - 1); ++task)
                tasks.try_emplace(task, parts[1]);
    }
    const auto labelsNodes = [](const auto& entry) { return entry.second.labelledNodes > 0; };
    if (m_size == 0 || tasks.empty() || tasks.rbegin()->first + 1 < m_size || !m_exits.empty() ||
        std::ranges::any_of(m_numbering, labelsNodes))
        return;
    m_size = tasks.rbegin()->first + 1;
    m_hosts.merge(tasks);
}

/// A launcher calls its own machine that, while NCCL's lines from it have its name.
void Roster::nameLocalhost(const Scope& scope) {
    static const Pattern nccl(R"(([\w.-]+):\d+:\d+ \[\d+\] .*NCCL (?:INFO|WARN))");
    const auto isLocal = [](const auto& entry) { return entry.second == "localhost"; };
    if (std::ranges::none_of(m_hosts, isLocal))
        return;
    const bool isTheOnlyOne = std::ranges::all_of(m_hosts, isLocal);
    for (const Sighting& each : scope.find(nccl)) {
        if (!isTheOnlyOne && !each.line->text.starts_with("localhost: "))
            continue;
        for (auto& entry : m_hosts)
            if (isLocal(entry))
                entry.second = nccl.groups(each.line->text).at(1);
        return;
    }
}

std::string Roster::hostOf(int rank) const {
    const auto found = m_hosts.find(rank);
    return found == m_hosts.end() ? "" : found->second;
}

std::vector<std::string> Roster::hostsOf(const std::vector<int>& ranks) const {
    std::set<std::string, decltype(&naturalLess)> hosts(&naturalLess);
    for (const int rank : ranks)
        if (std::string host = hostOf(rank); !host.empty())
            hosts.insert(std::move(host));
    return {hosts.begin(), hosts.end()};
}

bool isOfAKnownRank(const FlightRecord& record) {
    const auto leavesItOut = [&](const auto& group) {
        return !group.second.empty() && std::ranges::find(group.second, record.rank) == group.second.end();
    };
    return record.members.empty() || !std::ranges::all_of(record.members, leavesItOut);
}

const NotedLine* notedLineAt(const FileFacts& file, std::int64_t number) {
    const auto found = std::ranges::lower_bound(file.lines, number, {}, &NotedLine::line);
    return found == file.lines.end() || found->line != number ? nullptr : &*found;
}

int smallNumber(std::string_view digits) {
    constexpr std::size_t mostDigits = 6;
    return static_cast<int>(parseInteger(digits.substr(0, mostDigits)).value_or(0));
}

} // namespace runsleuth
