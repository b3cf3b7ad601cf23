#pragma once

#include "core/series/training_signs.h"

namespace runsleuth {

/// What the run's records say of its model, precision, optimizer and sharding, and what had to be assumed.
TrainingSetup trainingSetupOf(const TrainingSigns& signs, const Config& config, const Batch& batch,
                              const Environment& environment);

/// The same with the weights that may be in 16 bits taken to be so.
TrainingSetup withHalfWeights(TrainingSetup setup);
bool isAssumed(const TrainingSetup& setup, std::string_view input);

/// Bytes for each frozen parameter, where `embeddingShare` of them stay in 16 bits.
double quantisedBytes(int bits, std::optional<double> embeddingShare = {});
/// What LoRA trains of a model, at the usual ranks.
inline constexpr double usualAdapterShare = 0.01;

} // namespace runsleuth
