#pragma once

#include "core/model/run.h"

/// Runs that differ in the size of their batch, or in the length of their sequences.
namespace runsleuth {

/// One attempt of one run, as a point of a sweep.
struct Trial {
    enum class Outcome : std::uint8_t { Passed, OutOfMemory, FailedOtherwise, CrowdedOut, Unclear };

    std::int64_t runId = 0;
    int launch = 0;
    std::string name;
    std::optional<std::int64_t> batchSize;
    std::optional<std::int64_t> globalBatch;
    std::optional<std::int64_t> sequenceLength;
    Status status = Status::Incomplete;
    std::string cause;
    Outcome outcome = Outcome::Unclear;
    std::optional<double> peakBytes;
    std::optional<double> samplesPerSecond;
    bool retriedAllocations = false;
    std::int64_t steps = 0;
    Abscissa counts = Abscissa::Step;
    std::optional<double> capacityBytes;
    std::map<std::string, std::string> conditions; ///< GPU, model, precision and sequence length, where known.
    std::string lengthKey;                         ///< The condition that holds its sequence length.
};

inline std::string nameOf(Trial::Outcome outcome) {
    constexpr std::array names{"passed", "oom", "failed", "set-aside", "unclear"};
    return names.at(static_cast<std::size_t>(outcome));
}

/// Peak memory against a sweep's size.
struct MemoryFit {
    double fixedBytes = 0;
    double bytesPerSample = 0; ///< Or for each token of length.
    double bytesPerSquare = 0; ///< Attention may grow with the square of the length.
    double smallest = 0;       ///< Of the sizes that it was fitted to.
    double largest = 0;
    double scatterBytes = 0;
    double unseenBytes = 0; ///< What the device may hold beyond what the logs count.
    bool mayBend = false;   ///< It is straight only for want of a third length.

    [[nodiscard]] double at(double size) const {
        return fixedBytes + (bytesPerSample * size) + (bytesPerSquare * size * size);
    }
    /// Two standard deviations, which widen beyond the sizes that were tried.
    [[nodiscard]] double doubtAt(double size) const {
        return 2 * scatterBytes * (1 + (std::max({0.0, size - largest, smallest - size}) / (largest - smallest)));
    }
    [[nodiscard]] double lowAt(double size) const { return at(size) - doubtAt(size); }
    [[nodiscard]] double highAt(double size) const {
        // The parabola through both points that has no linear term.
        const double bend = mayBend ? bytesPerSample * (size - smallest) * (size - largest) / (smallest + largest) : 0;
        return at(size) + doubtAt(size) + unseenBytes + std::max(0.0, bend);
    }
};

/// The largest size that should fit, and its range.
struct Prediction {
    std::int64_t largest = 0;
    std::int64_t low = 0;
    std::int64_t high = 0;
};

struct Recommendation {
    std::int64_t size = 0;
    std::int64_t accumulation = 1; ///< A factor on what the runs had.
    std::int64_t replaces = 0;     ///< The per-device batch whose global batch this keeps.
    std::optional<std::int64_t> globalBatch;
    std::optional<double> headroomBytes;
};

/// Runs that differ in one size, and share GPU, model, precision and the other size.
struct SweepGroup {
    enum class Variable : std::uint8_t { BatchSize, SequenceLength };

    std::string label;
    Variable variable = Variable::BatchSize; ///< All sizes below are of this.
    std::vector<Trial> trials;
    std::optional<double> capacityBytes;
    std::optional<std::int64_t> largestPassed;
    std::optional<std::int64_t> smallestOom;
    std::optional<std::int64_t> cliff; ///< The smallest that passed only slowly, or with allocation retries.
    std::optional<MemoryFit> fit;
    std::optional<Prediction> prediction;
    std::optional<Recommendation> recommendation;
    std::optional<Recommendation> sameGlobalBatch; ///< In place of `smallestOom`, where the recommendation is not.
    std::optional<std::int64_t> nextToTry;
    std::optional<bool> batchSizeMatters;
    std::string headline; ///< The first sentence of the summary.
    std::string summary;

    [[nodiscard]] bool isByLength() const { return variable == Variable::SequenceLength; }
    [[nodiscard]] std::optional<std::int64_t> sizeOf(const Trial& trial) const {
        return isByLength() ? trial.sequenceLength : trial.batchSize;
    }
    /// Samples a second; by length, tokens a second.
    [[nodiscard]] std::optional<double> throughputOf(const Trial& trial) const {
        if (!isByLength() || !trial.samplesPerSecond)
            return trial.samplesPerSecond;
        return *trial.samplesPerSecond * static_cast<double>(trial.sequenceLength.value_or(0));
    }
};

struct Sweep {
    std::vector<SweepGroup> groups; ///< Largest first; never empty.
};

} // namespace runsleuth
