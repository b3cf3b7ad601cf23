#include "core/base/strings.h"
#include "core/library/ranks.h"
#include "core/report/ranks.h"
#include "tests/support/check.h"
#include "tests/support/rank_samples.h"

#include <fmt/core.h>

namespace {

using Ranks = std::vector<int>;

double evenPace(int /*rank*/) {
    return 9.5;
}

std::string spied(int pid, const std::string& frames) {
    return fmt::format(
        "Process {0}: python train.py\nPython v3.12.1 (/usr/bin/python3.12)\n\n"
        "Thread 77 (idle): \"Thread-1\"\n    wait (threading.py:359)\n    _bootstrap (threading.py:1032)\n"
        "Thread {0} (idle): \"MainThread\"\n{1}    <module> (train.py:40)\n\n",
        pid, frames);
}

std::string faultDump(const std::string& file, const std::string& function) {
    return fmt::format("Timeout (0:10:00)!\nThread 0x00007f02 (most recent call first):\n"
                       "  File \"/usr/lib/python3.12/threading.py\", line 1032 in _bootstrap\n\n"
                       "Thread 0x00007f01 (most recent call first):\n  File \"{}\", line 7 in {}\n"
                       "  File \"/srv/proj/train.py\", line 40 in <module>\n",
                       file, function);
}

constexpr const char* inBarrier = "    barrier (torch/distributed/distributed_c10d.py:4100)\n";
constexpr const char* c10d = "/x/site-packages/torch/distributed/distributed_c10d.py";

} // namespace

/// What is told of each rank.
class RanksTest : public QObject {
    Q_OBJECT

    RankReport reportOn(const Texts& files) {
        const std::string folder = fmt::format("run{}", ++m_runs);
        for (const auto& [name, text] : files)
            m_box.write(folder + "/" + name, text);
        m_run = m_box.open(folder);
        return ranksOf(*m_run, Task());
    }

private Q_SLOTS:
    void aThousandRanksFoldWithTheOddOnesOnTop() {
        std::string log = timedSteps(1024, 1, 4, [](int rank) { return rank == 300 ? 19.0 : 9.5; });
        for (int rank = 0; rank < 1024; ++rank)
            log += rank == 777 ? "" : watchdogTimeout(rank);
        const RankReport report = reportOn({{"train.log", log}});
        CHECK_EQUAL(report.folds.size(), 3U);
        CHECK_EQUAL(report.folds[0].ranks, Ranks{777});
        CHECK_EQUAL(report.folds[0].hosts, std::vector<std::string>{"node097"});
        CHECK_EQUAL(report.folds[1].ranks, Ranks{300});
        CHECK_EQUAL(report.tracks[300].timesSlower, 2.0);
        CHECK_EQUAL(report.folds[2].hosts.size(), 128U);
        CHECK_EQUAL(report.waits.size(), 1U);
        CHECK_EQUAL(report.waits[0].wait.waitsFor, Ranks{777});
        // The watchdog prints no year, and says how long it waited.
        CHECK_EQUAL(isoTime(report.tracks[0].waitingSince), "2025-03-01T10:19:59Z");
    }

    void aGapIsAPauseFarLongerThanTheUsual() {
        const RankReport report =
            reportOn({{"train.log", timedSteps(2, 1, 9, evenPace) + timedSteps(2, 10, 12, evenPace, 300)}});
        CHECK_EQUAL(report.tracks[1].gaps.size(), 1U);
        CHECK_EQUAL(report.tracks[1].gaps[0].from.step, 9);
        CHECK_EQUAL(report.tracks[1].stepSeconds, 9.5);
        CHECK_EQUAL(report.folds.size(), 1U);
    }

    void theCommandGivesEachRanksStateAndLastLine() {
        m_box.write("job/train.log",
                    timedSteps(3, 1, 4, evenPace) + traceback("KeyError: 'a'", "node000: [rank1]: ") +
                        traceback("RuntimeError: [gloo/pair.cc:547] Connection closed by peer", "node000: [rank2]: "));
        const nlohmann::json ranks = m_box.run({"ranks", m_box.path("job"), "--json"}).json()["ranks"];
        CHECK_EQUAL(ranks.size(), 3U);
        CHECK_EQUAL(ranks[0]["state"], "unknown");
        CHECK_EQUAL(ranks[1]["state"], "failed-first");
        CHECK_EQUAL(ranks[2]["state"], "failed");
        CHECK_EQUAL(ranks[1]["host"], "node000");
        CHECK_EQUAL(ranks[1]["last_step"], 4);
        CHECK_EQUAL(ranks[1]["last_time"], "2025-03-01T10:00:40Z");
        CHECK_EQUAL(ranks[1]["last_line"], "node000: [rank1]: KeyError: 'a'");
        CHECK_HAS(m_box.run({"ranks", m_box.path("job")}).out, "Rank 1 on node000 failed first.");
    }

