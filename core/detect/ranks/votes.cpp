#include "core/detect/ranks/votes.h"

#include "core/base/search.h"
#include "core/base/strings.h"

#include <fmt/core.h>

namespace runsleuth {

std::optional<Mismatch> mismatchIn(const Ballot& ballot, std::string_view place) {
    std::map<std::string, std::vector<int>> byCall;
    for (const auto& [rank, call] : ballot)
        byCall[call].push_back(rank);
    if (byCall.size() < 2)
        return std::nullopt;
    std::vector<std::pair<std::string, std::vector<int>>> sides(byCall.begin(), byCall.end());
    std::ranges::stable_sort(sides, {}, [](const auto& side) { return side.second.size(); });
    const auto& [usual, most] = sides.back();
    Mismatch mismatch{.detail = fmt::format("{} issued {}{}, and {} issued {}", namedRanks(sides.front().second),
                                            sides.front().first, place, namedRanks(most), usual)};
    for (const auto& [rank, call] : ballot)
        if (2 * most.size() > ballot.size() && call != usual)
            mismatch.ranks.push_back(rank);
    return mismatch;
}

std::string callInWords(std::string_view operation, std::int64_t elements, std::string_view type) {
    const bool hasOneSize =
        isOneOf(replaceAll(lower(operation), "_", ""),
                {"allreduce", "broadcast", "reduce", "allgather", "allgatherbase", "reducescatterbase"});
    if (!hasOneSize || elements <= 0)
        return std::string(operation);
    return fmt::format("{} of {} {}{}value{}", operation, elements, type, type.empty() ? "" : " ",
                       elements == 1 ? "" : "s");
}

std::string kindOfGroup(std::string_view description, std::string_view localId) {
    if (description == "default_pg" || (description.empty() && localId == "0"))
        return "the default group";
    return isOneOf(description, {"", "undefined"}) ? fmt::format("subgroup {}", localId) : std::string(description);
}

} // namespace runsleuth
