#pragma once

#include "core/knowledge/releases/names.h"
#include "core/verdict/versions/api_change.h"

/// What an error may be about, in terms that can be looked up in each release.
namespace runsleuth {

/// An error, and what else tells which library's name it speaks of.
struct FailedUse {
    const Exception& error;
    const std::vector<const Frame*>& frames; ///< Innermost first.
    const Environment& environment;
    const ReleaseIndex& index;

    /// The innermost frame that does more than pass a call on; null for none.
    [[nodiscard]] const Frame* caller() const;
    /// Its line of source; empty where that is not shown.
    [[nodiscard]] std::string line() const;
    [[nodiscard]] bool hasFrameIn(const Package& package) const;
    /// By a frame, a version or the line.
    [[nodiscard]] bool shows(const Package& package) const;
    /// Where the name is defined, in the packages for which most speaks.
    [[nodiscard]] std::vector<Definition> likelyDefinitionsOf(std::string_view name) const;
    /// Whether a class or function of this name is surely that package's, and not the user's own.
    [[nodiscard]] bool surelyMeans(const Package& package, std::string_view name) const;
};

/// One reading of the error.
struct Suspect {
    const Package* package = nullptr;
    std::function<Fate(const Names& names, int release)> fateIn;
    ChangeWording wording;
    bool isSurelyMeant = false;
    /// Adds what is known of how to follow the change. It may be null.
    std::function<void(const Names& names, ApiChange& change)> complete;
};

/// Readings that stand or fall together, as they cannot be told apart. The likeliest group comes first.
using Suspects = std::vector<std::vector<Suspect>>;

/// A module, a name in a module, or an attribute of a class that is not there.
Suspects missingNames(const FailedUse& use);
/// A call that a library's function refuses.
Suspects refusedCalls(const FailedUse& use);
/// A call from a library that an override or a patch refuses.
Suspects outgrownOverrides(const FailedUse& use);
/// A result that unpacks to another number of values.
Suspects changedResults(const FailedUse& use);

/// A use of a class, which its bases may serve.
struct ClassUse {
    ChangeWording wording;
    std::string method; ///< That is called, if one is.
    std::function<Fate(const Names& names, const Lineage& lineage, int release)> fateIn;
    /// As a suspect's, given the class as it is in the release in which the use works.
    std::function<void(const Names& names, const Lineage& lineage, ApiChange& change)> complete;
};

/// Readings for a class that is known only by its name, one for each package that has such a class.
Suspects suspectsInClass(const FailedUse& use, const std::string& name, const ClassUse& how);

} // namespace runsleuth
