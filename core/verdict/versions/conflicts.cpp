#include "core/verdict/versions/conflicts.h"

#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/version_ranges.h"
#include "core/base/versions.h"
#include "core/knowledge/releases/companions.h"
#include "core/patterns/pattern.h"
#include "core/verdict/advice/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace runsleuth {

namespace {

/// The oldest driver for each major version of CUDA.
constexpr std::array<std::pair<int, int>, 3> driverForCuda{{{11, 450}, {12, 525}, {13, 580}}};

/// A version that ran, as a range. Builds between releases and vendors' builds follow no table, so they have none.
struct Ran {
    std::string range;
    std::string label;

    [[nodiscard]] bool isWithin(const std::string& other) const {
        return !range.empty() && rangeIsWithin(range, other);
    }
    [[nodiscard]] bool isOutside(const std::string& other) const {
        return !range.empty() && isVersionRange(other) && !rangesOverlap(range, other);
    }
};

Ran ranOf(const std::string& name, const Environment& environment) {
    if (const auto inferred = environment.inferred.find(name); inferred != environment.inferred.end())
        return {.range = inferred->second, .label = asCode(name + inferred->second) + " (by the traceback's lines)"};
    const std::string version = publishedVersion(environment.version(name));
    return version.empty() ? Ran() : Ran{.range = "==" + version, .label = asCode(name + " " + version)};
}

void addCompanions(const Environment& environment, std::vector<Conflict>& conflicts) {
    for (const Companions& companions : allCompanions()) {
        const Ran package = ranOf(companions.package, environment);
        const Ran base = ranOf(companions.base, environment);
        const auto own =
            std::ranges::find_if(companions.pairs, [&](const auto& pair) { return package.isWithin(pair.ofPackage); });
        if (own == companions.pairs.end() || !base.isOutside(own->ofBase))
            continue;
        const auto fitting = std::find_if(companions.pairs.rbegin(), companions.pairs.rend(),
                                          [&](const auto& pair) { return base.isWithin(pair.ofBase); });
        const bool changesBase = companions.baseGivesWay || fitting == companions.pairs.rend();
        Conflict conflict{.package = companions.package,
                          .other = companions.base,
                          .statement = fmt::format("{} is built for {}, and you have {}.", package.label,
                                                   asCode(companions.base + own->ofBase), base.label),
                          .toChange = changesBase ? companions.base : companions.package,
                          .range = changesBase ? own->ofBase : fitting->ofPackage,
                          .source = companions.source,
                          .isBinary = true};
        if (fitting != companions.pairs.rend())
            conflict.remedy = fmt::format(
                "Or keep {}, and install {}.", asCode(conflict.toChange),
                asCode(changesBase ? companions.package + fitting->ofPackage : companions.base + own->ofBase));
        conflicts.push_back(std::move(conflict));
    }
}

/// A wheel's label names what it was compiled against: `0.16.0+cu121`, `2.6.3+cu123torch2.4cxx11abiFALSE`.
void addBuilds(const Environment& environment, std::vector<Conflict>& conflicts) {
    static const Pattern forTorch(R"(\+.*(?:torch|pt)(\d\.\d{1,2}))");
    static const Pattern forCuda(R"(\+(cpu|cu\d{2})\d?\b)");
    const std::string torch = environment.version("torch");
    const auto ofTorch = forCuda.groups(torch);
    for (const auto& [name, version] : environment.packages) {
        if (!contains(version, "+") || name == "torch" || publishedVersion(torch).empty())
            continue;
        const auto built = forTorch.groups(version);
        const auto cuda = forCuda.groups(version);
        const bool otherTorch = !built.empty() && built[1] != minorVersion(torch);
        const bool otherCuda = !cuda.empty() && !ofTorch.empty() && cuda[1] != ofTorch[1] &&
                               isOneOf(name, {"torchvision", "torchaudio", "xformers", "vllm", "flash-attn"});
        if (otherTorch || otherCuda)
            conflicts.push_back(
                {.package = name,
                 .other = "torch",
                 .statement = fmt::format("{} was compiled for {}, and you have {}.", asCode(name + " " + version),
                                          otherTorch ? "torch " + std::string(built[1])
                                                     : "another major version of CUDA, or for none",
                                          asCode("torch " + torch)),
                 .toChange = name,
                 .remedy = "Install its build for this PyTorch and CUDA, or compile it against them.",
                 .isBinary = true});
    }
}

void addDriver(const Environment& environment, std::vector<Conflict>& conflicts) {
    const auto majorOf = [](const std::string& version) { return parseInteger(version.substr(0, version.find('.'))); };
    const std::optional<std::int64_t> driver = majorOf(environment.fact("driver"));
    const std::optional<std::int64_t> cuda = majorOf(environment.fact("cuda"));
    if (!driver || !contains(environment.version("torch"), "+cu"))
        return;
    for (const auto& [major, oldest] : driverForCuda)
        if (cuda == major && *driver < oldest)
            conflicts.push_back(
                {.package = "torch",
                 .other = "driver",
                 .statement = fmt::format("{} is built for CUDA {}, which needs driver {} or later, and you have {}.",
                                          asCode("torch " + environment.version("torch")), major, oldest, *driver),
                 .toChange = "torch",
                 .remedy = "Install a build of PyTorch for an older CUDA, or update the driver.",
                 .source =
                     Source{.url = "https://docs.nvidia.com/deploy/cuda-compatibility/minor-version-compatibility.html",
                            .shows = "The oldest driver for each major version of CUDA.",
                            .title = "CUDA Compatibility: Minor Version Compatibility"},
                 .isBinary = true});
}

/// The newest release of the package that accepts what is installed; empty for none.
std::string releaseThatAccepts(const Package& package, const std::string& other, const Ran& ran) {
    for (int place = package.count(); place-- > 0;)
        if (const auto& needs = package.at(place).requirements;
            needs.contains(other) && !needs.at(other).empty() && ran.isWithin(needs.at(other)))
            return package.at(place).version;
    return {};
}

void addRequirements(const Environment& environment, const ReleaseIndex& index, std::vector<Conflict>& conflicts) {
    for (const auto& [name, version] : environment.packages) {
        const Package* package = index.package(name);
        const std::optional<int> place = package == nullptr ? std::nullopt : package->placeOf(version);
        // A vendor's build declares other requirements than the release does.
        if (!place || environment.inferred.contains(name) || contains(version, "+"))
            continue;
        for (const auto& [other, range] : package->at(*place).requirements) {
            const Ran ran = ranOf(other, environment);
            const auto isSame = [&, &name = name, &other = other](const Conflict& each) {
                return each.package == name && each.other == other;
            };
            if (!ran.isOutside(range) || std::ranges::any_of(conflicts, isSame))
                continue;
            Conflict conflict{.package = name,
                              .other = other,
                              .statement = fmt::format("{} requires {}, and you have {}.", asCode(name + " " + version),
                                                       asCode(other + range), ran.label),
                              .toChange = other,
                              .range = range,
                              .source = Source{.url = package->url,
                                               .shows = "Its releases, whose declared requirements the index holds.",
                                               .title = name + ": releases"}};
            if (const std::string fitting = releaseThatAccepts(*package, other, ran); !fitting.empty())
                conflict.remedy = fmt::format("To keep {}, install {}, which accepts it.", asCode(other),
                                              asCode(name + "==" + fitting));
            conflicts.push_back(std::move(conflict));
        }
    }
}

} // namespace

std::vector<Conflict> conflictsIn(const Environment& environment, const ReleaseIndex& index) {
    std::vector<Conflict> conflicts;
    addCompanions(environment, conflicts);
    addBuilds(environment, conflicts);
    addDriver(environment, conflicts);
    addRequirements(environment, index, conflicts);
    return conflicts;
}

} // namespace runsleuth
