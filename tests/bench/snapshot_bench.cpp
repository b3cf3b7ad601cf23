#include "core/platform/files.h"
#include "measure.h"
#include "tests/support/sandbox.h"
#include "tests/support/snapshot_writer.h"
#include "widgets/snapshot/snapshot_view.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QTabWidget>
#include <fmt/core.h>

#include <fstream>
#include <iostream>

namespace runsleuth::test {

namespace {

constexpr double wantedBytes = 1e9;

/// Gives its peak.
std::int64_t writeLargeSnapshot(const std::string& path, SampleTraining training) {
    const auto write = [&](int steps) {
        training.steps = steps;
        std::ofstream out(path, std::ios::binary);
        return writeTraining(out, training);
    };
    const auto sizeWith = [&](int steps) {
        write(steps);
        return static_cast<double>(std::filesystem::file_size(path));
    };
    const double one = sizeWith(1);
    return write(1 + static_cast<int>(wantedBytes / (sizeWith(2) - one)));
}

void benchViews(const RunPtr& run) {
    SnapshotView view;
    view.resize(1400, 800);
    view.show();
    const double loaded = secondsOf([&] {
        view.showRun(run, false);
        waitUntil(Job::allIdle);
    });
    std::cout << fmt::format("  its view is ready after {:.2f} s\n", loaded);
    auto* timeline = view.findChild<QWidget*>("Allocations over time");
    const auto press = [&](Qt::Key key) {
        QKeyEvent event(QEvent::KeyPress, key, {});
        QCoreApplication::sendEvent(timeline, &event);
    };
    auto* tabs = view.findChild<QTabWidget*>("Moment views");
    for (int tab = 0; tab < tabs->count(); ++tab) {
        tabs->setCurrentIndex(tab);
        showFrames("  moving the cursor over " + tabs->tabText(tab).toLower().toStdString(),
                   [&](int) { press(tab % 2 == 0 ? Qt::Key_Left : Qt::Key_Right); });
    }
    constexpr int zoomSteps = 40;
    showFrames("  zooming", [&](int i) { press(i / zoomSteps % 2 == 0 ? Qt::Key_Plus : Qt::Key_Minus); });
}

} // namespace

void benchSnapshots() {
    for (const SampleTraining training : {SampleTraining{.pickler = Pickler::Python},
                                          {.pickler = Pickler::Cpp},
                                          {.pickler = Pickler::Python, .hasStacks = false},
                                          {.pickler = Pickler::Cpp, .hasStacks = false}}) {
        Sandbox box;
        const std::string path = box.write("run/snapshot.pickle", "");
        const std::int64_t peak = writeLargeSnapshot(path, training);
        const double seconds = secondsOf([&] {
            box.shell(fmt::format(
                "/usr/bin/time -f '%M KB, %U s of user time' -o used '{}' diagnose --json run --db '{}' > output",
                PROGRAM, box.options().file.string()));
        });
        const nlohmann::json snapshot = nlohmann::json::parse(readWholeFile(box.path("output")))["memory"]["snapshot"];
        if (snapshot["peak_allocated_bytes"] != peak)
            throw Error("wrong peak of a snapshot");
        std::cout << fmt::format("{:.0f} MB snapshot from {}, {} events {} stacks: library of {:.0f} MB, {:.1f} s, {}",
                                 static_cast<double>(std::filesystem::file_size(path)) / 1e6,
                                 training.pickler == Pickler::Python ? "Python" : "C++", snapshot["events"].get<int>(),
                                 training.hasStacks ? "with" : "without",
                                 static_cast<double>(box.library().sizeInBytes()) / 1e6, seconds,
                                 readWholeFile(box.path("used")));
        benchViews(box.open("run"));
    }
}

} // namespace runsleuth::test
