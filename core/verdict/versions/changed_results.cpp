#include "core/base/numbers.h"
#include "core/base/strings.h"
#include "core/knowledge/releases/signature.h"
#include "core/verdict/advice/options.h"
#include "core/verdict/versions/suspects.h"

#include <fmt/core.h>

#include <algorithm>

namespace runsleuth {

namespace {

struct Unpacking {
    int expected = 0;
    std::optional<int> got; ///< Python does not count where there are too many.
};

Fate fateOf(const Unpacking& unpacking, const std::optional<Symbol>& function) {
    if (!function)
        return Fate::Unrelated;
    const std::vector<int> lengths = function->is(NameFact::Kind::Function)
                                         ? Signature::parse(function->fact.detail).returnedLengths
                                         : std::vector<int>();
    if (std::ranges::count(lengths, unpacking.expected) > 0)
        return Fate::Works;
    const bool failsSo = std::ranges::any_of(
        lengths, [&](int length) { return unpacking.got ? length == *unpacking.got : length > unpacking.expected; });
    return failsSo ? Fate::Fails : Fate::Unsure;
}

ChangeWording wordingOf(const Unpacking& unpacking, const std::string& function) {
    const std::string other = unpacking.got ? std::to_string(*unpacking.got) : "more";
    return {.subject = asCode(function),
            .whenLost = fmt::format("went from returning {} values to {}", unpacking.expected, other),
            .whenWon = fmt::format("began to return {} values", unpacking.expected),
            .edit = unpacking.got ? fmt::format("Unpack {} values.", other) : "Unpack the values that it has gained."};
}

/// `Env` for `env`: people name an object after its class.
std::string classNamedAfter(std::string_view variable) {
    std::string name;
    for (std::string word : nameWords(variable)) {
        word.front() = isLetter(word.front()) ? static_cast<char>(word.front() - 'a' + 'A') : word.front();
        name += word;
    }
    return name;
}

} // namespace

Suspects changedResults(const FailedUse& use) {
    static const Pattern unpacked(
        R"(^(?:too many|not enough) values to unpack \(expected (\d{1,2})(?:, got (\d{1,2}))?\))");
    static const Pattern call(R"(^[^=]+= *(?:[\w.]*?(\w+)\.)?(\w+)\()");
    const std::string line = use.line();
    const auto counts = unpacked.groups(use.error.message);
    const auto called = call.groups(line);
    if (counts.empty() || called.empty())
        return {};
    Unpacking unpacking{.expected = static_cast<int>(parseInteger(counts[1]).value_or(0))};
    if (const auto got = parseInteger(counts[2]))
        unpacking.got = static_cast<int>(*got);
    const std::string function(called[2]);

    std::vector<Suspect> namesakes;
    for (const Definition& definition : use.likelyDefinitionsOf(function)) {
        if (!use.surelyMeans(*definition.package, function))
            continue;
        const auto fateIn = [=](const Names& names, int release) {
            return fateOf(unpacking, names.resolve(definition.module, definition.name, release));
        };
        namesakes.push_back({.package = definition.package,
                             .fateIn = fateIn,
                             .wording = wordingOf(unpacking, definition.name),
                             .isSurelyMeant = true});
    }
    const std::string owner = classNamedAfter(called[1]);
    const auto fateInClass = [=](const Names& names, const Lineage& lineage, int release) {
        return fateOf(unpacking, names.member(lineage, function, release));
    };
    Suspects suspects = suspectsInClass(
        use, owner,
        {.wording = wordingOf(unpacking, owner + "." + function), .method = function, .fateIn = fateInClass});
    suspects.push_back(std::move(namesakes));
    return suspects;
}

} // namespace runsleuth
