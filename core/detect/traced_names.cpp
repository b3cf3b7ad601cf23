#include "core/detect/traced_names.h"

#include "core/syntax/python.h"

#include <algorithm>

namespace runsleuth {

namespace {

std::vector<ValueOrigin> originsOf(const Frame& frame, const Code& code) {
    if (const Excerpt* excerpt = code.excerptOf(frame))
        return excerpt->origins;
    std::vector<ValueOrigin> origins;
    for (const std::string& value : valuesReadIn(frame.source))
        if (std::string setting = settingReadAs(value); !setting.empty())
            origins.push_back({.name = value, .setting = std::move(setting), .isDirect = true});
    return origins;
}

/// Code is often handed one section of the settings, and then reads `dim` for `model.dim`. Null where two sections have
/// it.
const Config::value_type* settingCalled(const std::string& name, const Config& config) {
    if (const auto exact = config.find(name); exact != config.end())
        return &*exact;
    const Config::value_type* found = nullptr;
    for (const Config::value_type& setting : config) {
        if (!setting.first.ends_with("." + name))
            continue;
        if (found != nullptr && found->second.value != setting.second.value)
            return nullptr;
        found = &setting;
    }
    return found;
}

} // namespace

std::vector<TracedName> namesTracedAt(const Frame& frame, const AttemptFacts& attempt) {
    std::vector<TracedName> names;
    for (const ValueOrigin& origin : originsOf(frame, attempt.records.code)) {
        TracedName name{.name = origin.name,
                        .setting = origin.setting,
                        .value = origin.constant,
                        .file = origin.file,
                        .line = origin.line,
                        .isDirect = origin.isDirect};
        if (const Config::value_type* setting =
                origin.constant ? nullptr : settingCalled(origin.setting, attempt.config)) {
            name.setting = setting->first;
            name.value = setting->second.value;
            name.file = setting->second.file;
            name.line = setting->second.line;
        }
        // That `args.lr` is the setting `lr` tells nobody anything.
        if (name.value || settingReadAs(name.name).empty())
            names.push_back(std::move(name));
    }
    std::ranges::stable_partition(names, [](const TracedName& name) { return name.value.has_value(); });
    return names;
}

} // namespace runsleuth
