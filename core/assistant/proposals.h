#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Finding, in a fix's prose, the settings and versions that it proposes.
namespace runsleuth {

struct ProposedSetting {
    std::string name;  ///< As written, with any dashes before it.
    std::string value; ///< Empty where it gives none, or speaks of the present one.
};

struct ProposedVersion {
    std::string package; ///< Its name for pip.
    std::string range;   ///< Such as `==4.45.*` or `>=2.1,<2.3`.
    std::string written;
    bool isWanted = true;  ///< False for one that is only mentioned, such as the one to move from.
    bool isCertain = true; ///< False where the word before the number may be no package.
};

std::vector<ProposedSetting> settingsProposedIn(std::string_view prose);
std::vector<ProposedVersion> versionsProposedIn(std::string_view prose);

} // namespace runsleuth
