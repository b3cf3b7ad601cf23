#pragma once

#include "core/model/code.h"

namespace runsleuth {

bool isNamedLikeScript(std::string_view path);
/// The commands of a shell script that start a program, with the settings that they give it.
std::vector<ScriptCommand> launchesIn(std::string_view script, const std::string& path);

} // namespace runsleuth
