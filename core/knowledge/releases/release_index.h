#pragma once

#include "core/knowledge/releases/package.h"
#include "core/knowledge/releases/record_table.h"

#include <filesystem>
#include <memory>

namespace runsleuth {

/// One thing that some releases say of a name in a module. Its text lasts as long as the index.
struct NameFact {
    enum class Kind : char {
        Module = 'm',      ///< Under the empty name. `open` where it may have names that cannot be seen.
        Function = 'f',    ///< With its signature.
        Class = 'c',       ///< With its bases, after `@` for a dataclass.
        Field = 'd',       ///< Declared in a class's body.
        Variable = 'v',    ///< Or whatever else has no known signature.
        Alias = 'a',       ///< With what it stands for. A dot at the end stands for the same name again.
        Unsure = '?',      ///< Code that makes names on demand mentions it.
        KeptKeyword = 'k', ///< `function(keyword)`: a decorator or `**kwargs` takes it.
        Replacement = '>', ///< With what its deprecation notice says to use.
    };

    Kind kind = Kind::Variable;
    std::string_view detail;
    std::string_view releases;
};

/// Where some release defines a class, a function or a method.
struct Definition {
    const Package* package = nullptr;
    std::string module;
    std::string name; ///< `Trainer.train` for a method.
};

/// What the releases of training libraries hold; see docs/releases.md. Nothing is read before it is asked for.
/// Safe from any thread.
class ReleaseIndex {
public:
    static std::shared_ptr<const ReleaseIndex> builtIn();
    /// Throws Error where the file cannot be used.
    static std::shared_ptr<const ReleaseIndex> fromFile(const std::filesystem::path& path);

    ReleaseIndex(ReadAt read, std::string origin);

    /// Of its latest release. It knows nothing of later ones.
    [[nodiscard]] const std::string& date() const { return m_date; }
    /// Its file, or `built in`.
    [[nodiscard]] const std::string& origin() const { return m_origin; }
    /// Differs between two indexes.
    [[nodiscard]] std::string fingerprint() const;
    /// Reads all of it, and throws Error where it is damaged.
    void check() const;

    [[nodiscard]] std::vector<std::string> packageNames() const;
    /// Null for one that is not indexed.
    [[nodiscard]] const Package* package(const std::string& name) const;
    /// The one that installs `torch.nn.functional`; null for none.
    [[nodiscard]] const Package* packageOfModule(std::string_view module) const;

    [[nodiscard]] std::vector<NameFact> facts(std::string_view module, std::string_view name) const;
    /// The classes of a module that have such a member in some release.
    [[nodiscard]] std::vector<std::string> classesWith(std::string_view module, std::string_view member) const;
    /// Private methods, and those that a great many classes have, are left out.
    [[nodiscard]] std::vector<Definition> definitionsOf(std::string_view name) const;
    /// For each release, whether this line of a file such as `torch/serialization.py` may have this text.
    /// Empty where the index cannot tell.
    [[nodiscard]] std::vector<bool> releasesWithLine(const Package& package, std::string_view path, int line,
                                                     std::string_view text) const;

private:
    struct Contents;
    [[nodiscard]] const Contents& contents() const;

    ReadAt m_read;
    std::string m_origin;
    std::string m_date;
    mutable std::mutex m_mutex;
    mutable std::shared_ptr<const Contents> m_contents;
    mutable std::map<std::string, std::optional<Package>> m_packages;
};

} // namespace runsleuth
