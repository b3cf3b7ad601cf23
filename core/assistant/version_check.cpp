#include "core/assistant/version_check.h"

#include "core/base/versions.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace runsleuth {

std::string doubtAboutVersion(const ProposedVersion& proposed, const Run& run, const KnowledgeBase& knowledge) {
    const std::string installed = run.environment.version(proposed.package);
    if (versionIsIn(installed, proposed.range))
        return proposed.isWanted ? fmt::format("in use already: the run has {} {}", proposed.package, installed) : "";
    const Package* package = knowledge.releases->package(proposed.package);
    if (package == nullptr)
        return proposed.isCertain
                   ? proposed.written + ": the release index does not cover this package, so it could not be checked"
                   : "";
    // The index has each release once, whatever its builds: `2.3.1+cu121` is `2.3.1`.
    const std::string range = proposed.range.substr(0, proposed.range.find('+'));
    if (std::ranges::any_of(package->releases, [&](const Release& each) { return versionIsIn(each.version, range); }))
        return {};
    const bool isWhole = std::ranges::all_of(package->releases | std::views::drop(1), &Release::followsDirectly);
    return fmt::format("{}: no such release in the index, which has {} from {} to {} ({}){}", proposed.written,
                       package->name, package->releases.front().version, package->releases.back().version,
                       package->releases.back().date, isWhole ? "" : ", with gaps");
}

} // namespace runsleuth
