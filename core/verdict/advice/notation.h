#pragma once

#include "core/verdict/advice/options.h"

/// Writing a change as the user would: as a line of their configuration, or in their command.
namespace runsleuth {

struct Edit {
    std::string diff;    ///< Lines that begin with `-` and `+`.
    std::string command; ///< The run's whole command with the change made. Empty where it is not set there.
    std::string script;  ///< The launch script to make it in, if it is to be made in one.
    std::int64_t line = 0;
};

/// `withCompanions` adds the options that must be set along with this one.
Edit editOf(const RunOption& option, const std::string& to, bool withCompanions, const AttemptFacts& attempt);

/// An option's name, with the dashes of a flag.
std::string spelling(const LeverOption& option);
/// A value in the manner of the one that it replaces, as `False` for `True`.
std::string spelledLike(std::string_view old, const std::string& value);
/// A value, with Python's capitals where those are needed.
std::string spelling(const std::string& value, Notation notation);

} // namespace runsleuth
