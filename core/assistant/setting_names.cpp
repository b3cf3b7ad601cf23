#include "core/assistant/setting_names.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/report/matches.h"
#include "core/verdict/advice/options.h"

#include <fmt/core.h>

#include <ranges>

namespace runsleuth {

namespace {

constexpr std::size_t mostLinesLookedAt = 50;

/// `--max-length`, `model.max_length` and `MAX_LENGTH` are one name.
std::string plainName(std::string_view written) {
    const std::string leaf = replaceAll(lower(afterLast(written, '.')), "-", "_");
    return leaf.substr(std::min(leaf.find_first_not_of('_'), leaf.size()));
}

bool names(std::string_view text, const std::string& name) {
    static const Pattern word(R"([A-Za-z][\w-]*)");
    return std::ranges::any_of(allMatches(word, text), [&](const Groups& match) {
        return match[0].size() == name.size() && plainName(match[0]) == name;
    });
}

bool isPrinted(std::string_view written, const Run& run, const Task& task) {
    const std::string_view leaf = afterLast(written.substr(written.find_first_not_of('-')), '.');
    for (const FileFacts& file : run.files) {
        const std::vector<std::int64_t> found = run.pages->findLines(file.text, {.text = std::string(leaf)}, task);
        for (const std::int64_t number : found | std::views::take(mostLinesLookedAt))
            if (names(run.pages->lines(file.text, number, 1).at(0).text, plainName(leaf)))
                return true;
    }
    return false;
}

bool has(const Stack& stack, const std::string& name) {
    return std::ranges::any_of(stack.options, [&](const LeverOption& option) {
        return names(option.name, name) ||
               std::ranges::any_of(std::views::keys(option.with),
                                   [&](const std::string& other) { return plainName(other) == name; });
    });
}

/// Whether, in some release, a class has such a field in one of the files that define the stack's levers.
bool isFieldOf(const Stack& stack, const std::string& name, const ReleaseIndex& releases) {
    constexpr std::string_view extension = ".py";
    std::set<std::string> modules;
    for (const LeverOption& option : stack.options)
        for (const std::string& package : stack.packages)
            if (const std::size_t at = option.url.rfind("/" + package + "/");
                at != std::string::npos && option.url.ends_with(extension))
                modules.insert(
                    replaceAll(option.url.substr(at + 1, option.url.size() - extension.size() - at - 1), "/", "."));
    return std::ranges::any_of(modules,
                               [&](const std::string& module) { return !releases.classesWith(module, name).empty(); });
}

/// Those that show in the run or are installed, all that they build on, and the bases of everything.
std::set<std::string> stacksAtHand(const Run& run) {
    std::vector<std::string> waiting = run.failure ? run.failure->situation.stacks : std::vector<std::string>();
    for (const Stack& stack : builtInLevers().stacks)
        if (stack.role == Stack::Role::Base || run.environment.frameworks.contains(stack.id) ||
            run.environment.packages.contains(stack.distribution))
            waiting.push_back(stack.id);
    std::set<std::string> found;
    while (!waiting.empty()) {
        const Stack* stack = builtInLevers().stack(waiting.back());
        waiting.pop_back();
        if (stack != nullptr && found.insert(stack->id).second)
            std::ranges::copy(stack->buildsOn, std::back_inserter(waiting));
    }
    return found;
}

bool isAdvised(const Fix& fix, const std::string& name) {
    static const Pattern code("`[^`]+`");
    return names(fix.command, name) || (fix.change && plainName(fix.change->name) == name) ||
           std::ranges::any_of(allMatches(code, fix.how), [&](const Groups& match) { return names(match[0], name); });
}

bool isInAnyAdvice(const std::string& name, const KnowledgeBase& knowledge) {
    const auto namesIt = [&](const Rule* rule) {
        return std::ranges::any_of(rule->fixes, [&](const FixRule& each) { return isAdvised(each.fix, name); }) ||
               std::ranges::any_of(rule->collect,
                                   [&](const std::string& step) { return isAdvised({.how = step}, name); });
    };
    return std::ranges::any_of(allBuiltInRemedies(), namesIt) || std::ranges::any_of(knowledge.allRules(), namesIt);
}

} // namespace

const Config::value_type* settingCalled(std::string_view written, const Run& run) {
    std::string_view name = written.substr(written.find_first_not_of('-'));
    // The user's code may hold it as `args.lr`.
    if (startsWithAny(name, {"args.", "cfg.", "config.", "training_args."}))
        name.remove_prefix(name.find('.') + 1);
    return recordedSetting(run.config, name);
}

std::string doubtAboutName(std::string_view written, const Run& run, const KnowledgeBase& knowledge, const Task& task) {
    const std::string name = plainName(written);
    if (std::ranges::any_of(run.config, [&](const auto& setting) { return names(setting.first, name); }))
        return {};
    for (const Diagnosis& diagnosis : run.diagnoses)
        if (std::ranges::any_of(diagnosis.fixes, [&](const Fix& fix) { return isAdvised(fix, name); }))
            return {};
    const std::set<std::string> atHand = stacksAtHand(run);
    const Stack* foreign = nullptr;
    for (const Stack& stack : builtInLevers().stacks) {
        if (atHand.contains(stack.id) && isFieldOf(stack, name, *knowledge.releases))
            return {};
        if (!has(stack, name))
            continue;
        if (atHand.contains(stack.id))
            return {};
        foreign = foreign == nullptr || stack.role == Stack::Role::Trainer ? &stack : foreign;
    }
    if (isPrinted(written, run, task) || (foreign == nullptr && isInAnyAdvice(name, knowledge)))
        return {};
    return fmt::format("{}: no such setting in this run{}", written,
                       foreign == nullptr ? ", and its frameworks are not known to have one"
                                          : fmt::format(". {} has one, but does not show in the run", foreign->title));
}

} // namespace runsleuth
