#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/base/versions.h"
#include "core/verdict/advice/options.h"
#include "core/verdict/versions/refusal.h"
#include "core/verdict/versions/suspects.h"

#include <fmt/core.h>

#include <algorithm>

namespace runsleuth {

namespace {

using Kind = NameFact::Kind;

std::string keywordOf(const Symbol& function, const std::string& keyword) {
    return fmt::format("{}({})", function.name, keyword);
}

bool takesByName(const Names& names, const Symbol& function, const std::string& keyword, int release) {
    return Signature::parse(function.fact.detail).parameter(keyword) != nullptr ||
           names.fact(function.module, keywordOf(function, keyword), Kind::KeptKeyword, release) != nullptr;
}

Fate fateOfCall(const Refusal& refusal, const Names& names, const Symbol& function, int release) {
    if (!function.is(Kind::Function))
        return Fate::Unsure;
    const Signature signature = Signature::parse(function.fact.detail);
    if (refusal.kind == Refusal::Kind::UnknownKeyword) {
        if (takesByName(names, function, refusal.argument, release))
            return Fate::Works;
        return signature.takesAnyKeywords ? Fate::Unsure : Fate::Fails;
    }
    if (refusal.kind == Refusal::Kind::MissingArgument) {
        const Signature::Parameter* parameter = signature.parameter(refusal.argument);
        return parameter != nullptr && parameter->isRequired ? Fate::Fails : Fate::Works;
    }
    return signature.positions() >= refusal.given || signature.takesAnyPositions ? Fate::Works : Fate::Fails;
}

/// Where a constructor's keyword is declared: in an `__init__`, or as a field.
std::optional<Symbol> declarerOf(const std::string& keyword, const Names& names, const Lineage& lineage, int release) {
    bool isDataclass = false;
    for (const Symbol& type : lineage.classes) {
        std::optional<Symbol> constructor = names.binding(type.module, type.name + ".__init__", release);
        if (constructor && !isDataclass) {
            if (takesByName(names, *constructor, keyword, release) ||
                names.fact(type.module, keywordOf(type, keyword), Kind::KeptKeyword, release) != nullptr)
                return constructor;
            if (!Signature::parse(constructor->fact.detail).takesAnyKeywords)
                break;
        } else if (const auto field = names.binding(type.module, type.name + "." + keyword, release);
                   field && field->is(Kind::Field)) {
            return field;
        }
        isDataclass = isDataclass || (!constructor && type.fact.detail.starts_with('@'));
    }
    return std::nullopt;
}

Fate fateOfMethod(const Refusal& refusal, const Names& names, const Lineage& lineage, int release) {
    const std::optional<Symbol> method = names.member(lineage, refusal.function, release);
    if (refusal.function == "__init__" && refusal.kind == Refusal::Kind::UnknownKeyword) {
        if (declarerOf(refusal.argument, names, lineage, release))
            return Fate::Works;
        const Symbol& type = lineage.classes.front();
        const bool isGenerated =
            !method || (type.fact.detail.starts_with('@') && !method->name.starts_with(type.name + "."));
        if (isGenerated)
            return Fate::Fails;
    }
    // A class with no `__new__` of its own is made with whatever its `__init__` takes.
    if (refusal.function == "__new__" && !method)
        return refusal.kind == Refusal::Kind::MissingArgument ? Fate::Works : Fate::Unsure;
    return method ? fateOfCall(refusal, names, *method, release) : Fate::Unrelated;
}

ChangeWording wordingOf(const Refusal& refusal, const std::string& callee) {
    const std::string argument = fmt::format("The {} argument of {}", asCode(refusal.argument), asCode(callee));
    if (refusal.kind == Refusal::Kind::UnknownKeyword)
        return {.subject = argument, .whenLost = "was removed", .whenWon = "was added", .name = refusal.argument};
    if (refusal.kind == Refusal::Kind::MissingArgument)
        return {.subject = argument,
                .whenLost = "became required",
                .whenWon = "ceased to be required",
                .edit = fmt::format("Pass {} in the call.", asCode(refusal.argument))};
    return {.subject = asCode(callee),
            .whenLost = fmt::format("ceased to take {} positional arguments", refusal.given),
            .whenWon = fmt::format("began to take {} positional arguments", refusal.given)};
}

/// `declarer` is as it stands in the release in which the call works.
void addHowToCall(const Refusal& refusal, const Names& names, const Symbol& declarer, ApiChange& change) {
    if (refusal.kind == Refusal::Kind::UnknownKeyword && change.boundary.side == Boundary::Side::Older) {
        const std::string name = declarer.is(Kind::Field) ? declarer.name : keywordOf(declarer, refusal.argument);
        change.replacement = names.replacement(declarer.module, name, change.boundary.works);
    }
    const std::optional<Symbol> now = names.resolve(declarer.module, declarer.name, change.boundary.fails);
    if (!now || !now->is(Kind::Function))
        return;
    if (refusal.kind == Refusal::Kind::TooManyPositions)
        change.wording.edit =
            fmt::format("Call it as {}.", asCode(asWritten(refusal.function, Signature::parse(now->fact.detail))));
    // A notice may misspell its replacement, or name one that was itself withdrawn.
    const bool namesAKeyword = !change.replacement.empty() && std::ranges::all_of(change.replacement, isWordChar);
    if (namesAKeyword &&
        fateOfCall({.argument = change.replacement}, names, *now, change.boundary.fails) == Fate::Fails)
        change.replacement.clear();
}

Suspects callOfMethod(const FailedUse& use, const Refusal& refusal, const std::string& owner) {
    const bool constructs = isOneOf(refusal.function, {"__init__", "__new__"});
    const auto complete = [=](const Names& names, const Lineage& lineage, ApiChange& change) {
        const int release = change.boundary.works;
        const bool isDeclared = constructs && refusal.kind == Refusal::Kind::UnknownKeyword;
        if (const auto declarer = isDeclared ? declarerOf(refusal.argument, names, lineage, release)
                                             : names.member(lineage, refusal.function, release))
            addHowToCall(refusal, names, *declarer, change);
    };
    return suspectsInClass(use, owner,
                           {.wording = wordingOf(refusal, constructs ? owner : owner + "." + refusal.function),
                            .method = refusal.function,
                            .fateIn = std::bind_front(fateOfMethod, refusal),
                            .complete = complete});
}

/// Before Python 3.10 the message says only `__init__`, so the class must be the one that the line calls.
std::string classCalledOn(const std::string& line) {
    static const Pattern call(R"(\b([A-Z]\w*)\()");
    const auto first = call.groups(line, 0);
    if (first.empty())
        return {};
    const auto end = static_cast<std::size_t>(first[0].data() - line.data()) + first[0].size();
    return call.groups(line, end).empty() ? std::string(first[1]) : "";
}

/// A decorator that binds the arguments itself does not name the function, so that is taken from the line.
std::string withCallee(const std::string& message, const std::string& line) {
    static const Pattern nameless(R"(^got an unexpected keyword argument '(\w+)')");
    const auto keyword = nameless.groups(message);
    if (keyword.empty())
        return message;
    const Pattern call(fmt::format(R"((\w+)\((?:[^()]|\([^()]*\))*\b{} *=)", keyword[1]));
    const auto callee = call.groups(line);
    return callee.empty() ? message : fmt::format("{}() {}", callee[1], message);
}

/// Of several functions of one name, the one that takes the keyword is the one that was meant.
Fate fateAmong(const std::vector<Symbol>& functions, const Refusal& refusal, const Names& names, int release) {
    std::set<Fate> fates;
    for (const Symbol& function : functions)
        fates.insert(fateOfCall(refusal, names, function, release));
    if (fates.size() <= 1)
        return fates.empty() ? Fate::Unrelated : *fates.begin();
    return refusal.kind == Refusal::Kind::UnknownKeyword && fates.contains(Fate::Works) ? Fate::Works : Fate::Unsure;
}

/// The definitions of one package are of one function that has moved, or of namesakes that must agree.
Suspects callOfFunction(const FailedUse& use, const Refusal& refusal) {
    const std::string python = use.environment.fact("python");
    const bool mayBeMethod = python.empty() || compareVersions(python, "3.10") < 0;
    std::map<std::pair<std::string, std::string>, std::vector<std::string>> modules;
    for (const Definition& definition : use.likelyDefinitionsOf(refusal.function))
        if (use.surelyMeans(*definition.package, refusal.function) &&
            (mayBeMethod || definition.name == refusal.function))
            modules[{definition.package->name, definition.name}].push_back(definition.module);

    std::vector<Suspect> group;
    for (const auto& [named, places] : modules) {
        const auto functionsIn = [name = named.second, places = places](const Names& names, int release) {
            std::vector<Symbol> functions;
            for (const std::string& module : places)
                if (const auto symbol = names.binding(module, name, release); symbol && symbol->is(Kind::Function))
                    functions.push_back(*symbol);
            return functions;
        };
        const auto fateIn = [=](const Names& names, int release) {
            return fateAmong(functionsIn(names, release), refusal, names, release);
        };
        const auto complete = [=](const Names& names, ApiChange& change) {
            for (const Symbol& function : functionsIn(names, change.boundary.works))
                if (change.replacement.empty())
                    addHowToCall(refusal, names, function, change);
        };
        group.push_back({.package = use.index.package(named.first),
                         .fateIn = fateIn,
                         .wording = wordingOf(refusal, named.second),
                         .isSurelyMeant = true,
                         .complete = complete});
    }
    return {group};
}

} // namespace

Suspects refusedCalls(const FailedUse& use) {
    const std::optional<Refusal> refusal = Refusal::in(withCallee(use.error.message, use.line()));
    if (!refusal || refusal->isNested)
        return {};
    if (!refusal->owner.empty())
        return callOfMethod(use, *refusal, refusal->owner);
    if (isOneOf(refusal->function, {"__init__", "__new__"}))
        return callOfMethod(use, *refusal, classCalledOn(use.line()));
    return callOfFunction(use, *refusal);
}

} // namespace runsleuth
