#include "core/verdict/versions/suspects.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/detect/blame.h"
#include "core/detect/situation.h"
#include "core/verdict/versions/dating.h"

#include <algorithm>

namespace runsleuth {

namespace {

using Kind = NameFact::Kind;

/// A class that more modules define is a common name, such as `Block`.
constexpr std::size_t mostModules = 8;
/// As `LSTM` or `UNet`, which many write for themselves.
constexpr std::size_t longestAcronym = 4;

using LineageIn = std::function<std::optional<Lineage>(const Names& names, int release)>;

/// Whether people are unlikely to give this name to something of their own.
bool isDistinctive(std::string_view name) {
    const bool hasSeveralWords = nameWords(name).size() > 1 || std::ranges::count_if(name, isUpper) > 2;
    return hasSeveralWords && name.size() > longestAcronym &&
           !PatternTable::named("releases/everyday-names").foundIn(name);
}

Suspect suspectOf(const Package& package, const LineageIn& lineageIn, const ClassUse& how) {
    const auto fateIn = [=](const Names& names, int release) {
        const std::optional<Lineage> lineage = lineageIn(names, release);
        return lineage ? how.fateIn(names, *lineage, release) : Fate::Unrelated;
    };
    const auto complete = [=](const Names& names, ApiChange& change) {
        if (const std::optional<Lineage> lineage = lineageIn(names, change.boundary.works); lineage && how.complete)
            how.complete(names, *lineage, change);
    };
    return {.package = &package, .fateIn = fateIn, .wording = how.wording, .complete = complete};
}

/// Of the first of these dotted names that is a class in the release.
LineageIn lineageOfFirst(std::vector<std::string> paths) {
    return [paths = std::move(paths)](const Names& names, int release) -> std::optional<Lineage> {
        for (const std::string& path : paths)
            if (const std::optional<Symbol> type = names.resolve(path, release); type && type->is(Kind::Class))
                return names.lineageOf(*type, release);
        return std::nullopt;
    };
}

/// The dotted names of a class, by package, the shortest first.
std::map<std::string, std::vector<std::string>> pathsOfClass(const FailedUse& use, const std::string& name) {
    std::map<std::string, std::vector<std::string>> paths;
    for (const Definition& definition : use.likelyDefinitionsOf(name))
        if (definition.name == name)
            paths[definition.package->name].push_back(definition.module + "." + name);
    std::erase_if(paths, [](const auto& each) { return each.second.size() > mostModules; });
    for (auto& [package, each] : paths)
        std::ranges::stable_sort(each, {}, &std::string::size);
    return paths;
}

/// TRL's `SFTConfig` has its `warmup_ratio` from Transformers, so that is the package whose release decides.
std::optional<Suspect> suspectInForeignBase(const FailedUse& use, const Package& package, const LineageIn& lineageIn,
                                            const ClassUse& how) {
    const Names names(use.index, package);
    const int release = Installed::of(package, use.environment).last;
    const std::optional<Lineage> lineage = lineageIn(names, release);
    if (!lineage || (!how.method.empty() && names.member(*lineage, how.method, release)))
        return std::nullopt;
    for (const std::string& base : lineage->foreignBases) {
        const Package* other = use.index.packageOfModule(base);
        if (other == nullptr || other == &package)
            continue;
        Suspect suspect = suspectOf(*other, lineageOfFirst({base}), how);
        const Names theirs(use.index, *other);
        for (int each = 0; each < other->count(); ++each)
            if (suspect.fateIn(theirs, each) == Fate::Works)
                return suspect;
    }
    return std::nullopt;
}

} // namespace

const Frame* FailedUse::caller() const {
    const auto found = std::ranges::find_if(frames, [](const Frame* frame) {
        return frame->own ||
               (packageOf(*frame) != "python" && !PatternTable::named("releases/wrappers").foundIn(matchText(*frame)));
    });
    return found == frames.end() ? nullptr : *found;
}

std::string FailedUse::line() const {
    const Frame* frame = caller();
    return frame == nullptr ? "" : frame->source;
}

bool FailedUse::hasFrameIn(const Package& package) const {
    return std::ranges::any_of(frames, [&](const Frame* frame) {
        return packageImportedAs(libraryOf(*frame), environment).name == package.name;
    });
}

bool FailedUse::shows(const Package& package) const {
    return hasFrameIn(package) || environment.packages.contains(package.name) ||
           environment.inferred.contains(package.name) || environment.frameworks.contains(package.name) ||
           PatternTable::named("releases/prefixes").labelOf(line()) == package.name;
}

std::vector<Definition> FailedUse::likelyDefinitionsOf(std::string_view name) const {
    std::vector<Definition> definitions = index.definitionsOf(name);
    const std::string prefixed = PatternTable::named("releases/prefixes").labelOf(line());
    const auto evidenceFor = [&](const Definition& definition) {
        const Package& package = *definition.package;
        return std::tuple(prefixed == package.name && contains(line(), "." + std::string(name) + "("),
                          hasFrameIn(package), shows(package));
    };
    if (definitions.empty())
        return {};
    const auto most = evidenceFor(std::ranges::max(definitions, {}, evidenceFor));
    std::erase_if(definitions, [&](const Definition& definition) { return evidenceFor(definition) != most; });
    return definitions;
}

bool FailedUse::surelyMeans(const Package& package, std::string_view name) const {
    const Frame* frame = caller();
    const bool libraryCalled = frame != nullptr && libraryOf(*frame) != "own";
    const bool passedThroughIt = frame != nullptr && (frame != frames.front() || libraryCalled);
    const bool isPrefixed = PatternTable::named("releases/prefixes").labelOf(line()) == package.name;
    return isPrefixed || (passedThroughIt && hasFrameIn(package)) ||
           (isDistinctive(name) && isUpper(charAt(name, 0))) || (isDistinctive(name) && shows(package));
}

Suspects suspectsInClass(const FailedUse& use, const std::string& name, const ClassUse& how) {
    Suspects suspects;
    for (const auto& [packageName, paths] : pathsOfClass(use, name)) {
        const Package& package = *use.index.package(packageName);
        const LineageIn lineageIn = lineageOfFirst(paths);
        Suspect suspect =
            suspectInForeignBase(use, package, lineageIn, how).value_or(suspectOf(package, lineageIn, how));
        suspect.isSurelyMeant = use.surelyMeans(package, name);
        suspects.push_back({std::move(suspect)});
    }
    return suspects;
}

} // namespace runsleuth
