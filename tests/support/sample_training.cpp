#include "tests/support/snapshot_writer.h"

#include <array>
#include <ranges>

namespace runsleuth::test {

namespace {

constexpr std::int64_t mebibyte = 1 << 20;
constexpr std::int64_t firstAddress = 0x7f00'0000'0000;

/// Makes stacks the way that `stacks="all"` records them: each Python frame lies between frames of the interpreter.
class Program {
public:
    SampleStack stack(const std::vector<SampleFrame>& outermostFirst) {
        constexpr int dispatcherFrames = 24;
        constexpr int interpreterFrames = 3;
        SampleStack frames;
        for (int depth = 0; depth < dispatcherFrames; ++depth)
            frames.push_back(
                shared({"??", 0, "c10::impl::wrap_kernel_functor_unboxed_<" + std::to_string(depth) + ">::call"}));
        for (const SampleFrame& frame : std::views::reverse(outermostFirst)) {
            frames.push_back(shared(frame));
            for (int depth = 0; depth < interpreterFrames; ++depth)
                frames.push_back(shared({"/usr/local/src/python/Objects/call.c", 400 + depth, "_PyObject_Call"}));
        }
        return frames;
    }

    SampleStack forward(std::int64_t layer, std::int64_t tensor) {
        constexpr std::array parts{"attention", "mlp", "norm"};
        const std::string torch = "/env/lib/python3.12/site-packages/torch/nn/";
        std::vector<SampleFrame> frames{{"/srv/train.py", 90, "<module>"}, {"/srv/train.py", 55, "step"}};
        // Each layer is called from a line of its own, so that there are as many stacks as in a large model.
        for (const SampleFrame& own : {SampleFrame{"/srv/model.py", 300 + static_cast<int>(layer), "forward"},
                                       {"/srv/model.py", 200 + static_cast<int>(tensor % 3), "block"},
                                       {"/srv/model.py", 10 + static_cast<int>(tensor), parts.at(tensor % 3)},
                                       {torch + "modules/linear.py", 125, "forward"}})
            frames.insert(frames.end(), {{torch + "modules/module.py", 1739, "_wrapped_call_impl"},
                                         {torch + "modules/module.py", 1750, "_call_impl"},
                                         own});
        frames.push_back({torch + "functional.py", 2900, "linear"});
        return stack(frames);
    }

private:
    const SampleFrame* shared(const SampleFrame& frame) {
        return &m_frames.try_emplace({frame.file, frame.line, frame.function}, frame).first->second;
    }

    std::map<std::tuple<std::string, int, std::string>, SampleFrame> m_frames;
};

} // namespace

std::int64_t writeTraining(std::ostream& out, const SampleTraining& training) {
    Program program;
    const auto recorded = [&](const SampleStack& stack) { return training.hasStacks ? stack : SampleStack(); };
    const SampleStack weights =
        recorded(program.stack({{"/srv/train.py", 80, "<module>"}, {"/srv/model.py", 5, "build"}}));
    const SampleStack leak =
        recorded(program.stack({{"/srv/train.py", 90, "<module>"}, {"/srv/train.py", 61, "step"}}));

    std::vector<SampleSegment> segments;
    std::vector<SampleEvent> activations;
    std::int64_t address = firstAddress;
    std::int64_t peak = 0;
    for (std::int64_t layer = 0; layer < SampleTraining::layers; ++layer) {
        constexpr std::int64_t weightBytes = 200 * mebibyte;
        SampleSegment segment{.address = address,
                              .blocks = {{.bytes = weightBytes, .stack = weights}, {.state = "inactive"}}};
        address += weightBytes;
        for (std::int64_t tensor = 0; tensor < SampleTraining::tensorsPerLayer; ++tensor) {
            const std::int64_t bytes = (1 + (tensor * tensor % 31)) * mebibyte;
            activations.push_back({"alloc", address, bytes, recorded(program.forward(layer, tensor))});
            segment.blocks.back().bytes += bytes;
            address += bytes;
        }
        peak += weightBytes + segment.blocks.back().bytes;
        segments.push_back(std::move(segment));
    }
    segments.push_back(
        {.address = address,
         .blocks = std::vector<SampleBlock>(training.steps, {.bytes = SampleTraining::leakPerStep, .stack = leak})});

    SnapshotWriter writer(out, training.pickler, segments);
    writer.beginTrace(training.steps * ((3 * std::ssize(activations)) + 1));
    for (int step = 0; step < training.steps; ++step) {
        for (SampleEvent& event : activations) {
            event.action = "alloc";
            writer.add(event);
        }
        writer.add({"alloc", address + (step * SampleTraining::leakPerStep), SampleTraining::leakPerStep, leak});
        for (SampleEvent& event : std::views::reverse(activations)) {
            for (const char* action : {"free_requested", "free_completed"}) {
                event.action = action;
                writer.add(event);
            }
        }
    }
    writer.finish();
    return peak + (training.steps * SampleTraining::leakPerStep);
}

} // namespace runsleuth::test
