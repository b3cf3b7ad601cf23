#include "core/knowledge/releases/names.h"

#include "core/base/search.h"
#include "core/base/strings.h"

#include <algorithm>

namespace runsleuth {

namespace {

using Kind = NameFact::Kind;

/// Real chains of imports and bases are far shorter; these bounds end a circle.
constexpr int mostHops = 16;
constexpr std::size_t mostClasses = 48;

Symbol moduleSymbol(std::string name) {
    return {.module = std::move(name), .fact = {.kind = Kind::Module}};
}

} // namespace

std::string targetOf(const Symbol& alias) {
    return std::string(alias.fact.detail) + (alias.fact.detail.ends_with('.') ? alias.name : "");
}

const std::vector<NameFact>& Names::facts(const std::string& module, const std::string& name) const {
    const auto [place, isNew] = m_facts.try_emplace({module, name});
    if (isNew)
        place->second = m_index.facts(module, name);
    return place->second;
}

const NameFact* Names::fact(const std::string& module, const std::string& name, Kind kind, int release) const {
    for (const NameFact& each : facts(module, name))
        if (each.kind == kind && holdsRelease(each.releases, release))
            return &each;
    return nullptr;
}

bool Names::hasModule(const std::string& module, int release) const {
    return m_index.packageOfModule(module) == &m_package && fact(module, "", Kind::Module, release) != nullptr;
}

bool Names::mayHave(const std::string& module, const std::string& name, int release) const {
    const NameFact* itself = fact(module, "", Kind::Module, release);
    if (fact(module, name, Kind::Unsure, release) != nullptr)
        return true;
    if (itself == nullptr || itself->detail != "open")
        return false;
    // A name that was in plain sight and is gone has hardly passed into the part that cannot be seen.
    for (int earlier = 0; earlier < release; ++earlier)
        if (binding(module, name, earlier))
            return false;
    return true;
}

std::optional<Symbol> Names::binding(const std::string& module, const std::string& name, int release) const {
    for (const Kind kind : {Kind::Class, Kind::Function, Kind::Field, Kind::Alias, Kind::Variable})
        if (const NameFact* found = fact(module, name, kind, release))
            return Symbol{.module = module, .name = name, .fact = *found};
    if (!contains(name, ".") && hasModule(module + "." + name, release))
        return moduleSymbol(module + "." + name);
    return std::nullopt;
}

// NOLINTBEGIN(misc-no-recursion): bounded by `mostHops` and `mostClasses`.
Symbol Names::throughAliases(Symbol symbol, int release, int hops) const {
    if (!symbol.is(Kind::Alias) || hops > mostHops)
        return symbol;
    return follow(targetOf(symbol), release, hops + 1).value_or(symbol);
}

std::optional<Symbol> Names::follow(const std::string& path, int release, int hops) const {
    std::string module = path;
    while (!hasModule(module, release)) {
        if (!contains(module, "."))
            return std::nullopt;
        module.erase(module.rfind('.'));
    }
    // `from .train import train` hides the module behind its function, but the path of an import means the module.
    std::optional<Symbol> symbol = moduleSymbol(module);
    for (const std::string_view part : split(std::string_view(path).substr(module.size()), '.')) {
        if (part.empty())
            continue;
        if (!symbol->is(Kind::Module))
            return std::nullopt;
        symbol = binding(symbol->module, std::string(part), release);
        if (!symbol)
            return std::nullopt;
        symbol = throughAliases(*symbol, release, hops);
    }
    return symbol;
}

void Names::addToLineage(const Symbol& type, int release, Lineage& lineage) const {
    const auto isThis = [&](const Symbol& other) { return other.module == type.module && other.name == type.name; };
    if (lineage.classes.size() >= mostClasses || std::ranges::any_of(lineage.classes, isThis))
        return;
    lineage.classes.push_back(type);
    for (const std::string_view written : split(type.fact.detail, ' ')) {
        const std::size_t dot = std::min(written.find('.'), written.size());
        const std::string rest(written.substr(dot));
        const std::optional<Symbol> head = resolve(type.module, std::string(written.substr(0, dot)), release);
        if (written.empty() || !head)
            continue;
        const std::optional<Symbol> base = head->is(Kind::Module) ? resolve(head->module + rest, release) : head;
        if (base && base->is(Kind::Class))
            addToLineage(*base, release, lineage);
        else if (base && base->is(Kind::Alias))
            lineage.foreignBases.push_back(targetOf(*base) + (head->is(Kind::Alias) ? rest : ""));
    }
}
// NOLINTEND(misc-no-recursion)

std::optional<Symbol> Names::resolve(const std::string& module, const std::string& name, int release) const {
    const std::optional<Symbol> bound = binding(module, name, release);
    return bound ? std::optional(throughAliases(*bound, release, 0)) : std::nullopt;
}

std::optional<Symbol> Names::resolve(const std::string& path, int release) const {
    return follow(path, release, 0);
}

Lineage Names::lineageOf(const Symbol& type, int release) const {
    Lineage lineage;
    addToLineage(type, release, lineage);
    return lineage;
}

std::optional<Symbol> Names::member(const Lineage& lineage, const std::string& name, int release) const {
    for (const Symbol& type : lineage.classes)
        if (std::optional<Symbol> found = binding(type.module, type.name + "." + name, release))
            return found;
    return std::nullopt;
}

std::string Names::replacement(const std::string& module, const std::string& name, int release) const {
    for (; release >= 0; --release)
        if (const NameFact* stated = fact(module, name, Kind::Replacement, release))
            return std::string(stated->detail);
    return {};
}

} // namespace runsleuth
