#pragma once

#include "core/verdict/advice/offer.h"

/// What each lever does to a device's memory. docs/memory.md gives the arithmetic, and how it was checked.
namespace runsleuth {

/// An offer, with all that its saving is worked out from.
struct LeverCase {
    const Fix& fix;
    const MemoryUse& memory;
    const std::string& kind; ///< Of the plan.
};

struct MemoryLever {
    enum class Shrinks : std::uint8_t { Batch, Activations, State, Weights, Other };

    std::string_view name; ///< A lever's id, or that of a fix that has no lever.
    Shrinks shrinks = Shrinks::Other;
    std::string_view cost;
    bool costsQuality = false;
    /// Its fix says nothing that helps without the stack's own option.
    bool needsOption = false;
    /// Empty where the run can still pull it.
    std::string_view (*obstacle)(const LeverCase&) = nullptr;
    Saving (*saving)(const LeverCase&) = nullptr;
};

/// Null for an offer that frees no GPU memory.
const MemoryLever* memoryLeverOf(const Offer& offer);
/// Those that the run has pulled, in words.
std::vector<std::string> leversInUse(const TrainingSetup& setup);

} // namespace runsleuth
