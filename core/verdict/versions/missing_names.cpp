#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/detect/blame.h"
#include "core/verdict/advice/options.h"
#include "core/verdict/versions/suspects.h"

#include <fmt/core.h>

#include <algorithm>

namespace runsleuth {

namespace {

using Kind = NameFact::Kind;

ChangeWording presenceOf(const std::string& subject, const std::string& name) {
    return {.subject = subject, .whenLost = "was removed", .whenWon = "was added", .name = name};
}

/// A release in which the use fails, and which is or is nearest to the one that ran.
int failingRelease(const ApiChange& change) {
    return change.boundary.side == Boundary::Side::Newer ? std::min(change.installed.last, change.boundary.fails)
                                                         : std::max(change.installed.last, change.boundary.fails);
}

/// The shortest path by which the one class or function of this name is imported; empty unless there is just one.
std::string moduleThatHas(const std::string& name, std::string_view formerHome, int release, const Names& names,
                          const ReleaseIndex& index) {
    std::vector<std::string> modules;
    for (const Definition& definition : index.definitionsOf(name)) {
        if (definition.package != &names.package() || definition.name != name)
            continue;
        if (const auto symbol = names.binding(definition.module, name, release);
            symbol && (symbol->is(Kind::Class) || symbol->is(Kind::Function)))
            modules.push_back(definition.module);
    }
    if (modules.size() > 1)
        std::erase_if(modules,
                      [&](const std::string& each) { return afterLast(each, '.') != afterLast(formerHome, '.'); });
    if (modules.size() != 1)
        return {};
    const std::string& home = modules.front();
    for (std::size_t dot = home.find('.'); dot != std::string::npos; dot = home.find('.', dot + 1))
        if (const auto symbol = names.resolve(home.substr(0, dot), name, release); symbol && symbol->module == home)
            return home.substr(0, dot);
    return home;
}

/// Adds the stated replacement of a module's name, or else the place that it has moved to.
void addWhereabouts(const std::string& module, const std::string& name, const Names& names, const ReleaseIndex& index,
                    ApiChange& change) {
    const std::optional<Symbol> before = names.resolve(module, name, change.boundary.works);
    const int release = failingRelease(change);
    if (change.boundary.side == Boundary::Side::Older) {
        change.replacement = names.replacement(module, name, release);
        if (change.replacement.empty() && before && !before->name.empty())
            change.replacement = names.replacement(before->module, before->name, release);
    }
    if (change.boundary.side == Boundary::Side::AllWeKnow || !before)
        return;
    if (before->is(Kind::Class) || before->is(Kind::Function)) {
        change.movedTo = moduleThatHas(name, before->module, release, names, index);
    } else if (const std::string target = before->is(Kind::Alias) ? targetOf(*before) : "";
               target.ends_with("." + name) && index.packageOfModule(target) != &names.package()) {
        // The module had only imported it from another package.
        change.movedTo = target.substr(0, target.rfind('.'));
    }
}

Suspects nameInModule(const FailedUse& use, const std::string& module, const std::string& name) {
    const auto fateIn = [=](const Names& names, int release) {
        if (!names.hasModule(module, release))
            return Fate::Unrelated;
        if (names.binding(module, name, release))
            return Fate::Works;
        return names.mayHave(module, name, release) ? Fate::Unsure : Fate::Fails;
    };
    const auto complete = [=, &index = use.index](const Names& names, ApiChange& change) {
        addWhereabouts(module, name, names, index, change);
    };
    return {{{.package = use.index.packageOfModule(module),
              .fateIn = fateIn,
              .wording = presenceOf(asCode(module + "." + name), name),
              .isSurelyMeant = true,
              .complete = complete}}};
}

Fate fateOfModule(const std::string& parent, const std::string& last, const Names& names, int release) {
    if (names.hasModule(parent + "." + last, release))
        return Fate::Works;
    if (!names.hasModule(parent, release))
        return Fate::Unrelated;
    // A lazy module may invent its children, but a mere `__getattr__` has no say in imports.
    const bool mayBeInvented = names.fact(parent, last, Kind::Unsure, release) != nullptr &&
                               names.fact(parent, "__getattr__", Kind::Function, release) == nullptr;
    return mayBeInvented ? Fate::Unsure : Fate::Fails;
}

Suspects submodule(const FailedUse& use, const std::string& parent, const std::string& last) {
    static const Pattern importing(R"(^from ([\w.]+) import \(?\s*(\w+))");
    const std::string module = parent + "." + last;
    const Suspect alone{.package = use.index.packageOfModule(module),
                        .fateIn = std::bind_front(fateOfModule, parent, last),
                        .wording = presenceOf("The module " + asCode(module), ""),
                        .isSurelyMeant = true};
    const std::string line = use.line();
    const auto parts = importing.groups(line);
    if (parts.empty() || !parts[1].starts_with(module))
        return {{alone}};
    // The name that is imported may have left the module before the module itself went.
    const std::string from(parts[1]);
    const std::string name(parts[2]);
    Suspect withName = nameInModule(use, from, name).front().front();
    withName.fateIn = [=, ofName = withName.fateIn](const Names& names, int release) {
        const Fate ofModule = fateOfModule(parent, last, names, release);
        return ofModule == Fate::Works ? ofName(names, release) : ofModule;
    };
    return {{withName}, {alone}};
}

/// The class itself, or for `MyTrainer` a `Trainer` of a library that the traceback passes through.
std::string libraryClassBehind(const FailedUse& use, const std::string& type) {
    for (std::size_t start = 0; start < type.size(); ++start) {
        if (start > 0 && !isUpper(type[start]))
            continue;
        const std::vector<Definition> definitions = use.likelyDefinitionsOf(type.substr(start));
        if (!definitions.empty() && (start == 0 || (use.hasFrameIn(*definitions.front().package) &&
                                                    !isFoundation(definitions.front().package->name))))
            return type.substr(start);
    }
    return {};
}

Suspects attribute(const FailedUse& use, const std::string& type, const std::string& name) {
    const std::string known = libraryClassBehind(use, type);
    const auto fateIn = [=](const Names& names, const Lineage& lineage, int release) {
        if (names.member(lineage, name, release))
            return Fate::Works;
        const bool isMentioned = std::ranges::any_of(lineage.classes, [&](const Symbol& each) {
            return names.fact(each.module, each.name + "." + name, Kind::Unsure, release) != nullptr;
        });
        return isMentioned ? Fate::Unsure : Fate::Fails;
    };
    const auto complete = [=](const Names& names, const Lineage& lineage, ApiChange& change) {
        const std::optional<Symbol> member = names.member(lineage, name, change.boundary.works);
        if (member && change.boundary.side == Boundary::Side::Older)
            change.replacement = names.replacement(member->module, member->name, change.boundary.works);
    };
    Suspects suspects = suspectsInClass(
        use, known, {.wording = presenceOf(asCode(known + "." + name), name), .fateIn = fateIn, .complete = complete});
    for (std::vector<Suspect>& group : suspects)
        group.front().isSurelyMeant = group.front().isSurelyMeant && known == type;
    return suspects;
}

} // namespace

Suspects missingNames(const FailedUse& use) {
    static const Pattern notImported(R"(^cannot import name '(\w+)' from '([\w.]+)'(?: \((.*)\))?)");
    static const Pattern notInModule(R"(^[Mm]odule '([\w.]+)' has no attribute '(\w+)')");
    static const Pattern expired(R"(^`np\.(\w+)` was removed)");
    static const Pattern noModule(R"(^No module named '([\w.]+)\.(\w+)'$)");
    static const Pattern notInClass(
        R"(^(?:type object )?'(?:[\w.]+\.)?(\w*[A-Z_]\w*)' (?:object )?has no attribute '(\w+)')");
    const std::string_view message = firstLine(use.error.message);
    if (const auto parts = notImported.groups(message); !parts.empty()) {
        // A folder of the user's own may hide the library, or its installation may be broken.
        const bool isInstalled = parts[3].empty() || contains(parts[3], "-packages");
        return isInstalled ? nameInModule(use, std::string(parts[2]), std::string(parts[1])) : Suspects();
    }
    if (const auto parts = notInModule.groups(message); !parts.empty())
        return nameInModule(use, std::string(parts[1]), std::string(parts[2]));
    if (const auto parts = expired.groups(message); !parts.empty())
        return nameInModule(use, "numpy", std::string(parts[1]));
    if (const auto parts = noModule.groups(message); !parts.empty())
        return submodule(use, std::string(parts[1]), std::string(parts[2]));
    if (const auto parts = notInClass.groups(message); !parts.empty() && parts[1] != "NoneType")
        return attribute(use, std::string(parts[1]), std::string(parts[2]));
    return {};
}

} // namespace runsleuth
