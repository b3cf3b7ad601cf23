#include "core/verdict/versions/install_command.h"

#include "core/base/strings.h"
#include "core/base/version_ranges.h"
#include "core/base/versions.h"
#include "core/detect/blame.h"
#include "core/knowledge/releases/companions.h"
#include "core/patterns/table.h"
#include "core/verdict/versions/installed.h"

#include <fmt/core.h>

#include <algorithm>

namespace runsleuth {

namespace {

/// The indexed packages that the run is known to have.
std::vector<Installed> installedPackages(const Environment& environment, const ReleaseIndex& index) {
    std::vector<Installed> all;
    for (const std::string& name : index.packageNames())
        if (environment.inferred.contains(name) || !environment.version(name).empty())
            if (const Package* package = index.package(name))
                all.push_back(Installed::of(*package, environment));
    return all;
}

bool accepts(const Release& release, const std::string& name, const std::string& version) {
    const auto needed = release.requirements.find(name);
    return needed == release.requirements.end() || needed->second.empty() || versionIsIn(version, needed->second);
}

/// The release that pip will choose, as far as the index knows.
std::optional<int> newestIn(const Package& package, const std::string& range) {
    for (int place = package.count(); place-- > 0;)
        if (versionIsIn(package.at(place).version, range))
            return place;
    return std::nullopt;
}

/// pip sees to what the target requires, but not to what requires the target, nor to what has outgrown it unsaid.
std::string rangeToGoAlong(const Installed& other, const Package& package, int target) {
    const Package& theirs = *other.package;
    const Release& release = package.at(target);
    const std::string& lastDay = package.at(std::min(target + 1, package.count() - 1)).date;
    const Release& installed = theirs.at(other.first);
    const bool buildsOnIt = installed.requirements.contains(package.name);
    const bool isRelated = buildsOnIt || release.requirements.contains(theirs.name);
    const bool isOfALaterDay = target + 1 < package.count() && installed.date > lastDay && isRelated &&
                               !isFoundation(theirs.name) && !isFoundation(package.name);
    if (!isOfALaterDay && accepts(installed, package.name, release.version))
        return {};
    for (int place = theirs.newestOn(lastDay).value_or(-1); place >= 0; --place) {
        const Release& candidate = theirs.at(place);
        if (accepts(candidate, package.name, release.version) && accepts(release, theirs.name, candidate.version))
            return "==" + candidate.version;
    }
    return {};
}

/// The builds that go with that version of their base, for the companions that are installed.
std::map<std::string, std::string> companionsOf(const std::string& base, const std::string& version,
                                                const Environment& environment) {
    std::map<std::string, std::string> ranges;
    for (const Companions& companions : allCompanions()) {
        const bool isInstalled =
            environment.packages.contains(companions.package) || environment.inferred.contains(companions.package);
        if (companions.base != base || companions.baseGivesWay || !isInstalled)
            continue;
        for (const Companions::Pair& pair : companions.pairs)
            if (versionIsIn(version, pair.ofBase))
                ranges[companions.package] = pair.ofPackage;
    }
    return ranges;
}

bool isKnownPackage(const std::string& name, const ReleaseIndex& index) {
    return index.package(name) != nullptr || std::ranges::count(allCompanions(), name, &Companions::package) > 0 ||
           PatternTable::named("releases/other-packages").foundIn(name);
}

} // namespace

std::string pipInstall(const std::vector<std::string>& requirements) {
    return "pip install '" + join(requirements, "' '") + "'";
}

std::string installCommand(const std::string& name, const std::string& range, const Environment& environment,
                           const ReleaseIndex& index) {
    std::vector<std::string> requirements{name + range};
    const Package* package = index.package(name);
    const std::optional<int> target = package == nullptr ? std::nullopt : newestIn(*package, range);
    if (!target)
        return pipInstall(requirements);
    std::map<std::string, std::string> along = companionsOf(name, package->at(*target).version, environment);
    for (const Installed& other : installedPackages(environment, index))
        if (other.package != package && other.isKnown())
            if (std::string theirs = rangeToGoAlong(other, *package, *target); !theirs.empty())
                along.try_emplace(other.package->name, std::move(theirs));
    // A companion has a build for one version of its base, which must not be replaced on the way.
    for (const Companions& companions : allCompanions())
        if (const std::string base = publishedVersion(environment.version(companions.base));
            companions.package == name && !companions.baseGivesWay && !base.empty())
            for (const Companions::Pair& pair : companions.pairs)
                if (versionIsIn(package->at(*target).version, pair.ofPackage))
                    along[companions.base] = versionIsIn(base, pair.ofBase) ? "==" + base : pair.ofBase;
    for (const auto& [other, theirs] : along)
        requirements.push_back(other + theirs);
    return pipInstall(requirements);
}

std::string installCommandForDay(const std::string& date, const std::set<std::string>& names,
                                 const ReleaseIndex& index) {
    std::vector<std::string> known;
    for (const std::string& name : names)
        if (const Package* package = index.package(name); package != nullptr && package->newestOn(date))
            known.push_back(name);
    return known.empty() ? "" : fmt::format("uv pip install --reinstall --exclude-newer {} {}", date, join(known, " "));
}

std::vector<std::string> pinsToRestore(const Environment& worked, const Environment& failed,
                                       const ReleaseIndex& index) {
    std::map<std::string, std::string> versions = worked.packages;
    versions.try_emplace("torch", worked.version("torch"));
    std::vector<std::string> pins;
    for (const auto& [name, recorded] : versions) {
        const std::string version = publishedVersion(recorded);
        const std::string now = failed.version(name);
        const auto inferred = failed.inferred.find(name);
        const bool differs = inferred != failed.inferred.end() ? !versionIsIn(version, inferred->second)
                                                               : !now.empty() && publishedVersion(now) != version;
        if (!version.empty() && differs && isKnownPackage(name, index))
            pins.push_back(name + "==" + version);
    }
    return pins;
}

} // namespace runsleuth
