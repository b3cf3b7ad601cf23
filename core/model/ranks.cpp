#include "core/model/ranks.h"

#include "core/base/phrases.h"
#include "core/base/strings.h"

namespace runsleuth {

namespace {
constexpr std::size_t mostHostsNamed = 3;
} // namespace

const StackGroup* RankReport::stuckCollectiveApart() const {
    const auto isTheSame = [&](const StackGroup& group) {
        return group.file == stuckCollective->file && group.line == stuckCollective->line;
    };
    return stuckCollective && std::ranges::none_of(stacks, isTheSame) ? &*stuckCollective : nullptr;
}

std::string namedRanks(const std::vector<int>& ranks) {
    return ranks.empty() ? "" : (ranks.size() > 1 ? "ranks " : "rank ") + readableRanks(ranks);
}

std::string namedHosts(const std::vector<std::string>& hosts) {
    return hosts.size() > mostHostsNamed ? counted(std::ssize(hosts), "host") : join(hosts, ", ");
}

} // namespace runsleuth
