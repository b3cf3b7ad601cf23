#pragma once

#include "core/knowledge/releases/release_index.h"
#include "core/model/run.h"

/// Commands that change versions. Every name in them is one that the index knows, and every version is checked.
namespace runsleuth {

/// Installs that range of the package, and takes along the installed packages that would no longer go with it.
std::string installCommand(const std::string& name, const std::string& range, const Environment& environment,
                           const ReleaseIndex& index);

/// Installs those of the packages that are known as they were on that day. Empty where none is.
std::string installCommandForDay(const std::string& date, const std::set<std::string>& names,
                                 const ReleaseIndex& index);

/// What differs from an environment that worked, as `name==version`.
std::vector<std::string> pinsToRestore(const Environment& worked, const Environment& failed, const ReleaseIndex& index);

/// `pip install 'a<2' 'b==1.0'`
std::string pipInstall(const std::vector<std::string>& requirements);

} // namespace runsleuth
