#include "core/base/strings.h"
#include "core/platform/files.h"
#include "measure.h"
#include "tests/support/samples.h"
#include "tests/support/sandbox.h"
#include "widgets/log/log_view.h"

#include <QLineEdit>
#include <QScrollBar>
#include <fmt/core.h>

#include <fstream>
#include <iostream>

namespace runsleuth::test {

namespace {

/// About 2 GB.
constexpr std::int64_t stepCount = 2'000'000;
constexpr std::int64_t stepsAtOnce = 1000;

/// Deals the lines of eight ranks out to the files, so that no two lines in a row are of one file.
void writeLogs(const Sandbox& box, std::size_t count) {
    std::vector<std::ofstream> files;
    files.reserve(count);
    for (std::size_t file = 0; file < count; ++file)
        files.emplace_back(box.write(fmt::format("run/rank{}.log", file), ""), std::ios::binary);
    std::size_t turn = 0;
    for (std::int64_t step = 0; step < stepCount; step += stepsAtOnce) {
        const std::string text = rankedSteps(step + 1, step + stepsAtOnce);
        for (const std::string_view line : split(trim(text), '\n'))
            files[turn++ % count] << line << '\n';
    }
}

} // namespace

void benchMergedLog() {
    for (const std::size_t files : {1, 8, 64}) {
        Sandbox box;
        writeLogs(box, files);
        const RunPtr run = box.open("run");
        box.shell(fmt::format("/usr/bin/time -f '%e s, %U s of user time, %M KB' -o used '{}' log run --db '{}' "
                              "--grep 'step=12345[0-9]{{2}} ' --context 1 > output",
                              PROGRAM, box.options().file.string()));
        std::cout << fmt::format("2 GB of logs in {} files: `log --grep` takes {}", files,
                                 readWholeFile(box.path("used")));
        Viewpoint viewpoint;
        LogView view(viewpoint);
        view.resize(1400, 800);
        view.show();
        double stall = 0;
        const double merged = secondsOf([&] {
            view.showRun(run, false);
            stall = waitUntil(Job::allIdle);
        });
        std::cout << fmt::format("  merged in the window after {:.1f} s, longest stall {:.0f} ms\n", merged,
                                 1000 * stall);
        view.findChild<QLineEdit*>("Search the log")->setText("loss=2\\.0[0-4]");
        waitUntil(Job::allIdle);
        auto* pane = dynamic_cast<LogPane*>(view.findChild<QWidget*>("Log lines"));
        const int rows = pane->verticalScrollBar()->maximum();
        showFrames("  jump", [&](int i) { pane->goToRow(static_cast<std::int64_t>((0.5 + noise(i)) * rows)); });
        showFrames("  scroll",
                   [&](int) { pane->verticalScrollBar()->triggerAction(QAbstractSlider::SliderPageStepAdd); });
    }
}

} // namespace runsleuth::test
