#include "core/ingest/formats/launch_script.h"

#include "core/base/paths.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/ingest/formats/setting_lines.h"
#include "core/patterns/table.h"
#include "core/syntax/shell.h"

#include <algorithm>

namespace runsleuth {

namespace {

using ShellWords = std::vector<ShellWord>;

/// A list of experiments may be this long. None of more could be told to be the run's.
constexpr std::size_t mostCommands = 200;
constexpr std::size_t mostArguments = 500;
constexpr std::size_t longestCommand = 8000;

bool isIn(const char* table, std::string_view text) {
    return PatternTable::named(std::string("scripts/") + table).foundIn(text);
}

/// From the word that starts the program on, without what only places it, such as `srun` and its options.
ShellWords launchIn(const ShellCommand& command) {
    const auto isLauncher = [](const ShellWord& word) { return isIn("launchers", baseName(textOf(word))); };
    const ShellWords& words = command.words;
    const auto start = std::ranges::find_if(words, isLauncher);
    if (start == words.end())
        return {};
    const std::string opening = textOf(words[0]) + " " + (words.size() > 1 ? textOf(words[1]) : "");
    if (start != words.begin() && isKnown(words[0]) && !isIn("wrappers", opening))
        return {};
    // `$PYTHON train.py`
    ShellWords launch(start != words.begin() && !isKnown(start[-1]) && textOf(*start).ends_with(".py") ? start - 1
                                                                                                       : start,
                      std::find_if(start, words.end(), [](const ShellWord& word) {
                          return isOneOf(textOf(word), {"&&", "||", ";", "|", "&", ">", ">>", "2>&1"});
                      }));
    std::erase_if(launch, [](const ShellWord& word) { return isOneOf(textOf(word), {"$@", "${@}", "$*"}); });
    return launch;
}

/// The index of the word that names its Python file or module; the number of words for none.
std::size_t programIn(const ShellWords& launch) {
    for (std::size_t i = 0; i < launch.size(); ++i) {
        const std::string word = textOf(launch[i]);
        const bool isModule = i > 0 && isOneOf(textOf(launch[i - 1]), {"-m", "--module"});
        if (word.ends_with(".py") ? !word.starts_with('-') : isModule && !isIn("launching-modules", word))
            return i;
    }
    return launch.size();
}

std::string spelled(const ShellWord& word) {
    const std::string text = textOf(word);
    return text.empty() || std::ranges::any_of(text, isSpace) ? "\"" + collapseSpaces(text) + "\"" : text;
}

/// Slurm's `%j`, and whatever else is not known, become `*`.
std::string logPattern(std::string_view path) {
    static const Pattern varying(R"(%\d*[A-Za-z]|\$\([^)]*\)+|\$\{[^}]*\}|\$\w+|`[^`]*`)");
    return std::string(baseName(varying.replaceAll(std::string(path), "*")));
}

/// What the directives of a scheduler say that the job's logs are called.
std::vector<std::string> logsOfJob(std::string_view script) {
    static const Pattern output(R"(^#(?:SBATCH|PBS|BSUB|\$) +(?:--output|--error|-oo?|-eo?)[ =]*["']?([^\s"']+))");
    static const Pattern jobName(R"((?m)^#SBATCH +(?:--job-name|-J)[ =]*["']?([^\s"']+))");
    const auto name = jobName.groups(script);
    std::vector<std::string> logs;
    for (const std::string_view line : split(script, '\n'))
        if (const auto parts = line.starts_with('#') ? output.groups(line) : std::vector<std::string_view>();
            !parts.empty())
            logs.push_back(logPattern(name.empty() ? std::string(parts[1]) : replaceAll(parts[1], "%x", name[1])));
    if (logs.empty() && contains(script, "#SBATCH "))
        logs.emplace_back("slurm-*.out");
    return logs;
}

class LaunchScript {
public:
    LaunchScript(std::string_view text, std::string path)
        : m_script(replaceAll(replaceAll(text, "\r\n", "\n"), "\r", "\n")), m_path(std::move(path)) {
        for (std::size_t at = 0; at < m_script.size(); at = std::min(m_script.find('\n', at), m_script.size()) + 1)
            m_lineStarts.push_back(at);
    }

