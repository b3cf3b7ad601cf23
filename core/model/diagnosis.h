#pragma once

#include "core/model/advice.h"
#include "core/model/code.h"
#include "core/model/series.h"
#include "core/model/traceback.h"

#include <array>
#include <string_view>

namespace runsleuth {

enum class Status : std::uint8_t { Incomplete, Completed, Failed };
enum class Confidence : std::uint8_t { Low, Medium, High };

inline constexpr std::array<std::string_view, 3> statusNames{"incomplete", "completed", "failed"};
inline constexpr std::array<std::string_view, 3> confidenceNames{"low", "medium", "high"};

inline std::string nameOf(Status status) {
    return std::string(statusNames.at(static_cast<std::size_t>(status)));
}
inline std::string nameOf(Confidence confidence) {
    return std::string(confidenceNames.at(static_cast<std::size_t>(confidence)));
}

struct Evidence {
    std::string file;
    std::int64_t line = 0; ///< 0 where the file has no lines.
    std::string text;
    std::string why;
};

struct Diagnosis {
    std::string cause;
    std::string rule;
    Confidence confidence = Confidence::Low;
    std::string summary;
    std::vector<Evidence> evidence;
    std::vector<Fix> fixes;
    std::vector<WrongTurn> willNotHelp;
    std::vector<std::string> caveats;
    std::vector<std::string> collect;
    std::string searchUrl;
    std::vector<std::string> settings; ///< Patterns for the settings that the cause depends on.
};

/// When in a run it failed.
enum class Moment : std::uint8_t { Start, FirstStep, Training, EpochEnd, Evaluation, Save, Resume, Exit };

inline constexpr std::array<std::string_view, 8> momentNames{"start",      "first-step", "training", "epoch-end",
                                                             "evaluation", "save",       "resume",   "exit"};

inline std::string nameOf(Moment moment) {
    return std::string(momentNames.at(static_cast<std::size_t>(moment)));
}

/// To follow "it failed".
inline std::string inWords(Moment moment) {
    constexpr std::array words{"before training began",  "in the first step",       "during training",
                               "at the end of an epoch", "during evaluation",       "while saving",
                               "while resuming",         "after training had ended"};
    return words.at(static_cast<std::size_t>(moment));
}

struct PackageVersion {
    std::string name;
    std::string version; ///< Empty where the run does not record it.
};

/// How a number in an error message stands to a setting of the run, or to another number in it.
struct Relation {
    enum class Kind : std::uint8_t { Equal, OneLess, OneMore, Double, Multiple, NoMultiple, PastRound };

    Kind kind = Kind::Equal;
    std::int64_t number = 0;
    std::int64_t other = 0;
    std::string setting; ///< The key that has the other number; empty where that is in the message too.
    std::string sentence;
};

inline constexpr std::array<std::string_view, 7> relationNames{"equal",    "one-less",    "one-more",  "double",
                                                               "multiple", "no-multiple", "past-round"};

/// The circumstances of a failure, whatever its message means.
struct Situation {
    std::optional<Moment> when;
    std::optional<PackageVersion> raisedIn; ///< Absent for the user's own code, and where no frame shows.
    std::optional<PackageVersion> calledBy; ///< The library that called into that one.
    /// Those between the user's code and the raise, innermost first, less foundations such as torch.
    std::vector<PackageVersion> libraries;
    /// False where a library drives the loop, or none of the user's code shows.
    std::optional<bool> ownCodeIsNear;
    std::vector<std::string> stacks; ///< The ids of the stacks in use, the one that the user drives first.
    std::vector<std::string> names;  ///< That the failing line reads.
    std::vector<TracedName> traced;
    std::vector<Relation> relations;
    std::vector<Evidence> before; ///< Warnings and errors that were printed just before, on any rank.
};

struct Failure {
    std::optional<Exception> exception;
    std::optional<Frame> frame;
    bool frameIsOnlyWhereItSurfaced = false; ///< GPU errors are reported at a later call.
    std::optional<int> rank;
    std::vector<int> suspectRanks;
    std::optional<std::int64_t> step;
    std::optional<std::int64_t> lastGoodStep;
    Abscissa counts = Abscissa::Step; ///< Whether those two are steps or epochs.
    std::string fingerprint;
    std::string file;
    std::int64_t line = 0;
    std::string host;
    std::string device; ///< As the evidence names it: an index or a PCI address.
    Situation situation;
};

/// Identical tracebacks of several ranks, folded into one.
struct TracebackGroup {
    enum class Role : std::uint8_t { Root, Other, Fallout, Survived, EarlierAttempt };

    Traceback traceback;
    std::string file;
    std::vector<int> ranks;
    int copies = 1;
    Role role = Role::Other;
    int root = 0; ///< The exception in it that says what went wrong.
};

inline std::string nameOf(TracebackGroup::Role role) {
    constexpr std::array names{"root", "other", "fallout", "survived", "earlier-attempt"};
    return names.at(static_cast<std::size_t>(role));
}

inline std::string nameOf(Link link) {
    constexpr std::array names{"top", "cause", "context", "nested", "member"};
    return names.at(static_cast<std::size_t>(link));
}

} // namespace runsleuth
