#include "core/verdict/advice/notation.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/verdict/advice/quoted_edit.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

using Command = std::vector<std::string>;

/// A command is offered for copying only if the shell gives no character of it a meaning: it came from a log.
bool isPlainWord(std::string_view word) {
    return std::ranges::all_of(word, [](char c) { return isWordChar(c) || contains("./+-:@=,%", {&c, 1}); });
}

bool isOnCommandLine(Notation notation) {
    return notation == Notation::Flag || notation == Notation::Switch || notation == Notation::Override;
}

/// For a notation in which text stands between quotes.
std::string quotedIfText(const std::string& value, Notation notation) {
    const bool isText = Value::parse(value).kind == Value::Kind::Text;
    return isText && isPlainWord(value) ? "\"" + value + "\"" : spelling(value, notation);
}

/// Empty for a switch that is left out.
std::string assignment(const std::string& name, const std::string& value, Notation notation) {
    const std::string spelled = spelling(value, notation);
    const std::string quoted = quotedIfText(value, notation);
    switch (notation) {
    case Notation::Yaml:
        return fmt::format("{}: {}", afterLast(name, '.'), spelled);
    case Notation::Json:
        return fmt::format("\"{}\": {}", afterLast(name, '.'), quoted);
    case Notation::Toml:
        return fmt::format("{} = {}", afterLast(name, '.'), quoted);
    case Notation::Flag:
    case Notation::Switch:
        if (value == "absent" || (value == "false" && notation == Notation::Switch))
            return {};
        return "--" + name + (value == "present" || notation == Notation::Switch ? "" : " " + spelled);
    case Notation::Python:
        return name + "=" + quoted;
    case Notation::Override:
    case Notation::Environment:
        break;
    }
    return name + "=" + spelled;
}

bool namesOption(std::string_view word, const std::string& name) {
    const std::string_view key = word.substr(0, word.find('='));
    const bool isOption = word.starts_with("--") || key.size() < word.size();
    return isOption && replaceAll(key.substr(std::min(key.find_first_not_of("-+"), key.size())), "-", "_") ==
                           replaceAll(name, "-", "_");
}

/// Some stacks take their options from a file or as flags, as the user likes.
bool isDrivenByFlags(const Stack& stack, const std::string& command) {
    const auto isGiven = [&](const LeverOption& each) { return contains(command, " --" + each.name); };
    return !containsAny(command, {".yaml", ".yml"}) &&
           (std::ranges::any_of(stack.options, isGiven) || contains(command, " --model_name_or_path"));
}

/// The file that a setting was read from shows how it is written, better than its stack's habit does.
Notation notationOf(const RunOption& option, const AttemptFacts& attempt) {
    const FileFacts* file = option.setting == nullptr ? nullptr : attempt.records.file(option.setting->second.file);
    if (file != nullptr && !PatternTable::named("settings/written-by-the-run").foundIn(file->path)) {
        if (isOneOf(file->format, {"yaml", "toml"}))
            return file->format == "yaml" ? Notation::Yaml : Notation::Toml;
        if (file->format == "json" && option.stack == nullptr)
            return Notation::Json;
    }
    if (option.stack == nullptr)
        return contains(attempt.environment.fact("command"), " --" + option.option.name) ? Notation::Flag
                                                                                         : Notation::Override;
    const bool asFlag =
        option.option.notation == Notation::Yaml && isDrivenByFlags(*option.stack, attempt.environment.fact("command"));
    return asFlag ? Notation::Flag : option.option.notation;
}

/// False where the command does not hold the option.
bool replaceIn(Command& words, const std::string& name, const std::string& value) {
    const auto word = std::ranges::find_if(words, [&](const std::string& each) { return namesOption(each, name); });
    if (word == words.end())
        return false;
    const auto next = std::next(word);
    if (const std::size_t equals = word->find('='); equals != std::string::npos)
        word->replace(equals + 1, std::string::npos, spelledLike(word->substr(equals + 1), value));
    else if (next != words.end() && !next->starts_with("--"))
        *next = spelledLike(*next, value);
    else if (value == "absent" || value == "false")
        words.erase(word);
    return true;
}

