#include "core/assistant/fix_check.h"

#include "core/assistant/proposals.h"
#include "core/assistant/setting_names.h"
#include "core/assistant/version_check.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/verdict/advice/options.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

using Doubts = std::vector<std::string>;

/// Each unknown name costs a search of the logs.
constexpr std::size_t mostNamesChecked = 12;
constexpr std::size_t longestValue = 80;

std::string alreadySet(const Config::value_type& setting) {
    const auto& [key, entry] = setting;
    return fmt::format("in use already: {} is {} in {}{}", key, shorten(entry.value.text, longestValue), entry.file,
                       entry.line > 0 ? fmt::format(":{}", entry.line) : "");
}

void checkSettings(std::string_view prose, const Run& run, const KnowledgeBase& knowledge, const Task& task,
                   Doubts& doubts) {
    std::map<std::string, std::vector<std::string>> valuesOf;
    for (const ProposedSetting& proposed : settingsProposedIn(prose)) {
        if (valuesOf.size() == mostNamesChecked && !valuesOf.contains(proposed.name))
            continue;
        std::vector<std::string>& values = valuesOf[proposed.name];
        if (!proposed.value.empty())
            values.push_back(proposed.value);
    }
    for (const auto& [name, values] : valuesOf) {
        const Config::value_type* setting = settingCalled(name, run);
        const auto isPresent = [&](const std::string& value) { return isSameValue(setting->second.value, value); };
        if (setting == nullptr)
            doubts.push_back(doubtAboutName(name, run, knowledge, task));
        else if (!values.empty() && std::ranges::all_of(values, isPresent))
            doubts.push_back(alreadySet(*setting));
    }
}

/// `Enable gradient checkpointing` names a switch as well as `--gradient_checkpointing` does.
void checkSwitches(std::string_view prose, const Run& run, Doubts& doubts) {
    const std::string words = " " + join(nameWords(prose), " ") + " ";
    const auto says = [&](Words verbs, const std::string& name) {
        return std::ranges::any_of(verbs, [&](std::string_view verb) {
            return contains(words, fmt::format(" {} {} ", verb, name)) &&
                   !contains(words, fmt::format(" not {} {} ", verb, name));
        });
    };
    for (const Config::value_type& setting : run.config) {
        if (setting.second.value.kind != Value::Kind::Boolean)
            continue;
        const std::string_view leaf = afterLast(setting.first, '.');
        const std::string name = join(nameWords(leaf), " ");
        const bool turnsOn =
            says({"enable", "enabling", "turn on", "switch on", "activate", "use", "add", "pass"}, name);
        const bool turnsOff = says({"disable", "disabling", "turn off", "switch off", "deactivate"}, name);
        const bool isGivenAValue = contains(words, " " + name + " false ") || contains(words, " " + name + " true ");
        if (turnsOn != turnsOff && turnsOn == (setting.second.value.text == "true") && !isGivenAValue &&
            settingCalled(leaf, run) == &setting)
            doubts.push_back(alreadySet(setting));
    }
}

} // namespace

std::vector<std::string> doubtsAbout(const OpinionFix& fix, const Run& run, const KnowledgeBase& knowledge,
                                     const Task& task) {
    const std::string prose = fix.title + ".\n" + fix.how;
    Doubts all;
    checkSettings(prose, run, knowledge, task, all);
    checkSwitches(prose, run, all);
    for (const ProposedVersion& version : versionsProposedIn(prose))
        all.push_back(doubtAboutVersion(version, run, knowledge));
    for (const FixOutcome& outcome : run.outcomes)
        if (!outcome.worked && (outcome.fixId == fix.id || lower(outcome.title) == lower(fix.title)))
            all.emplace_back("it was tried for this failure, and did not help");
    Doubts doubts;
    for (std::string& doubt : all)
        if (!doubt.empty() && std::ranges::count(doubts, doubt) == 0)
            doubts.push_back(std::move(doubt));
    return doubts;
}

} // namespace runsleuth
