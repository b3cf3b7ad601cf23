#pragma once

#include "core/knowledge/releases/release_index.h"
#include "core/verdict/versions/boundary.h"

/// The change in a library's interface that explains an error, by the release index.
namespace runsleuth {

/// What differs across the boundary. Each phrase is completed by "in transformers 4.46".
struct ChangeWording {
    std::string subject;  ///< In Markdown.
    std::string whenLost; ///< Said of the release from which the use fails: `was removed`.
    std::string whenWon;  ///< Said of the release from which it works: `was added`.
    std::string name;     ///< That the user's code spells, if a replacement can stand for it.
    std::string edit;     ///< A sentence on how to follow the installed version, where the index shows that.
};

struct ApiChange {
    Installed installed;
    Boundary boundary;
    ChangeWording wording;
    std::string replacement; ///< As a deprecation notice states it.
    std::string movedTo;     ///< The module that has the name in the version that ran.
    /// The library whose code made the failing use, or else nothing.
    std::string user;
    bool isOverride = false; ///< The library called a function that stands in for one of its own.
    /// False where the error may be about something else of the same name, or the version that ran is a guess.
    bool isCertain = false;
    std::string indexDate;

    [[nodiscard]] const Package& package() const { return *installed.package; }
    /// "`x` was removed in transformers 5.0; you have 5.2.0", with no full stop.
    [[nodiscard]] std::string statement() const;
};

/// The frames are innermost first.
std::optional<ApiChange> apiChangeBehind(const Exception& error, const std::vector<const Frame*>& frames,
                                         const Environment& environment, const ReleaseIndex& index);

} // namespace runsleuth