    void oneProcessHasNoRanksWhateverItsAdaptersIs() {
        const RankReport report = reportOn({{"train.log", steps(1, 9, [](int) { return "rank=16 loss=1.5"; })}});
        CHECK_EQUAL(report.tracks.size(), 0U);
    }

    void aListOfLayersIsNoListOfRanks() {
        const std::string layers = "     0: Embedding\n     1: Block\n     2: Block\n     0: Embedding\n    32: Head\n";
        CHECK_EQUAL(reportOn({{"train.log", layers + timedSteps(2, 1, 4, evenPace)}}).tracks.size(), 2U);
    }

    void aFigurePrintedOnceIsNotARanksLastStep() {
        const RankReport report = reportOn({{"train.log", "[rank0]: step=1 lr=0.1 grad_norm=2.5\n" + steps(1, 9)}});
        CHECK_EQUAL(report.tracks.at(0).lastStep, std::nullopt);
        CHECK_EQUAL(report.unlabelled.value().lastStep, 9);
    }

    void anEarlierLaunchHasItsOwnRanks() {
        reportOn({{"nohup.out", "nohup: ignoring input\n" + timedSteps(4, 1, 5, evenPace) +
                                    traceback("KeyError: 'a'", "[rank3]: ") + "nohup: ignoring input\n" +
                                    timedSteps(2, 1, 9, evenPace, 600) + "Training completed.\n"}});
        const RankReport last = ranksOf(*m_run, Task());
        CHECK_EQUAL(last.tracks.size(), 2U);
        CHECK_EQUAL(nameOf(last.tracks[1].state), "finished");
        const RankReport first = ranksOf(*m_box.library().load(m_run->entry.id, 1), Task());
        CHECK_EQUAL(nameOf(first.tracks.at(3).state), "failed-first");
        CHECK_EQUAL(first.tracks[0].lastStep, 5);
    }

    void pySpyDumpsAreGroupedByTheMainThread() {
        const std::string loading =
            "    read (pathlib.py:9)\n        Arguments:\n            self: <Path at 0x7f>\n    load (data.py:7)\n";
        const RankReport report =
            reportOn({{"train.log", steps(1, 9)},
                      {"spy_rank0.txt", spied(10, inBarrier)},
                      {"spy_rank1.txt",
                       spied(11, loading) + spied(21, "    _worker_loop (torch/utils/data/_utils/worker.py:3)\n")},
                      {"spy_rank2.txt", spied(12, std::string("    0x7f3f (libc.so.6)\n") + inBarrier)}});
        CHECK_EQUAL(report.stacks.size(), 2U);
        CHECK_EQUAL(report.stacks[0].ranks, Ranks{1});
        CHECK_EQUAL(describe(report.stacks[0].frames.at(1)), "data.py:7 in load");
        CHECK_EQUAL(report.stacks[1].ranks, Ranks{0, 2});
        CHECK_EQUAL(nameOf(report.tracks[1].state), "waited-for");
        CHECK_EQUAL(nameOf(m_run->status), "incomplete");
    }

    void aProcessIdIsARankWhereTheLogSaysSo() {
        const std::string dumps = spied(1000, inBarrier) + spied(1001, inBarrier) + spied(55, inBarrier);
        const RankReport report =
            reportOn({{"train.log", torchrunSummary("node1", {{1, 1, -15}, {0, 0, -15}})}, {"stacks.txt", dumps}});
        CHECK_EQUAL(report.stacks.at(0).ranks, Ranks{0, 1});
        CHECK_EQUAL(report.stacks.at(0).pids, std::vector<std::int64_t>{55});
    }

    void aProgramsOwnWordsOfAProcessAreNoStack() {
        const RankReport report =
            reportOn({{"train.log", "Process 0: ready\n" + steps(1, 9, [](int) { return "loss=1.5 (1.4)"; })}});
        CHECK_EQUAL(report.stacks.size(), 0U);
        CHECK_EQUAL(valuesOf(*m_run, "loss").size(), 9U);
    }

