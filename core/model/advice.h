#pragma once

#include "core/model/value.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// What a user is told to do about a failure, and not to do.
namespace runsleuth {

/// How well it is known that a fix cures this failure. Strongest first.
enum class Proof : std::uint8_t { WorkedHere, Reproduced, UpstreamFix, Confirmed, Documented, Suggested };
enum class FixKind : std::uint8_t {
    Repair,     ///< Removes the cause.
    Workaround, ///< Lets the run go on with the cause in place, at a cost.
    Check,      ///< Only finds out more.
};

inline constexpr std::array<std::string_view, 6> proofNames{"worked-here", "reproduced", "upstream-fix",
                                                            "confirmed",   "documented", "suggested"};
inline constexpr std::array<std::string_view, 3> fixKindNames{"repair", "workaround", "check"};

inline std::string nameOf(Proof proof) {
    return std::string(proofNames.at(static_cast<std::size_t>(proof)));
}
inline std::string nameOf(FixKind kind) {
    return std::string(fixKindNames.at(static_cast<std::size_t>(kind)));
}

struct Source {
    std::string url;
    std::string shows;
    std::string title;
};

/// The one setting or package that a fix changes.
struct Change {
    enum class Target : std::uint8_t { Setting, Package };

    Target target = Target::Setting;
    std::string name;
    std::optional<Value> from; ///< Absent where the run does not record it.
    std::optional<Value> to;   ///< For a package, a range of versions.
    std::string file;          ///< The run's file that sets it, if one does.
    std::int64_t line = 0;
    std::string diff; ///< Of that file's line, or the line to add to a configuration.
};

/// What a fix for an out-of-memory error frees on the fullest device, and at what price.
struct Saving {
    enum class Bound : std::uint8_t { About, AtMost, AtLeast };

    std::optional<double> bytes; ///< Absent where the files do not give enough to tell.
    Bound bound = Bound::About;
    std::string cost; ///< In speed or quality.
};

struct Fix {
    std::string id; ///< Stays the same from run to run and through rewording, so that outcomes can be remembered.
    std::string title;
    std::string how;
    std::string command;
    Proof proof = Proof::Suggested;
    std::vector<Source> sources;
    std::string record; ///< The runs of this library that it was tried for.
    FixKind kind = FixKind::Repair;
    std::string cost; ///< Of a workaround.
    std::string why;  ///< What in this run points to it.
    std::optional<Change> change;
    std::optional<Saving> saving;
};

struct WrongTurn {
    std::string title;
    std::string why;
    std::vector<Source> sources;
    std::string fixId; ///< The fix that this warns against, if it is one.
};

} // namespace runsleuth
