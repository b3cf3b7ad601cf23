#include "core/library/watcher.h"
#include "tests/support/check.h"
#include "tests/support/timeline.h"

#include <csignal>

namespace {

using Told = std::vector<std::string>;
/// No rest between two looks is longer, so each look of a test finds every place due.
constexpr double pace = 121;

/// A watcher of `runs/`, whose clock the test moves.
struct Watch {
    explicit Watch(std::optional<double> stallAfter = {}) : watcher(box.library(), stallAfter) {
        box.shell("mkdir runs");
    }
    void begin() { watcher.add(box.path("runs"), at(now), Task()); }
    Told after(double seconds = pace) {
        now += seconds;
        news = watcher.look(at(now), Task());
        Told told;
        for (const WatchEvent& event : news.events)
            told.push_back(event.run.name + " " + nameOf(event.kind));
        return told;
    }

    Sandbox box;
    Watcher watcher;
    double now = 0;
    News news;
};

nlohmann::json nextEvent(QProcess& watch) {
    while (!watch.canReadLine())
        if (!watch.waitForReadyRead(300'000))
            return {};
    return nlohmann::json::parse(watch.readLine().toStdString());
}

} // namespace

class WatcherTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runsThatAppearAreToldOfOnce() {
        Watch watch;
        watch.begin();
        CHECK_EQUAL(watch.after(), Told());
        writeAt(watch.box, "runs/first/train.log", steps(1, 5) + traceback(oomError()), watch.now);
        CHECK_EQUAL(watch.after(), Told{"first failed"});
        CHECK_EQUAL(watch.news.events[0].run.cause, "gpu-oom");
        writeAt(watch.box, "runs/second/train.log", steps(1, 7), watch.now);
        CHECK_EQUAL(watch.after(), Told());
        appendAt(watch.box, "runs/second/train.log", "Training complete\n", watch.now);
        CHECK_EQUAL(watch.after(), Told{"second completed"});
        CHECK_EQUAL(watch.after(9999), Told());
    }

    void theFirstLogOfAFolderIsNotToldAgainWhenItGetsNeighbours() {
        Watch watch;
        watch.begin();
        writeAt(watch.box, "runs/slurm-7001.out", steps(1, 5) + traceback(oomError()), watch.now);
        CHECK_EQUAL(watch.after().size(), 1U);
        writeAt(watch.box, "runs/slurm-7002.out", steps(1, 7), watch.now);
        CHECK_EQUAL(watch.after(), Told());
    }

    void whatEndedLongAgoIsNoNews() {
        Watch watch;
        writeAt(watch.box, "runs/old/train.log", steps(1, 5) + traceback(oomError()), -9000);
        writeAt(watch.box, "runs/dead/train.log", steps(1, 6), -9e6);
        writeAt(watch.box, "runs/hung/train.log", steps(1, 7), -9000);
        writeAt(watch.box, "runs/recent/train.log", steps(1, 8) + traceback(oomError()), -20);
        watch.begin();
        CHECK_EQUAL(watch.after(), Told{"hung stalled", "recent failed"});
    }

    void aFailureIsToldOnceItsTracebackIsWhole() {
        Watch watch;
        writeAt(watch.box, "runs/job/train.log", steps(1, 5), 0);
        watch.begin();
        const std::string error = traceback(oomError());
        const std::size_t half = error.rfind("  File");
        appendAt(watch.box, "runs/job/train.log", error.substr(0, half), pace);
        CHECK_EQUAL(watch.after(), Told());
        appendAt(watch.box, "runs/job/train.log", error.substr(half), watch.now + 1);
        CHECK_EQUAL(watch.after(), Told{"job failed"});
        CHECK_EQUAL(watch.news.events[0].run.cause, "gpu-oom");
    }

    void aStallIsToldAndThenLearntAsAPause() {
        Watch watch;
        writeAt(watch.box, "runs/job/train.log", steps(1, 5), 0);
        watch.begin();
        CHECK_EQUAL(watch.after(), Told());
        CHECK_EQUAL(watch.after(900), Told{"job stalled"});
        CHECK_EQUAL(watch.after(), Told());
        appendAt(watch.box, "runs/job/train.log", steps(6, 9), watch.now);
        CHECK_EQUAL(watch.after(), Told{"job resumed"});
        CHECK_EQUAL(watch.after(1500), Told());
        CHECK_EQUAL(watch.after(1500), Told{"job stalled"});
    }

    void aStallSaysWhatTheLogStopsAt() {
        // Rules that go by silence are applied with the real clock, by which this log is old.
        Watch watch;
        writeAt(watch.box, "runs/job/train.log", isoTime(at(0)) + " NCCL version 2.21.5+cuda12.4\n", 0);
        watch.begin();
        CHECK_EQUAL(watch.after(4000), Told{"job stalled"});
        CHECK_EQUAL(watch.news.events[0].run.cause, "stalled");
        CHECK_HAS(watch.news.events[0].verdict, watch.news.events[0].run.summary);
    }

    void aLongEvaluationRaisesNoAlarm() {
        Watch watch(10);
        watch.now = 3800;
        writeAt(watch.box, "runs/job/train.log", timedSteps(1, 100, 1) + timedSteps(101, 200, 1, "", 3600), watch.now);
        watch.begin();
        while (watch.now < 3800 + 3600)
            CHECK_EQUAL(watch.after(), Told());
        appendAt(watch.box, "runs/job/train.log", timedSteps(201, 210, 1, "", 7200), watch.now);
        CHECK_EQUAL(watch.after(), Told());
    }

    void aFileServersSlowClockIsNoStall() {
        Watch watch;
        writeAt(watch.box, "runs/job/train.log", steps(1, 1), 0);
        watch.begin();
        for (int step = 2; step < 12; ++step) {
            appendAt(watch.box, "runs/job/train.log", steps(step, step), watch.now - 3000);
            CHECK_EQUAL(watch.after(), Told());
        }
    }

    void aRestartIsAResumptionThatCanFailAgain() {
        Watch watch;
        writeAt(watch.box, "runs/job/train.log", steps(1, 50) + traceback(oomError()), -9000);
        watch.begin();
        writeAt(watch.box, "runs/job/train.log", steps(1, 3), watch.now);
        CHECK_EQUAL(watch.after(), Told{"job resumed"});
        appendAt(watch.box, "runs/job/train.log", traceback("KeyError: 'x'"), watch.now);
        CHECK_EQUAL(watch.after(), Told{"job failed"});
        writeAt(watch.box, "runs/job/train.log", "again\n" + traceback("ValueError: y"), watch.now);
        CHECK_EQUAL(watch.after(), Told{"job failed"});
    }

    void divergenceAndLeaksAreToldWhileItRuns() {
        Watch watch;
        watch.begin();
        writeAt(watch.box, "runs/leak/train.log", leakingSteps(100, 1000), 100);
        writeAt(watch.box, "runs/nan/train.log", steps(1, 30) + steps(31, 40, [](int) { return "loss=nan"; }), 100);
        CHECK_EQUAL(watch.after(), Told{"leak memory", "nan diverged"});
        CHECK_EQUAL(watch.after(), Told());
    }

    void aLogWithNoTimesGetsItsPaceFromBeingWatched() {
        Watch watch;
        const std::string limit = fmt::format("SLURM_JOB_END_TIME={}\nmax_steps: 1000\n", at(3600) / 1'000'000);
        writeAt(watch.box, "runs/job/train.log", limit + steps(1, 10), 0);
        watch.begin();
        appendAt(watch.box, "runs/job/train.log", steps(11, 20), pace);
        CHECK_EQUAL(watch.after(), Told());
        appendAt(watch.box, "runs/job/train.log", steps(21, 30), 2 * pace);
        CHECK_EQUAL(watch.after(), Told{"job time-limit"});
        QCOMPARE(watch.news.events[0].activity.secondsPerStep.value(), pace / 10);
    }

    void aFolderOutOfReachIsTroubleAndNoStall() {
        Watch watch;
        writeAt(watch.box, "runs/job/train.log", steps(1, 5), 0);
        watch.begin();
        watch.box.shell("mv runs away");
        CHECK_EQUAL(watch.after(9000), Told());
        CHECK_HAS(watch.news.troubles.at(0).message, "No such file");
        watch.box.shell("mv away runs");
        appendAt(watch.box, "runs/job/train.log", steps(6, 9), watch.now + 100);
        CHECK_EQUAL(watch.after(), Told());
        CHECK_EQUAL(watch.news.troubles.at(0).message, "");
    }

    void aRealProcessThatIsStoppedHasStalled() {
        const Sandbox box;
        const std::string odd = "$(touch ran); `touch ran`";
        box.write("hook", "#!/bin/sh\necho $# >> arguments; cat >> handed\n");
        box.shell("chmod +x hook; mkdir -p runs/'" + odd + "'");
        QProcess job;
        job.setStandardOutputFile(QString::fromStdString(box.path("runs/" + odd + "/train.log")));
        // It stops itself, so that it is silent only then.
        job.start("/bin/sh", {"-c", "echo step 1 loss 2.5; echo step 2 loss 2.4; kill -STOP $$; "
                                    "echo step 3 loss 2.3; echo Training complete"});
        QVERIFY(job.waitForStarted());
        const auto watch = box.start({"watch", "runs", "--json", "--stall-after", "1", "--exec", "./hook"});
        const nlohmann::json stalled = nextEvent(*watch);
        CHECK_EQUAL(stalled["event"], "stalled");
        CHECK_EQUAL(stalled["run"]["name"], odd);
        // A slow shell may not have stopped yet.
        const auto process = static_cast<int>(job.processId());
        do
            ::kill(process, SIGCONT);
        while (!job.waitForFinished(100) && job.state() == QProcess::Running);
        nlohmann::json last = nextEvent(*watch);
        while (last.is_object() && last["event"] != "completed")
            last = nextEvent(*watch);
        CHECK_EQUAL(last["status"], "completed");
        watch->kill();
        watch->waitForFinished();
        CHECK_EQUAL(nlohmann::json::parse(firstLine(readWholeFile(box.path("handed")))), stalled);
        CHECK_EQUAL(std::string(firstLine(readWholeFile(box.path("arguments")))), "0");
        QVERIFY(!std::filesystem::exists(box.path("ran")));
    }

    void whatCannotBeWatchedIsRefused() {
        const Sandbox box;
        CHECK_EQUAL(box.run({"watch", "absent"}).status, 1);
        CHECK_HAS(box.run({"watch", ".", "--exec", "echo hello"}).err, "no such program");
        CHECK_EQUAL(box.run({"watch", ".", "--stall-after", "-1"}).status, 2);
    }

    void followingALongDeadJobEndsAtOnce() {
        const Sandbox box;
        writeAt(box, "dead/train.log", steps(1, 5), 0);
        CHECK_EQUAL(box.run({"diagnose", "dead", "--follow", "--json"}).json()["activity"]["state"], "stopped");
    }
};

QTEST_GUILESS_MAIN(WatcherTest)
#include "tst_watcher.moc"
