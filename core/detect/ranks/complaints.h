#pragma once

#include "core/detect/ranks/roster.h"

namespace runsleuth {

/// An error that a rank raised because of another. It shows that the rank itself was alive, and in a collective.
struct Complaint {
    enum class Kind : std::uint8_t { TimedOut, LostPeer, OutOfStep };

    Kind kind = Kind::TimedOut;
    std::optional<int> rank;
    const Part* part = nullptr;
    const Exception* exception = nullptr;

    [[nodiscard]] Evidence evidence(std::string why = {}) const;
};
using Complaints = std::vector<Complaint>;

/// Nothing for any other exception.
std::optional<Complaint::Kind> complaintIn(const Exception& exception);
/// Without those that training went on after.
Complaints complaintsIn(const Scope& scope, const Roster& roster);
bool anyIs(const Complaints& complaints, Complaint::Kind kind);
bool hasComplained(const Complaints& complaints, int rank);

} // namespace runsleuth
