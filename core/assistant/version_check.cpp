#include "core/assistant/version_check.h"

#include "core/base/versions.h"

#include <fmt/core.h>

namespace runsleuth {

std::string doubtAboutVersion(const ProposedVersion& proposed, const Run& run, const KnowledgeBase& /*knowledge*/) {
    const std::string installed = run.environment.version(proposed.package);
    if (versionIsIn(installed, proposed.range))
        return proposed.isWanted ? fmt::format("in use already: the run has {} {}", proposed.package, installed) : "";
    return proposed.isCertain ? proposed.written + ": not in the release index, so it could not be checked" : "";
}

} // namespace runsleuth
