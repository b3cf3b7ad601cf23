#pragma once

#include "core/detect/ranks/hang.h"

namespace runsleuth {

/// What each rank issued at one point, in words.
using Ballot = std::map<int, std::string>;

/// Nothing where all agree. The ranks are those outside the majority, if there is one. `place` follows "issued".
std::optional<Mismatch> mismatchIn(const Ballot& ballot, std::string_view place);
/// `all_reduce of 64 Float`, with the size only for a collective in which all ranks must give the same.
std::string callInWords(std::string_view operation, std::int64_t elements, std::string_view type);
/// A group's description, or else its number on each rank, which its siblings share.
std::string kindOfGroup(std::string_view description, std::string_view localId);

} // namespace runsleuth
