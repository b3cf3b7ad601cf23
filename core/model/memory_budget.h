#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// What training keeps on one device whatever the batch, and what that is worked out from.
namespace runsleuth {

/// What is spread over the devices that share a batch. Each includes those before it, as ZeRO's stages do.
enum class Sharding : std::uint8_t { None, Optimizer, Gradients, Weights };
enum class Recomputation : std::uint8_t { None, Selective, Full };

/// One thing that an estimate rests on.
struct SetupInput {
    std::string name;
    std::string value;
    bool isAssumed = false;
};

/// Bytes for each parameter.
struct ParameterBytes {
    double frozen = 4;
    double weight = 4; ///< This and the rest are for those that train.
    double gradient = 4;
    double master = 0;  ///< A copy in full precision that the optimizer keeps.
    double moments = 8; ///< The optimizer's running averages.
};

struct TrainingSetup {
    enum class Engine : std::uint8_t { PyTorch, DeepSpeed, Megatron, Fsdp, Fairseq };

    Engine engine = Engine::PyTorch;
    double parameters = 0; ///< Of the fullest device's part of the model, before sharding. 0 where unknown.
    double trainable = 0;
    ParameterBytes bytes;
    Sharding sharding = Sharding::None;
    std::optional<std::int64_t> replicas; ///< How many devices there are to shard over.
    std::int64_t tensorParallel = 1;
    std::int64_t pipelineParallel = 1;
    std::int64_t accumulation = 1;
    bool offloadsOptimizer = false;
    bool offloadsWeights = false;
    bool hasAdapters = false;
    bool isQuantised = false;
    bool computesIn16Bits = false;
    bool hasLeanOptimizer = false;
    bool hasExpandableSegments = false;
    bool weightsMayBeHalf = false; ///< They are taken for 32-bit, but may have been loaded in 16.
    Recomputation recomputation = Recomputation::None;
    std::vector<SetupInput> inputs;
    std::string missing; ///< Why no estimate can be made; empty where one can.
};

struct FixedPart {
    double weights = 0;
    double gradients = 0;
    double optimizer = 0;

    [[nodiscard]] double total() const { return weights + gradients + optimizer; }
};

struct MemoryBudget {
    FixedPart fixed;
    double leastBytes = 0;               ///< The fixed part, with each assumption at its smallest.
    std::optional<double> measuredBytes; ///< What the rest is taken from.
    std::string measure;                 ///< That figure in words.
    std::optional<double> restBytes;     ///< Activations and buffers.
    double pendingBytes = 0;             ///< Of the fixed part, what was not yet allocated when the run failed.
};

} // namespace runsleuth
