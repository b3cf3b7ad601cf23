#include "core/record/switches.h"

#include "core/base/numbers.h"
#include "core/patterns/table.h"
#include "core/report/private_text.h"

#include <algorithm>

namespace runsleuth {

namespace {

/// What recent versions of PyTorch keep by default.
constexpr const char* collectivesKept = "2000";

/// From 2.9 it surely knows the new names, and it warns of the old ones.
bool knowsNewNames(const std::string& torchVersion) {
    const std::vector<std::string_view> parts = split(torchVersion, '.');
    return parts.size() >= 2 && std::pair(parseInteger(parts[0]), parseInteger(parts[1])) >=
                                    std::pair(std::optional<std::int64_t>(2), std::optional<std::int64_t>(9));
}

Variables without(const Variables& own, Variables switches) {
    std::erase_if(switches, [&](const auto& entry) { return own.contains(entry.first); });
    return switches;
}

} // namespace

Variables pythonSwitches(const Variables& own) {
    return without(own, {{"PYTHONFAULTHANDLER", "1"}, {"PYTHONUNBUFFERED", "1"}});
}

Variables flightRecorderSwitches(const Variables& own, const std::filesystem::path& folder,
                                 const std::string& torchVersion) {
    Variables switches = without(own, {{"TORCH_NCCL_DUMP_ON_TIMEOUT", "1"}});
    const auto set = [&](const char* name, const char* oldName, const std::string& value) {
        if (own.contains(name) || own.contains(oldName))
            return;
        switches[name] = value;
        if (!knowsNewNames(torchVersion))
            switches[oldName] = value;
    };
    set("TORCH_FR_BUFFER_SIZE", "TORCH_NCCL_TRACE_BUFFER_SIZE", collectivesKept);
    if (!folder.empty())
        set("TORCH_FR_DUMP_TEMP_FILE", "TORCH_NCCL_DEBUG_INFO_TEMP_FILE", folder / "nccl_trace_rank_");
    return switches;
}

Variables allowedAmong(Variables variables) {
    std::erase_if(variables, [](const auto& entry) {
        const auto& [name, value] = entry;
        const auto isSecret = [](const PrivateText& found) { return found.kind == "secret"; };
        return !PatternTable::named("published/variables").foundIn(name) || kindByName(name, value) == "secret" ||
               std::ranges::any_of(findByContext(value), isSecret);
    });
    return variables;
}

} // namespace runsleuth
