#include "core/base/search.h"
#include "core/verdict/advice/options.h"
#include "core/verdict/versions/dating.h"
#include "core/verdict/versions/refusal.h"
#include "core/verdict/versions/suspects.h"

#include <fmt/core.h>

#include <algorithm>

namespace runsleuth {

namespace {

/// A library passes what its own function takes, so an override breaks when that signature changes.
Fate fateOfOverride(const Refusal& refusal, const Signature& original) {
    const bool isPassed = original.parameter(refusal.argument) != nullptr;
    switch (refusal.kind) {
    case Refusal::Kind::UnknownKeyword:
        return isPassed ? Fate::Fails : Fate::Works;
    case Refusal::Kind::MissingArgument:
        if (refusal.argument.empty())
            return original.positions() > refusal.given ? Fate::Works : Fate::Fails;
        return isPassed ? Fate::Works : Fate::Fails;
    case Refusal::Kind::TooManyPositions:
        break;
    }
    if (original.positions() <= refusal.taken)
        return Fate::Works;
    return original.positions() >= refusal.given ? Fate::Fails : Fate::Unsure;
}

ChangeWording wordingOf(const Refusal& refusal, const std::string& original) {
    const std::string subject = fmt::format("{}, which the failing function overrides or replaces,", asCode(original));
    const std::string gained =
        refusal.argument.empty() ? "gained an argument" : "gained the argument " + asCode(refusal.argument);
    const std::string lost =
        refusal.argument.empty() ? "lost an argument" : "lost the argument " + asCode(refusal.argument);
    if (refusal.kind == Refusal::Kind::MissingArgument)
        return {.subject = subject, .whenLost = lost, .whenWon = gained};
    return {.subject = subject, .whenLost = gained, .whenWon = lost};
}

std::optional<Signature> signatureOf(const Definition& original, const Names& names, int release) {
    const std::optional<Symbol> function = names.resolve(original.module, original.name, release);
    if (!function || !function->is(NameFact::Kind::Function))
        return std::nullopt;
    return Signature::parse(function->fact.detail);
}

/// Where the library still passes the argument that is missed, it has dropped one before it, and Python names the last.
Refusal inTermsOf(Refusal refusal, const std::optional<Signature>& installed) {
    if (refusal.kind == Refusal::Kind::MissingArgument && installed &&
        installed->parameter(refusal.argument) != nullptr) {
        refusal.argument.clear();
        refusal.given = installed->positions();
    }
    return refusal;
}

/// What the calling library has under the failing function's name, or else under the name that its line calls.
std::vector<Definition> originalsOf(const FailedUse& use, const Refusal& refusal, const InstalledFile& caller) {
    static const Pattern called(R"((\w+)\()");
    std::vector<std::string> candidates{refusal.function};
    const std::string line = use.line();
    if (contains(use.frames.front()->source, "forward"))
        candidates.emplace_back("forward");
    else if (const auto parts = called.groups(line); !parts.empty())
        candidates.emplace_back(parts[1]);

    for (const std::string& name : candidates) {
        std::vector<Definition> originals;
        for (const std::string& owner : use.index.classesWith(caller.module, name))
            originals.push_back({.package = caller.package, .module = caller.module, .name = owner + "." + name});
        if (!use.index.facts(caller.module, name).empty())
            originals.push_back({.package = caller.package, .module = caller.module, .name = name});
        if (originals.empty() && name == refusal.function)
            std::ranges::copy_if(use.index.definitionsOf(name), std::back_inserter(originals),
                                 [&](const Definition& each) { return each.package == caller.package; });
        if (!originals.empty())
            return originals;
    }
    return {};
}

} // namespace

Suspects outgrownOverrides(const FailedUse& use) {
    const std::optional<Refusal> refusal = Refusal::in(use.error.message);
    const Frame* frame = use.caller();
    if (!refusal || frame == nullptr || refusal->function.starts_with("__"))
        return {};
    const InstalledFile caller = installedFileOf(*frame, use.index);
    if (caller.package == nullptr)
        return {};
    // Where the library's own class refused, nothing was overridden.
    const auto hasTheMethod = [&](const Definition& type) {
        return type.package == caller.package &&
               !use.index.facts(type.module, type.name + "." + refusal->function).empty();
    };
    if (std::ranges::any_of(use.index.definitionsOf(refusal->owner), hasTheMethod))
        return {};

    std::vector<Suspect> group;
    for (const Definition& original : originalsOf(use, *refusal, caller)) {
        const int ran = Installed::of(*caller.package, use.environment).last;
        const Refusal refused = inTermsOf(*refusal, signatureOf(original, Names(use.index, *caller.package), ran));
        const auto fateIn = [=](const Names& names, int release) {
            const std::optional<Signature> signature = signatureOf(original, names, release);
            return signature ? fateOfOverride(refused, *signature) : Fate::Unrelated;
        };
        const auto complete = [=, name = refusal->function](const Names& names, ApiChange& change) {
            change.isOverride = true;
            const int release = change.installed.isKnown() ? change.installed.last : change.boundary.fails;
            if (const std::optional<Signature> signature = signatureOf(original, names, release))
                change.wording.edit = fmt::format("Give it the signature {}.", asCode(asWritten(name, *signature)));
        };
        group.push_back({.package = caller.package,
                         .fateIn = fateIn,
                         .wording = wordingOf(refused, original.name),
                         .isSurelyMeant = true,
                         .complete = complete});
    }
    return {group};
}

} // namespace runsleuth
