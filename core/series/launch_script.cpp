#include "core/series/launch_script.h"

#include "core/base/paths.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/series/settings.h"

#include <algorithm>

namespace runsleuth {

namespace {

/// What an attempt's own files show of how it was started.
struct Traces {
    std::vector<std::string> logs;
    std::set<std::string, std::less<>> programs; ///< The files of frames, and the words of a printed command.
    bool showsItsProgram = false;
};

/// How one command stands to those.
struct Fitness {
    const ScriptCommand* command = nullptr;
    bool writesTheLog = false;
    bool isNamedAsTheLog = false;
    bool runsTheProgram = false;
    int agreements = 0;
    int otherNumbers = 0;
    int otherTexts = 0; ///< Programs rewrite paths and choices, so these count for less.
    bool trains = false;

    [[nodiscard]] auto order() const { return std::tuple(writesTheLog, isNamedAsTheLog, runsTheProgram, -otherTexts); }
};

std::string_view stemOf(std::string_view path) {
    return baseName(path).substr(0, baseName(path).rfind('.'));
}

Traces tracesIn(const Scope& scope, const Environment& environment) {
    Traces traces;
    for (const Part& part : scope.parts()) {
        if (part.file->format == "console")
            traces.logs.push_back(part.file->path);
        for (const Traceback& traceback : part.file->tracebacks) {
            for (const Exception& exception : traceback.exceptions) {
                for (const Frame& frame : exception.frames)
                    traces.programs.emplace(baseName(frame.file));
                const Frame* top = exception.frames.empty() ? nullptr : &exception.frames.front();
                traces.showsItsProgram =
                    traces.showsItsProgram || (top != nullptr && top->own && top->function == "<module>");
            }
        }
    }
    const std::string printed = environment.fact("command");
    for (const std::string_view word : split(printed, ' '))
        traces.programs.emplace(baseName(word));
    traces.showsItsProgram = traces.showsItsProgram || contains(printed, ".py");
    return traces;
}

/// A file that the command hands to its program, and whose values its options therefore override.
bool isInputOf(const ScriptCommand& command, const ConfigEntry& entry) {
    return endsWithAny(entry.file, {".yaml", ".yml", ".json", ".toml"}) && contains(command.text, baseName(entry.file));
}

Fitness fitnessOf(const ScriptCommand& command, const Traces& traces, const Config& config) {
    const std::string name =
        command.program.empty() ? command.text.substr(0, command.text.find(" -")) : command.program;
    Fitness fitness{.command = &command,
                    .runsTheProgram = !command.program.empty() && traces.programs.contains(command.program),
                    .trains = PatternTable::named("scripts/training").foundIn(command.file + " " + command.text) &&
                              !PatternTable::named("scripts/not-training").foundIn(name)};
    for (const std::string& log : traces.logs) {
        fitness.writesTheLog = fitness.writesTheLog || writesTo(command, log);
        // `train.sh` beside `train.log` says nothing, since any of its variants would write that.
        fitness.isNamedAsTheLog = fitness.isNamedAsTheLog || (stemOf(log) == stemOf(command.file) &&
                                                              !isOneOf(stemOf(log), {"train", "run", "job"}));
    }
    for (const ScriptArgument& argument : command.arguments) {
        const auto recorded = config.find(argument.key);
        if (!argument.value || recorded == config.end() || isInputOf(command, recorded->second))
            continue;
        const Value& value = recorded->second.value;
        if (lower(value.text) == lower(argument.value->text))
            ++fitness.agreements;
        else
            ++(value.number() && argument.value->number() ? fitness.otherNumbers : fitness.otherTexts);
    }
    return fitness;
}

/// A script that is alone may have been given an option or two more, or edited a little since.
bool mayBeTheOnlyOne(const Fitness& fitness) {
    return fitness.otherNumbers <= std::max(1, fitness.agreements) &&
           (fitness.trains || fitness.writesTheLog || fitness.runsTheProgram || fitness.agreements > 0);
}

/// Among several, being left over is not enough: the run may have been started by none of them.
bool isVouchedFor(const Fitness& fitness) {
    return fitness.writesTheLog || fitness.isNamedAsTheLog || fitness.runsTheProgram || fitness.agreements > 0;
}

} // namespace

const ScriptCommand* commandThatLaunched(const Scope& scope, const Config& config, const Environment& environment,
                                         const Code& code) {
    std::vector<const ScriptCommand*> commands;
    for (const Part& part : scope.parts())
        for (const ScriptCommand& command : part.file->commands)
            commands.push_back(&command);
    if (commands.empty())
        for (const ScriptCommand& command : code.commands)
            commands.push_back(&command);
    if (commands.empty())
        return nullptr;

    const Traces traces = tracesIn(scope, environment);
    std::vector<Fitness> all;
    for (const ScriptCommand* command : commands)
        if (!traces.showsItsProgram || command->program.empty() || traces.programs.contains(command->program))
            all.push_back(fitnessOf(*command, traces, config));
    const bool isOneScript = std::ranges::all_of(
        commands, [&](const ScriptCommand* command) { return command->file == commands.front()->file; });
    // One script may prepare the data, train and evaluate.
    if (isOneScript && all.size() > 1 && std::ranges::none_of(all, &Fitness::runsTheProgram) &&
        std::ranges::any_of(all, &Fitness::trains))
        std::erase_if(all, std::not_fn(&Fitness::trains));
    if (isOneScript && all.size() == 1)
        return mayBeTheOnlyOne(all.front()) ? all.front().command : nullptr;

    std::erase_if(all, [](const Fitness& each) { return each.otherNumbers > 0; });
    std::ranges::sort(all, std::greater<>(), &Fitness::order);
    const bool isAlone = all.size() == 1 || (all.size() > 1 && all[0].order() != all[1].order());
    return isAlone && isVouchedFor(all.front()) ? all.front().command : nullptr;
}

void addSettingsOf(const ScriptCommand& command, const Scope& scope, Config& config, Environment& environment) {
    const Batch recorded = batchOf(config, environment, scope);
    const bool batchIsRecorded = config.contains(recorded.key) && !isInputOf(command, config.at(recorded.key));
    bool isContradicted = false;
    std::set<std::string> added;
    for (const ScriptArgument& argument : command.arguments) {
        const auto known = config.find(argument.key);
        if (known != config.end() && !isInputOf(command, known->second)) {
            isContradicted = isContradicted || (argument.value && argument.value->number() &&
                                                known->second.value.number() && known->second.value != *argument.value);
        } else if (argument.value) {
            config[argument.key] = {.value = *argument.value, .file = command.file, .line = argument.line};
            added.insert(argument.key);
        } else {
            config.erase(argument.key);
        }
    }
    // The log may have printed the batch size under another name.
    if (const Batch batch = batchOf(config, environment, scope);
        batchIsRecorded && batch.size != recorded.size && added.contains(batch.key) &&
        contains(batch.key, "per_") == contains(recorded.key, "per_")) {
        config.erase(batch.key);
        isContradicted = true;
    }
    if (!isContradicted)
        environment.facts.try_emplace("command", command.text);
}

} // namespace runsleuth
