#include "core/verdict/versions/dating.h"

#include "core/base/strings.h"
#include "core/base/versions.h"
#include "core/detect/blame.h"

#include <algorithm>
#include <ranges>

namespace runsleuth {

namespace {

/// A few dozen lines date a library as well as any number, and each new file costs a block of the index.
constexpr std::size_t mostLinesTried = 120;
/// A list this long is a whole environment's. A lone version may be that of the library which saved a model.
constexpr std::size_t packagesOfAnEnvironment = 10;

/// The releases that have all of a package's lines so far.
using Matches = std::vector<bool>;

std::vector<const Frame*> distinctFrames(const Scope& scope) {
    std::vector<const Frame*> frames;
    std::set<std::pair<std::string_view, int>> seen;
    for (const Part& part : scope.parts()) {
        for (const Traceback& traceback : std::views::reverse(part.file->tracebacks)) {
            if (!part.holds(traceback.firstLine))
                continue;
            for (const Exception& exception : traceback.exceptions)
                for (const Frame& frame : exception.frames)
                    if (!frame.own && frame.line && !frame.source.empty() && frames.size() < mostLinesTried &&
                        seen.emplace(frame.file, *frame.line).second)
                        frames.push_back(&frame);
        }
    }
    return frames;
}

/// It takes in the releases beside the matches that the index lacks, since those may match too.
std::string rangeAround(const Matches& matches, const Package& package) {
    const auto first = static_cast<int>(std::ranges::find(matches, true) - matches.begin());
    const auto after = static_cast<int>(std::find(matches.rbegin(), matches.rend(), true).base() - matches.begin());
    if (first >= after)
        return {};
    std::vector<std::string> bounds;
    if (first > 0)
        bounds.push_back(package.at(first).followsDirectly ? ">=" + package.shortName(first)
                                                           : ">" + package.at(first - 1).version);
    if (after < package.count())
        bounds.push_back("<" + package.bound(after));
    return join(bounds, ",");
}

} // namespace

InstalledFile installedFileOf(const Frame& frame, const ReleaseIndex& index) {
    constexpr std::string_view site = "-packages/";
    constexpr std::string_view egg = ".egg/";
    const std::string file = replaceAll(frame.file, "\\", "/");
    const std::size_t start = file.rfind(site);
    if (start == std::string::npos || !file.ends_with(".py"))
        return {};
    std::string path = file.substr(start + site.size());
    if (const std::size_t end = path.find(egg); end != std::string::npos)
        path.erase(0, end + egg.size());
    const std::string module = replaceAll(replaceAll(path.substr(0, path.rfind('.')), "/__init__", ""), "/", ".");
    return {.package = index.packageOfModule(module), .path = path, .module = module};
}

std::map<std::string, std::string> inferredVersions(const Scope& scope, const Environment& environment,
                                                    const ReleaseIndex& index) {
    const bool listIsWhole = environment.packages.size() >= packagesOfAnEnvironment;
    std::map<const Package*, Matches> matches;
    for (const Frame* frame : distinctFrames(scope)) {
        if (listIsWhole && !packageImportedAs(packageOf(*frame), environment).version.empty())
            continue;
        const InstalledFile file = installedFileOf(*frame, index);
        if (file.package == nullptr)
            continue;
        const Matches these = index.releasesWithLine(*file.package, file.path, frame->line.value_or(0), frame->source);
        if (these.empty())
            continue;
        Matches& all = matches.try_emplace(file.package, these).first->second;
        std::transform(all.begin(), all.end(), these.begin(), all.begin(), std::logical_and());
    }
    std::map<std::string, std::string> ranges;
    for (const auto& [package, releases] : matches) {
        const std::string range = rangeAround(releases, *package);
        const std::string recorded = environment.version(package->name);
        // A build between releases may have the lines of either, so only a release's own can be contradicted.
        if (!range.empty() && (recorded.empty() || (package->placeOf(recorded) && !versionIsIn(recorded, range))))
            ranges[package->name] = range;
    }
    return ranges;
}

} // namespace runsleuth
