#pragma once

#include "core/model/run.h"

/// Results that span several runs.
namespace runsleuth {

struct Difference {
    std::string area; ///< config or environment
    std::string key;
    std::optional<Value> a; ///< Absent where that run does not record it.
    std::optional<Value> b;
    std::string why;
    int relevance = 0; ///< Above 0 where it may explain a different outcome.
    bool same = false;
    bool absenceIsKnown = false; ///< What one run lacks is not merely unrecorded.
};

struct SeriesPair {
    std::string name;
    std::size_t a = 0;
    std::size_t b = 0;
    std::optional<std::int64_t> divergesAt;
    std::string place; ///< The same in words: `step 120`, `epoch 3`.
};

/// How the function that one run failed in differs between two runs.
struct FunctionChange {
    std::string file;
    std::string function; ///< Empty for the top level of the file.
    std::string diff;     ///< From A to B. Each line begins with `-`, `+` or a space. Empty where it is the same.
    std::string caveat;
};

struct Comparison {
    RunPtr a;
    RunPtr b;
    std::string summary;
    bool sameFailure = false;
    std::vector<Difference> differences; ///< Likeliest culprit first.
    std::vector<Difference> unchanged;
    std::vector<SeriesPair> series;
    std::vector<Evidence> onlyInA;
    std::vector<Evidence> onlyInB;
    Commit commitOfA;
    Commit commitOfB;
    std::optional<FunctionChange> function; ///< Absent where either run's source is not at hand.
};

/// One attempt of one run, as a point of a sweep.
struct Trial {
    enum class Outcome : std::uint8_t { Passed, OutOfMemory, FailedOtherwise, CrowdedOut, Unclear };

    std::int64_t runId = 0;
    int launch = 0;
    std::string name;
    std::optional<std::int64_t> batchSize;
    Status status = Status::Incomplete;
    std::string cause;
    Outcome outcome = Outcome::Unclear;
    std::optional<double> peakBytes;
    std::optional<double> samplesPerSecond;
    std::int64_t steps = 0;
    Abscissa counts = Abscissa::Step;
    std::optional<double> capacityBytes;
    std::map<std::string, std::string> conditions; ///< GPU, model, precision and sequence length, where known.
};

inline std::string nameOf(Trial::Outcome outcome) {
    constexpr std::array names{"passed", "oom", "failed", "set-aside", "unclear"};
    return names.at(static_cast<std::size_t>(outcome));
}

struct MemoryFit {
    double fixedBytes = 0;
    double bytesPerSample = 0;
};

struct Prediction {
    std::int64_t largest = 0;
    std::int64_t low = 0;
    std::int64_t high = 0;
};

struct Recommendation {
    std::int64_t batchSize = 0;
    std::int64_t accumulation = 1;
    std::int64_t replaces = 0; ///< The per-device batch whose global batch this keeps.
};

/// Runs that share GPU, model, precision and sequence length.
struct SweepGroup {
    std::string label;
    std::vector<Trial> trials;
    std::optional<double> capacityBytes;
    std::optional<std::int64_t> largestPassed;
    std::optional<std::int64_t> smallestOom;
    std::optional<MemoryFit> fit;
    std::optional<Prediction> prediction;
    std::optional<Recommendation> recommendation;
    std::optional<bool> batchSizeMatters;
    std::string summary;
};

struct Sweep {
    std::vector<SweepGroup> groups; ///< Largest first; never empty.
};

struct FailureGroup {
    std::string fingerprint;
    std::string cause;
    std::int64_t count = 0;
    std::int64_t firstSeen = unknown;
    std::int64_t lastSeen = unknown;
    RunEntry example;
};

struct Hotspot {
    std::string host;
    std::string device;
    std::int64_t count = 0;
};

struct Triage {
    std::int64_t runs = 0;
    std::map<Status, std::int64_t> byStatus;
    std::vector<std::pair<std::string, std::int64_t>> byCause;
    std::vector<FailureGroup> groups;
    std::vector<Hotspot> hotspots;
};

} // namespace runsleuth
