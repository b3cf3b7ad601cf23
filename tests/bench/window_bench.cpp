#include "app/gui/main_window.h"
#include "app/gui/workspace.h"
#include "measure.h"
#include "tests/support/samples.h"
#include "widgets/log/log_pane.h"

#include <fmt/core.h>
#include <qcustomplot.h>

#include <iostream>

namespace runsleuth::test {

double waitUntil(const std::function<bool()>& done) {
    QEventLoop loop;
    QTimer tick;
    QElapsedTimer clock;
    qint64 longest = 0;
    QObject::connect(&tick, &QTimer::timeout, &loop, [&] {
        longest = std::max(longest, clock.restart());
        if (done())
            loop.quit();
    });
    clock.start();
    tick.start(1);
    loop.exec();
    return static_cast<double>(longest) / 1000;
}

void showFrames(const std::string& what, const std::function<void(int)>& frame) {
    constexpr int frames = 200;
    std::vector<double> times;
    times.reserve(frames);
    for (int i = 0; i < frames; ++i)
        times.push_back(1000 * secondsOf([&] {
                            frame(i);
                            do {
                                QCoreApplication::processEvents(Job::allIdle() ? QEventLoop::AllEvents
                                                                               : QEventLoop::WaitForMoreEvents);
                                QCoreApplication::processEvents();
                            } while (!Job::allIdle());
                        }));
    std::ranges::sort(times);
    std::cout << fmt::format("{}: {:.1f} ms a frame, {:.1f} at the 95th percentile, {:.1f} at worst\n", what,
                             times[frames / 2], times[frames * 95 / 100], times.back())
              << std::flush;
}

namespace {

template <typename Widget>
Widget* visible(const MainWindow& window, const QString& name) {
    const QList<Widget*> all = window.findChildren<Widget*>(name);
    const auto found = std::ranges::find_if(all, &QWidget::isVisible);
    return found == all.end() ? nullptr : *found;
}

} // namespace

void benchWindow(const std::string& log, const std::string& series, const std::string& manyRuns,
                 const std::string& scratch) {
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QString::fromStdString(scratch));
    MainWindow window({.file = scratch + "/window.db"});
    Workspace& work = window.workspace();
    window.show();
    waitUntil(Job::allIdle);
    const auto isProvisional = [&] {
        return visible<QLabel>(window, "Notice") != nullptr &&
               visible<QLabel>(window, "Notice")->text().contains("GPU memory");
    };
    const double provisional = secondsOf([&] {
        work.open({log});
        waitUntil(isProvisional);
    });
    QElapsedTimer reading;
    reading.start();
    waitUntil([&] { return reading.hasExpired(3000); });
    const double cancelled = secondsOf([&] {
        visible<QAbstractButton>(window, "Cancel")->click();
        waitUntil(Job::allIdle);
    });
    work.open({log});
    std::string stalls = fmt::format("summary {:.0f}", 1000 * waitUntil(Job::allIdle));
    for (const char* view : {"traceback", "memory", "metrics", "log"}) {
        QTimer::singleShot(0, &window, [&work, view] { work.showView(view); });
        stalls += fmt::format(", {} {:.0f}", view, 1000 * waitUntil(Job::allIdle));
    }
    std::cout << fmt::format("window on the large log: provisional verdict in {:.2f} s, work ends {:.0f} ms after "
                             "Cancel, longest stalls in ms: {}\n",
                             provisional, 1000 * cancelled, stalls);

    auto* pane = dynamic_cast<LogPane*>(visible<QWidget>(window, "Log lines"));
    const int lines = pane->verticalScrollBar()->maximum();
    showFrames("jump in the log", [&](int i) { pane->goToRow(static_cast<std::int64_t>((0.5 + noise(i)) * lines)); });
    showFrames("scroll in the log",
               [&](int) { pane->verticalScrollBar()->triggerAction(QAbstractSlider::SliderPageStepAdd); });

    work.showView("metrics");
    waitUntil(Job::allIdle);
    showFrames("zoom and pan a grid of charts of eight ranks", [&](int i) {
        QKeyEvent key(QEvent::KeyPress,
                      i % 50 == 0 ? Qt::Key_Plus
                      : i % 4 < 2 ? Qt::Key_Right
                                  : Qt::Key_Left,
                      Qt::ShiftModifier);
        QCoreApplication::sendEvent(visible<QCustomPlot>(window, "Plot"), &key);
    });

    work.open({series}, "metrics");
    waitUntil(Job::allIdle);
    showFrames("zoom and pan on 10M points", [&](int i) {
        const Qt::Key zoom = i < 100 ? Qt::Key_Plus : Qt::Key_Minus;
        QKeyEvent key(QEvent::KeyPress, i % 3 == 0 ? zoom : Qt::Key_Right, Qt::ShiftModifier);
        QCoreApplication::sendEvent(visible<QCustomPlot>(window, "Plot"), &key);
    });

    work.open({manyRuns}, "table");
    std::cout << fmt::format("opening 1,000 runs: longest stall {:.0f} ms\n", 1000 * waitUntil(Job::allIdle));
    showFrames("scroll in their table",
               [&](int i) { visible<QTreeView>(window, "Table of runs")->verticalScrollBar()->setValue(5 * i); });
    work.openRun({.run = work.runs().front().id});
    waitUntil(Job::allIdle);
    showFrames("scroll in their list",
               [&](int i) { visible<QListView>(window, "Runs")->verticalScrollBar()->setValue(5 * i); });
}

} // namespace runsleuth::test
