#pragma once

#include "core/series/training_signs.h"

namespace runsleuth {

struct ParameterCount {
    std::optional<double> total;
    std::optional<double> trainable;
    std::optional<double> embeddings; ///< Of the total, where the model's dimensions are known.
    bool isOfOneDevice = false;       ///< The total is that of the fullest device's part of the model.
    bool isFromDimensions = false;
    bool differs = false; ///< Counts of several models were logged.
};

/// As it was logged, or else from the dimensions of a dense decoder.
ParameterCount parameterCountOf(const TrainingSigns& signs);

/// `6.74 billion`
std::string readableCount(double count);

} // namespace runsleuth
