#pragma once

#include "core/detect/ranks/hang.h"
#include "core/series/scope.h"

namespace runsleuth {

/// How far an attempt trained.
struct Reach {
    const Part* main = nullptr; ///< The part in which it advanced most; null where nothing was read.
    std::int64_t advances = 0;  ///< How often a step, an epoch or a bar advanced there.
    std::optional<std::int64_t> lastStep;
    Abscissa counts = Abscissa::Step; ///< Whether that is a step or an epoch.
    std::int64_t steps = 0;           ///< How many it took, as near as can be told.
};

/// What one attempt recorded, gathered before anything is judged.
struct AttemptFacts {
    const Records& records;
    std::shared_ptr<const Scope> scope;
    Environment environment;
    Config config;
    Batch batch;
    EnteredFigures entered;
    std::vector<MemoryTrack> memoryTracks;
    Reach reach;
    const ScriptCommand* script = nullptr; ///< The command that launched it; null where that is not known.
};

/// An attempt's series by what they are for. In each list, the one that best stands for it comes first.
struct Curves {
    using List = std::vector<const Series*>;

    List losses;
    List validationLosses;
    List gradientNorms;
    List lossScales;
    List stepTimes;
    List throughputs;
    /// An overview of the main loss. Empty where it is of a kind that is not meant to fall.
    std::vector<Point> fallingLoss;
};

Curves curvesOf(const Records& records, const Scope& scope);
Reach reachOf(const Records& records, const Scope& scope);
/// A counter at 1 may have been printed before any work was done, but not with a loss.
bool finishedAStep(const AttemptFacts& attempt);

/// All that a detector may look at.
struct Observed {
    const AttemptFacts& attempt;
    Curves curves;
    MemoryUse memory;
    Hang hang;
    bool failed = false; ///< For certain.
    bool completed = false;
    bool hasPrimaryError = false;
    const Exception* root = nullptr; ///< Null where the attempt left no traceback.
    std::string rootFile;

    [[nodiscard]] const Records& records() const { return attempt.records; }
    [[nodiscard]] const Scope& scope() const { return *attempt.scope; }
};

} // namespace runsleuth
