// What the real program costs while it watches 100 runs in which nothing happens.
#include "core/platform/process_tree.h"
#include "measure.h"
#include "tests/support/samples.h"
#include "tests/support/sandbox.h"

#include <fmt/core.h>

#include <iostream>
#include <thread>

namespace runsleuth::test {

namespace {

constexpr int runCount = 100;
constexpr std::chrono::seconds timeWatched{60};

double idleShareOfACore(const Sandbox& box, const std::vector<std::string>& arguments) {
    const std::unique_ptr<QProcess> watch = box.start(arguments);
    // It says that it is watching once it has read them all.
    watch->setReadChannel(QProcess::StandardError);
    if (!watch->waitForReadyRead(-1))
        throw Error("the watch did not start");
    const auto used = [&] { return processTree(static_cast<int>(watch->processId())).at(0).processorSeconds; };
    const double before = used();
    const double seconds = secondsOf([] { std::this_thread::sleep_for(timeWatched); });
    const double share = (used() - before) / seconds;
    watch->kill();
    watch->waitForFinished();
    return share;
}

} // namespace

void benchWatch() {
    const Sandbox box;
    std::vector<std::string> eachByName{"watch"};
    for (int run = 0; run < runCount; ++run) {
        const std::string folder = fmt::format("runs/run-{}/", run);
        box.write(folder + "train.log", steps(1, 200 + run));
        box.write(folder + "config.json", fmt::format(R"({{"seed": {}}})", run));
        box.write(folder + "tb/events.out.tfevents.1717200000.node", scalarEvent(1, "train/loss", 2));
        for (const int step : {100, 200})
            for (const char* name : {"model.safetensors", "optimizer.pt", "scheduler.pt"})
                box.write(fmt::format("{}checkpoint-{}/{}", folder, step, name), "weights");
        eachByName.push_back(folder);
    }
    std::cout << fmt::format("watching 100 idle runs: {:.2f}% of a core as one folder, {:.2f}% as 100 paths\n",
                             100 * idleShareOfACore(box, {"watch", "runs"}), 100 * idleShareOfACore(box, eachByName));
}

} // namespace runsleuth::test
