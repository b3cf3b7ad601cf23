#pragma once

#include "core/verdict/advice/notation.h"

/// Making a change in the very line of the user's launch script or settings file.
namespace runsleuth {

/// What the attempt's launch script gives for the option. Null where it gives nothing, or not what the run had.
const ScriptArgument* argumentFor(const RunOption& option, const AttemptFacts& attempt);

/// Each gives the line before and after, or nothing where that line cannot be quoted.
std::string diffOf(const ScriptArgument& argument, const std::string& to);
std::string diffOf(const Config::value_type& setting, const std::string& spelled, const Records& records);

} // namespace runsleuth
