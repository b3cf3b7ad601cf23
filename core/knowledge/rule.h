#pragma once

#include "core/model/diagnosis.h"
#include "core/patterns/pattern.h"

/// The rule format of docs/rules.md, as values.
namespace runsleuth {

struct Condition {
    enum class Kind : std::uint8_t {
        Exception,
        Line,
        Frame,
        LastFrame,
        OwnFrame,
        RaisedBy,
        Phase,
        Framework,
        Package,
        Setting,
        Environment,
        Finding,
        Moment,
        Stack,
        Code,
        Relation,
        Before,
        StopsAt,
        ReleaseIndex,
        Cause,
        Any,
        All,
        Not,
    };

    Kind kind = Kind::Any;
    Pattern pattern; ///< For a package, a fact or a finding, its source is the name.
    Pattern value;   ///< For a package, its source is the range of versions.
    std::vector<Condition> parts;
    std::string why;
};
using Conditions = std::vector<Condition>;

/// How often a fix is the one that cures a failure. Best first.
enum class Fit : std::uint8_t {
    PointedTo, ///< Something in this run speaks for it. Only a run can give this.
    Usual,
    Possible,
    Remote,
};

inline constexpr std::array<std::string_view, 4> fitNames{"pointed-to", "usual", "possible", "remote"};

/// What a fix changes, before it is put in the words of a run's own stack.
struct ChangeRule {
    enum class Target : std::uint8_t { Lever, Setting, Package };

    Target target = Target::Lever;
    std::string name;
    std::string to; ///< A value, or for a lever also how to derive one: `half`, `off` and so on.
};

/// A fix, as advice for one failure.
struct FixRule {
    Fix fix;
    Conditions when;
    Conditions unless;
    Conditions fits;    ///< Any of these points straight to it.
    Conditions harmful; ///< Under any of these it would silently spoil the model.
    Fit fit = Fit::Possible;
    bool editsCode = false;
    std::optional<ChangeRule> change;
};

/// Also a known issue, and a remedy, which has fixes but names no cause.
struct Rule {
    enum class Level : std::uint8_t { Decisive, Specific, Symptom, General };

    std::string id;
    std::string cause;
    std::string file;
    bool builtIn = false;
    std::string package; ///< Only for a known issue: the package that has it.
    Level level = Level::Specific;
    int priority = 0;
    Confidence confidence = Confidence::Low;
    Conditions trigger;
    Conditions required;
    Conditions unless;
    Conditions supports;
    Conditions doubts;
    bool fatal = false;
    bool warning = false;
    std::string why;
    std::string summary;
    std::vector<FixRule> fixes;
    std::vector<WrongTurn> willNotHelp;
    std::vector<std::string> collect;
    std::vector<std::string> settings;
    std::vector<std::string> matches;
    std::vector<std::string> ignores;

    [[nodiscard]] bool isKnownIssue() const { return !package.empty(); }
    [[nodiscard]] bool isRemedy() const { return cause.empty(); }
};

/// In the order of `Condition::Kind`.
inline constexpr std::array<std::string_view, 23> conditionNames{
    "exception", "line",     "frame",         "last_frame", "own_frame", "raised_by", "phase", "framework",
    "package",   "setting",  "environment",   "finding",    "moment",    "stack",     "code",  "relation",
    "before",    "stops_at", "release_index", "cause",      "any",       "all",       "not"};
inline constexpr std::array<std::string_view, 4> levelNames{"decisive", "specific", "symptom", "general"};

} // namespace runsleuth
