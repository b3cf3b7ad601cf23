#pragma once

#include "core/verdict/endings.h"

namespace runsleuth {

/// A traceback, and what it means for the run.
struct Incident {
    /// How sure it is that the process died of it, surest first.
    enum class Weight : std::uint8_t { Uncaught, Printed, Thread, Bare, Doubtful, Survived };

    const Part* part = nullptr;
    const Traceback* traceback = nullptr;
    int rootIndex = 0;
    Weight weight = Weight::Printed;
    std::string_view reason; ///< For that weight, as a clause.
    bool fallout = false;
    std::optional<int> rank; ///< In the whole job; see `withJobRanks`.

    /// Where it was made from a message that was printed alone: that line, and the traceback made up for it.
    const NotedLine* strayLine = nullptr;
    std::shared_ptr<const Traceback> madeUp;

    [[nodiscard]] const Exception& root() const { return traceback->exceptions[rootIndex]; }
    /// The deepest frame of the user's own, in the root or else in what wraps it; null for none.
    [[nodiscard]] const Frame* ownFrame() const;
    /// Equal for the same traceback from any rank.
    [[nodiscard]] std::string likeness() const;
    [[nodiscard]] Evidence evidenceOf(const Exception& exception) const;
};
using Incidents = std::vector<Incident>;

/// Every traceback of an attempt, weighed.
Incidents incidentsOf(const Scope& scope, const Endings& endings);

/// Whether one of them shows by itself that a process died.
bool showsFailure(const Incidents& incidents);

} // namespace runsleuth
