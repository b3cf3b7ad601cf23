#pragma once

#include "core/knowledge/releases/release_index.h"

namespace runsleuth {

/// A name of one release, where it is defined.
struct Symbol {
    std::string module;
    std::string name; ///< Empty for the module itself.
    NameFact fact;

    [[nodiscard]] bool is(NameFact::Kind kind) const { return fact.kind == kind; }
};

/// A class and its bases, in the order in which their members count.
struct Lineage {
    std::vector<Symbol> classes;
    std::vector<std::string> foreignBases; ///< The dotted names of those in other packages.
};

/// Looks names up in the releases of one package as Python would: through imports and base classes.
class Names {
public:
    Names(const ReleaseIndex& index, const Package& package) : m_index(index), m_package(package) {}

    [[nodiscard]] const Package& package() const { return m_package; }

    [[nodiscard]] bool hasModule(const std::string& module, int release) const;
    /// Whether the module may have this name though it is not seen to.
    [[nodiscard]] bool mayHave(const std::string& module, const std::string& name, int release) const;
    /// Null where the module does not say so.
    [[nodiscard]] const NameFact* fact(const std::string& module, const std::string& name, NameFact::Kind kind,
                                       int release) const;
    /// What the module binds the name to, which may be an alias or a submodule.
    [[nodiscard]] std::optional<Symbol> binding(const std::string& module, const std::string& name, int release) const;
    /// The same, through aliases. One that leads out of the package, or nowhere, is given as it is.
    [[nodiscard]] std::optional<Symbol> resolve(const std::string& module, const std::string& name, int release) const;
    /// The same for `transformers.Trainer`.
    [[nodiscard]] std::optional<Symbol> resolve(const std::string& path, int release) const;

    [[nodiscard]] Lineage lineageOf(const Symbol& type, int release) const;
    [[nodiscard]] std::optional<Symbol> member(const Lineage& lineage, const std::string& name, int release) const;
    /// What the latest notice up to that release says to use in place of the name; empty where none does.
    [[nodiscard]] std::string replacement(const std::string& module, const std::string& name, int release) const;

private:
    [[nodiscard]] const std::vector<NameFact>& facts(const std::string& module, const std::string& name) const;
    [[nodiscard]] std::optional<Symbol> follow(const std::string& path, int release, int hops) const;
    [[nodiscard]] Symbol throughAliases(Symbol symbol, int release, int hops) const;
    void addToLineage(const Symbol& type, int release, Lineage& lineage) const;

    const ReleaseIndex& m_index;
    const Package& m_package;
    mutable std::map<std::pair<std::string, std::string>, std::vector<NameFact>> m_facts;
};

/// The dotted name that an alias stands for.
std::string targetOf(const Symbol& alias);

} // namespace runsleuth