std::string changedCommand(const std::string& command, const std::map<std::string, std::string>& values,
                           const RunOption& option, Notation notation) {
    // That is one rank as its launcher started it, which nobody can run alone.
    if (containsAny(command, {" --local_rank=", " --local-rank="}))
        return {};
    Command words;
    for (const std::string_view word : split(command, ' '))
        if (!word.empty())
            words.emplace_back(word);
    const Command before = words;
    for (const auto& [name, value] : values) {
        if (words.empty() || replaceIn(words, name, value) || option.stack == nullptr)
            continue;
        if (notation == Notation::Environment)
            words.insert(words.begin(), assignment(name, value, notation));
        else if (isOnCommandLine(notation))
            for (const std::string added = assignment(name, value, notation); const auto word : split(added, ' '))
                words.emplace_back(word);
    }
    std::erase(words, "");
    return words != before && std::ranges::all_of(words, isPlainWord) ? join(words, " ") : "";
}

/// The change to the option's own line, as the launch script or the settings file has that.
std::string quotedDiff(const RunOption& option, const std::string& to, Notation notation, const AttemptFacts& attempt) {
    if (const ScriptArgument* argument = argumentFor(option, attempt))
        return diffOf(*argument, to);
    if (option.setting == nullptr || isOneOf(to, {"present", "absent"}) || isOnCommandLine(notation) ||
        notation == Notation::Python || notation == Notation::Environment)
        return {};
    return diffOf(*option.setting, notation == Notation::Yaml ? spelling(to, notation) : quotedIfText(to, notation),
                  attempt.records);
}

} // namespace

std::string spelledLike(std::string_view old, const std::string& value) {
    return isOneOf(old, {"True", "False", "None"}) ? spelling(value, Notation::Python) : value;
}

std::string spelling(const LeverOption& option) {
    const bool isFlag = option.notation == Notation::Flag || option.notation == Notation::Switch;
    return (isFlag && !option.url.empty() ? "--" : "") + option.name;
}

std::string spelling(const std::string& value, Notation notation) {
    // PyYAML takes `1e-05` for text.
    static const Pattern bareExponent(R"(^(\d+)(e[-+]\d+)$)");
    if (notation == Notation::Yaml)
        return bareExponent.replaceAll(value, R"(\1.0\2)");
    if (notation != Notation::Python || !isOneOf(value, {"true", "false", "null"}))
        return value;
    if (value == "null")
        return "None";
    return value == "true" ? "True" : "False";
}

Edit editOf(const RunOption& option, const std::string& to, bool withCompanions, const AttemptFacts& attempt) {
    const std::string& name = option.option.name;
    const Notation notation = notationOf(option, attempt);
    std::map<std::string, std::string> values;
    if (withCompanions)
        values = option.option.with;
    values[name] = to;

    Edit edit{.command = changedCommand(attempt.environment.fact("command"), values, option, notation)};
    const ScriptArgument* argument = argumentFor(option, attempt);
    const bool isAdded = option.setting == nullptr && option.stack != nullptr && isOnCommandLine(notation);
    if (attempt.script != nullptr && (argument != nullptr || isAdded)) {
        edit.script = attempt.script->file;
        edit.line = argument == nullptr ? attempt.script->line : argument->line;
    }
    const std::string quoted = quotedDiff(option, to, notation, attempt);
    // Where the command is one line of its script, a diff would only say the same twice.
    const bool commandSaysIt = argument == nullptr || quoted.empty() ||
                               (argument->line == attempt.script->line && !argument->written.text.ends_with('\\'));
    if (!edit.command.empty() && commandSaysIt)
        return edit;
    std::vector<std::string> lines;
    const auto add = [&](std::string_view sign, const std::string& key, const std::string& value) {
        if (const std::string line = assignment(key, value, notation); !line.empty())
            lines.push_back(std::string(sign) + collapseSpaces(line));
    };
    if (!quoted.empty()) {
        lines.push_back(quoted);
        values.erase(name);
    } else if (option.setting != nullptr) {
        add("- ", name, option.setting->second.value.text);
    } else if (to == "absent") {
        add("- ", name, "present");
    }
    for (const auto& [key, value] : values)
        add("+ ", key, value);
    edit.diff = join(lines, "\n");
    return edit;
}

} // namespace runsleuth
