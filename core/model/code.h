#pragma once

#include "core/base/time.h"
#include "core/model/traceback.h"
#include "core/model/value.h"

/// What was read of the user's own files: settings as they are written, launch scripts, source and pins.
namespace runsleuth {

/// A line as its file has it, and where a value stands in it. Empty where the value cannot be pointed to.
struct Quotation {
    std::string text;
    std::size_t valueStart = 0;
    std::size_t valueLength = 0;

    bool operator==(const Quotation&) const = default;
};

/// An option or a variable that a launch script gives to a command.
struct ScriptArgument {
    std::string key;
    std::optional<Value> value; ///< Absent where it depends on something that the script does not state.
    std::int64_t line = 0;      ///< Where the value is written, which may be a variable's assignment.
    Quotation written;
    bool isBareFlag = false; ///< Then the flag itself stands for the value in `written`.

    bool operator==(const ScriptArgument&) const = default;
};

/// A command of a launch script that starts a program.
struct ScriptCommand {
    std::string file;
    std::int64_t line = 0;
    std::string text;    ///< On one line, with the variables that are known filled in.
    std::string program; ///< The name of its Python file; empty for an installed command.
    std::vector<ScriptArgument> arguments;
    std::vector<std::string> outputs; ///< The names of the logs that it writes, with `*` for what varies.

    bool operator==(const ScriptCommand&) const = default;
};

/// Whether a log has one of the names that the command writes to.
bool writesTo(const ScriptCommand& command, std::string_view log);

/// Where the source says that a name on a frame's line has its value from.
struct ValueOrigin {
    std::string name;
    std::string setting;           ///< As the code reads it, less what holds it: `model.dim` for `cfg.model.dim`.
    std::optional<Value> constant; ///< For one that the source itself sets, in this file and line.
    std::string file;
    std::int64_t line = 0;
    bool isDirect = false; ///< It is that value, and not merely made from it.

    bool operator==(const ValueOrigin&) const = default;
};

/// The lines around a frame, from a file whose line was the one that the traceback printed.
struct Excerpt {
    std::string frameFile;    ///< As printed. Empty for a function that was looked up for a comparison.
    int frameLine = 0;        ///< In the source.
    std::int64_t logLine = 0; ///< The last at which the frame was printed while the file had these lines.
    std::string file;         ///< Within the place where it was found.
    std::string onDisk;       ///< Empty where it came out of an archive or a commit.
    std::string commit;       ///< The one that it came out of, if it did.
    int firstLine = 1;
    std::vector<std::string> lines;
    std::string function;  ///< With its class, as in `Net.forward`. Empty for the top level of a file.
    int functionStart = 0; ///< This and the next may lie outside the lines that are kept.
    int functionEnd = 0;
    std::vector<ValueOrigin> origins;

    [[nodiscard]] int lastLine() const { return firstLine + static_cast<int>(lines.size()) - 1; }
    /// With only those of its lines that lie from `first` to `last`.
    [[nodiscard]] Excerpt cutTo(int first, int last) const;
    /// The few lines that are shown with its frame.
    [[nodiscard]] Excerpt nearItsFrame() const;
    bool operator==(const Excerpt&) const = default;
};

/// The versions of a package that the project asks for.
struct Pin {
    std::string package;
    std::string range; ///< By PEP 440.
    std::string file;  ///< Within the project.
    std::int64_t line = 0;

    bool operator==(const Pin&) const = default;
};

/// What the run's code was, as far as its folder, its project and `--source` showed when the run was read.
struct Code {
    std::vector<Excerpt> excerpts;
    std::vector<Pin> pins;
    std::string commit;          ///< The one that was checked out as the run began, by the repository's own log.
    std::int64_t date = unknown; ///< Of the code's last commit.
    std::vector<ScriptCommand> commands; ///< Of scripts outside the run that name its log as their output.

    /// Null where none is kept.
    [[nodiscard]] const Excerpt* excerptOf(const Frame& frame) const;
    /// Takes over what it lacks.
    void absorb(const Code& other);
    bool operator==(const Code&) const = default;
};

/// Whether a line of source is the one that the frame shows, but for spacing and for the end of one that was cut.
bool isPrintedAs(std::string_view line, const Frame& frame);

/// A name on the failing line, traced to a setting of the run or to a constant of the source.
struct TracedName {
    std::string name;
    std::string setting;
    std::optional<Value> value; ///< Absent where the run does not record it.
    std::string file;           ///< That sets it.
    std::int64_t line = 0;
    bool isDirect = false;
};

/// A run's commit. It is empty where it is not known.
struct Commit {
    std::string id;
    bool isInferred = false; ///< From the repository's log, where the run did not record it.
};
/// The characters of one that people are shown.
inline constexpr std::size_t shortCommit = 8;
/// Either may be shortened.
inline bool isSameCommit(const Commit& a, const Commit& b) {
    return !a.id.empty() && !b.id.empty() && (a.id.starts_with(b.id) || b.id.starts_with(a.id));
}

/// A pin that the version which ran does not meet.
struct BrokenPin {
    Pin pin;
    std::string ran;
};

} // namespace runsleuth