    [[nodiscard]] std::vector<ScriptCommand> launches() const {
        const std::vector<std::string> jobLogs = logsOfJob(m_script);
        std::vector<ScriptCommand> commands;
        bool followsLaunch = false;
        for (const ShellCommand& command : shellCommandsIn(m_script)) {
            if (followsLaunch && textOf(command.words.front()) == "tee")
                commands.back().outputs.push_back(logPattern(textOf(command.words.back())));
            std::optional<ScriptCommand> launch = commands.size() < mostCommands ? launchOf(command) : std::nullopt;
            followsLaunch = launch.has_value();
            if (launch) {
                launch->outputs.insert(launch->outputs.end(), jobLogs.begin(), jobLogs.end());
                commands.push_back(std::move(*launch));
            }
        }
        return commands;
    }

private:
    [[nodiscard]] std::optional<ScriptCommand> launchOf(const ShellCommand& command) const {
        const ShellWords words = launchIn(command);
        std::vector<std::string> parts;
        std::ranges::transform(words, std::back_inserter(parts), spelled);
        if (words.empty() || isIn("chores", join(parts, " ")))
            return std::nullopt;
        ScriptCommand launch{.file = m_path, .line = lineAt(command.offset)};
        const std::size_t program = programIn(words);
        if (const std::string name(program < words.size() ? baseName(parts[program]) : "");
            !name.empty() && !contains(name, "$"))
            launch.program = name.ends_with(".py") ? name : std::string(afterLast(name, '.')) + ".py";
        for (const ShellWords* variables : {&command.exported, &command.assignments})
            for (const ShellWord& variable : *variables)
                if (const std::string text = textOf(variable);
                    !isIn("private-variables", text.substr(0, text.find('='))))
                    addPair(variable, launch);
        addOptions(words, program, launch);
        std::ranges::transform(command.assignments, std::inserter(parts, parts.begin()), spelled);
        launch.text = shorten(join(parts, " "), longestCommand);
        for (const ShellWord& output : command.outputs)
            launch.outputs.push_back(logPattern(textOf(output)));
        return launch;
    }

    void addOptions(const ShellWords& words, std::size_t program, ScriptCommand& launch) const {
        static const Pattern option(R"(^(?:--?[A-Za-z]|[+~]*[\w.@/]+=))");
        const auto isValue = [&](std::size_t i) {
            return i < words.size() && i != program && !option.foundIn(textOf(words[i]));
        };
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::string word = textOf(words[i]);
            if (contains(word, "=")) {
                addPair(words[i], launch);
            } else if (word.starts_with("--") && !isValue(i + 1)) {
                add(word, {.value = Value::parse("true"), .isBareFlag = true}, words[i], launch);
            } else if (word.starts_with("--")) {
                // Of a list such as `--gpus 0 1`, the first item is not the value.
                const bool isList = i > program && isValue(i + 2) && isKnown(words[i + 2]);
                const ShellWord& value = words[++i];
                add(word, {.value = isList ? std::nullopt : valueOf(value)}, isList ? ShellWord() : value, launch);
            }
        }
    }

    /// `key=value`
    void addPair(const ShellWord& word, ScriptCommand& launch) const {
        const auto equals = std::ranges::find(word, '=', &ShellCharacter::character);
        const ShellWord value(std::next(equals), word.end());
        add(textOf({word.begin(), equals}), {.value = valueOf(value)}, value, launch);
    }

    static std::optional<Value> valueOf(const ShellWord& word) {
        return isKnown(word) ? std::optional(Value::parse(shorten(textOf(word), longestCommand))) : std::nullopt;
    }

    void add(std::string_view name, ScriptArgument argument, const ShellWord& written, ScriptCommand& launch) const {
        static const Pattern key(R"(^[-+]*([A-Za-z_][\w.-]{0,200})$)");
        const auto parts = key.groups(name);
        if (parts.empty() || launch.arguments.size() >= mostArguments)
            return;
        argument.key = replaceAll(parts[1], "-", "_");
        argument.line = written.empty() ? launch.line : lineAt(written.front().offset);
        argument.written = quotationOf(written);
        std::erase_if(launch.arguments, [&](const ScriptArgument& earlier) { return earlier.key == argument.key; });
        launch.arguments.push_back(std::move(argument));
    }

    [[nodiscard]] std::int64_t lineAt(std::size_t offset) const {
        return std::ranges::upper_bound(m_lineStarts, offset) - m_lineStarts.begin();
    }

    /// Empty for a value that is put together from several places.
    [[nodiscard]] Quotation quotationOf(const ShellWord& value) const {
        const auto isApart = [](const ShellCharacter& a, const ShellCharacter& b) { return a.offset + 1 != b.offset; };
        if (value.empty() || std::ranges::adjacent_find(value, isApart) != value.end())
            return {};
        const std::size_t start = m_lineStarts.at(lineAt(value.front().offset) - 1);
        const std::string_view rest = std::string_view(m_script).substr(start, longestQuotedLine + 1);
        const std::string_view line = trimRight(rest.substr(0, rest.find('\n')));
        const std::size_t valueStart = value.front().offset - start;
        if (line.size() >= longestQuotedLine || valueStart + value.size() > line.size())
            return {};
        return {.text = std::string(line), .valueStart = valueStart, .valueLength = value.size()};
    }

    std::string m_script;
    std::string m_path;
    std::vector<std::size_t> m_lineStarts;
};

} // namespace

std::vector<ScriptCommand> launchesIn(std::string_view script, const std::string& path) {
    return LaunchScript(script, path).launches();
}

bool isNamedLikeScript(std::string_view path) {
    return endsWithAny(lower(path), {".sh", ".bash", ".zsh", ".sbatch", ".slurm", ".slrm", ".srun", ".pbs", ".qsub",
                                     ".sge", ".lsf", ".bsub", ".job", ".sub", ".batch", ".sl"});
}

} // namespace runsleuth