    void aNumberInADumpsNameThatIsNoMemberIsNoRank() {
        Texts::value_type dump = flightDump(0, {{0, 1}}, {{.completed = false}});
        dump.first = "trace_48213.json";
        CHECK_EQUAL(reportOn({dump, {"train.log", "[rank999999]: ready\n"}}).tracks.size(), 2U);
    }

    void pySpysJsonIsReadToo() {
        const RankReport report =
            reportOn({{"train.log", steps(1, 9)}, {"rank3.json", R"([{"pid": 7, "owns_gil": false, "frames": [
            {"name": "load", "filename": "/srv/data.py", "line": 7}, {"name": "<module>", "filename": "/srv/train.py", "line": 1}]}])"}});
        CHECK_EQUAL(report.stacks.at(0).ranks, Ranks{3});
        CHECK_EQUAL(describe(report.stacks[0].frames.back()), "data.py:7 in load");
    }

    void onlyTheLastFaulthandlerDumpOfARankCounts() {
        const auto ofRank = [](int rank, const std::string& dump) {
            const std::string prefix = fmt::format("[rank{}]:", rank);
            return prefix + replaceAll(trimRight(dump), "\n", "\n" + prefix) + "\n";
        };
        const std::string earlier =
            ofRank(0, faultDump("/srv/proj/data.py", "load")) + ofRank(3, faultDump(c10d, "barrier"));
        const RankReport report =
            reportOn({{"train.log", earlier + steps(1, 9) + ofRank(0, faultDump(c10d, "barrier")) +
                                        ofRank(1, faultDump("/srv/proj/net.py", "forward")) +
                                        ofRank(2, faultDump(c10d, "barrier"))}});
        CHECK_EQUAL(report.stacks.size(), 2U);
        CHECK_EQUAL(report.stacks[1].ranks, Ranks{0, 2});
        // Rank 1 may only be waiting on its GPU for rank 3, of which nothing is known.
        QVERIFY(!m_run->failure);
    }

    void theWatchdogsStackIsThatOfTheStuckCollective() {
        const RankReport report = reportOn(
            {{"train.log",
              watchdogTimeout(1) +
                  "[rank1]:[E301 10:30:00.0 ProcessGroupNCCL.cpp:801] Stack trace of the failed collective: \n"
                  "#0 all_reduce from " +
                  c10d + ":2696\n#1 step from /srv/proj/train.py:15\n#2 <module> from /srv/proj/train.py:40\n\n"}});
        CHECK_EQUAL(report.stuckCollective.value().ranks, Ranks{1});
        CHECK_EQUAL(report.stuckCollective.value().frames.size(), 3U);
        CHECK_EQUAL(describe(m_run->failure.value().frame.value()), "train.py:15 in step");
    }

    void dumpsGiveWaitsAndATableOfCollectives() {
        const std::vector<int> all{0, 1, 2, 3};
        const std::vector<SampleCollective> ahead{{.group = 1}, {.completed = false}};
        const RankReport report = reportOn({flightDump(0, {all, {0, 1}}, ahead), flightDump(1, {all, {0, 1}}, ahead),
                                            flightDump(2, {all, {2, 3}}, {{.group = 1, .completed = false}}),
                                            flightDump(3, {all, {2, 3}}, {})});
        CHECK_EQUAL(rowsOf(report.waits),
                    Rows{{"Ranks", "Wait for", "In", "Group", "Issued at"},
                         {"0, 1", "2, 3", "all_reduce #1", "the default group", "train.py:20 in step"},
                         {"2", "3", "all_reduce #1", "mesh_1", "train.py:21 in step"}});
        CHECK_EQUAL(rowsOf(report.collectives), Rows{{"Ranks", "the default group", "mesh_1"},
                                                     {"3", "behind: done up to #0", "behind: done up to #0"},
                                                     {"2", "behind: done up to #0", "in all_reduce #1"},
                                                     {"0, 1", "in all_reduce #1", "done up to #1"}});
    }

private:
    Sandbox m_box;
    RunPtr m_run;
    int m_runs = 0;
};

QTEST_GUILESS_MAIN(RanksTest) // NOLINT(bugprone-exception-escape): without a sandbox there is no test.
#include "tst_ranks.moc"
