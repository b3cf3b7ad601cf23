#include "core/base/strings.h"
#include "core/report/report.h"
#include "tests/support/check.h"
#include "tests/support/rank_samples.h"

#include <fmt/core.h>

namespace {

using Ranks = std::vector<int>;
using Issued = std::vector<SampleCollective>;

constexpr const char* lostPeer =
    "RuntimeError: [gloo/transport/tcp/pair.cc:547] Connection closed by peer [192.0.2.7]:4021";
constexpr const char* glooTimeout =
    "RuntimeError: [gloo/transport/tcp/unbound_buffer.cc:78] Timed out waiting 8000ms for recv operation to complete";

std::string raisedBy(int rank, const std::string& error) {
    return traceback(error, fmt::format("[rank{}]: ", rank));
}

std::string signalled(int rank) {
    return fmt::format("W0301 10:30:01.000000 7 api.py:900] Sending process {} closing signal SIGTERM\n", 1000 + rank);
}

std::string forced(int rank) {
    return signalled(rank) +
           fmt::format(
               "W0301 10:30:31.000000 7 api.py:919] Unable to shutdown process {} via 15, forcefully exiting via 9\n",
               1000 + rank);
}

/// The rank that failed first, and then those that were waited for.
Ranks blamedIn(const RunPtr& run) {
    Ranks ranks = run->failure.value().suspectRanks;
    if (const std::optional<int> first = run->failure.value().rank)
        ranks.insert(ranks.begin(), *first);
    return ranks;
}

/// Four ranks in pairs (group 1), after two whole steps of a collective in the pair and one of all.
Texts dumpsOfPairs(const std::array<Issued, 4>& then) {
    Texts files;
    for (int rank = 0; rank < 4; ++rank) {
        Issued issued{{.group = 1}, {.group = 0}, {.group = 1}, {.group = 0}};
        issued.insert(issued.end(), then.at(rank).begin(), then.at(rank).end());
        files.push_back(flightDump(rank, {{0, 1, 2, 3}, {rank & 2, (rank & 2) + 1}}, issued));
    }
    return files;
}

constexpr SampleCollective pairDone{.group = 1};
constexpr SampleCollective pairStuck{.group = 1, .completed = false};
constexpr SampleCollective allStuck{.group = 0, .completed = false};

} // namespace

/// Which rank and host are named, and above all which are not.
class BlameTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aVictimThatTorchrunCallsTheRootCauseIsNotNamed() {
        const std::string victims = steps(1, 9) + raisedBy(0, lostPeer);
        const RunPtr killed = diagnosed(victims + torchrunSummary("node1", {{2, 2, -9}, {0, 0, 1}}));
        CHECK_EQUAL(blamedIn(killed), Ranks{2});
        CHECK_EQUAL(killed->cause(), "host-oom");
        QVERIFY(!killed->failure.value().frame);

        const RunPtr otherNode =
            diagnosed(steps(1, 9) + raisedBy(4, lostPeer) + torchrunSummary("node2", {{5, 1, 1}, {4, 0, 1}}));
        CHECK_EQUAL(blamedIn(otherNode), Ranks());
        CHECK_EQUAL(otherNode->failure.value().host, "");
    }

    void whereAllCrashedNoneWasFirst() {
        CHECK_EQUAL(blamedIn(diagnosed(torchrunSummary("node1", {{1, 1, -11}, {0, 0, -11}}))), Ranks());
    }

    void aRankThatCountsWithinItsNodeBecomesTheJobs() {
        const RunPtr run = diagnosed(
            Texts{{"node1.log", steps(1, 9) + raisedBy(0, lostPeer) + torchrunSummary("node1", {{0, 0, 1}})},
                  {"node2.log", traceback("KeyError: 'a'", "[default1]:") + torchrunSummary("node2", {{5, 1, 1}})}});
        CHECK_EQUAL(blamedIn(run), Ranks{5});
        CHECK_EQUAL(run->failure.value().host, "node2");
        CHECK_EQUAL(run->tracebacks.front().ranks, Ranks{5});
    }

    void srunsLabelIsNoRankWhereItCountsLaunchers() {
        const std::string node = traceback("KeyError: 'a'") + torchrunSummary("node2", {{6, 2, 1}});
        CHECK_EQUAL(blamedIn(diagnosed("1: " + replaceAll(trimRight(node), "\n", "\n1: ") + "\n")), Ranks{6});
    }

    void theLaunchersErrorIsTheRootOnlyWhereThereIsNoOther() {
        const std::string summary = torchrunSummary("node1", {{0, 0, -6}});
        const std::string abort =
            "terminate called after throwing an instance of 'c10::DistBackendError'\n"
            "  what():  [Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9, OpType=ALLREDUCE)\n";
        CHECK_EQUAL(diagnosed(abort + summary)->failure.value().exception.value().type, "c10::DistBackendError");
        CHECK_EQUAL(diagnosed(summary)->failure.value().exception.value().shortType(), "ChildFailedError");
    }

    void theHostOfAHangIsTheSuspects() {
        std::string log = timedSteps(16, 1, 5, [](int) { return 9.5; });
        for (int rank = 0; rank < 16; ++rank)
            log += rank == 11 ? "" : watchdogTimeout(rank);
        const RunPtr run = diagnosed(log + torchrunSummary("node000", {{0, 0, -6}}));
        CHECK_EQUAL(blamedIn(run), Ranks{11});
        CHECK_EQUAL(run->failure.value().host, "node001");
        CHECK_HAS(run->verdict, "rank 11 on node001");
        CHECK_LACKS(makeReport(run, {}).text, "node001");
    }

    void silenceNamesARankOnlyWhereAllOthersGaveUpInOneCollective() {
        const std::string end = torchrunSummary("node1", {{3, 3, -15}, {0, 0, -6}});
        CHECK_EQUAL(blamedIn(diagnosed(watchdogTimeout(0) + watchdogTimeout(1) + watchdogTimeout(2) + end)), Ranks{3});
        CHECK_EQUAL(blamedIn(diagnosed(watchdogTimeout(0) + watchdogTimeout(1) + end)), Ranks());
        CHECK_EQUAL(blamedIn(diagnosed(watchdogTimeout(0) + watchdogTimeout(1) + watchdogTimeout(2, 3) + end)),
                    Ranks());
        // Only rank 0's output was passed on.
        CHECK_EQUAL(blamedIn(diagnosed(watchdogTimeout(0) + torchrunSummary("node1", {{1, 1, -15}, {0, 0, -6}}))),
                    Ranks());
    }

    void theDefaultGroupsCountersSayNothingOfAnother() {
        const auto withTimeoutIn = [](int group) {
            std::string log = watchdogTimeout(0, group) + watchdogTimeout(1, group);
            for (const int rank : {2, 3})
                log += fmt::format(
                    "[rank{0}]:[E ProcessGroupNCCL.cpp:1] [PG ID 0 PG GUID 0(default_pg) Rank {0}] Received a dump "
                    "signal due to "
                    "a collective timeout from rank 0. Last enqueued NCCL work: {1}, last completed NCCL work: 53.\n",
                    rank, rank == 2 ? 53 : 54);
            return blamedIn(diagnosed(log));
        };
        CHECK_EQUAL(withTimeoutIn(0), Ranks{2});
        CHECK_EQUAL(withTimeoutIn(5), Ranks());
    }

    void aRankThatNeedsForceWasStoppedUnlessAllHaveHandlers() {
        const std::string hang = steps(1, 9) + raisedBy(0, glooTimeout) + signalled(1) + signalled(2) + forced(3);
        const RunPtr run =
            diagnosed(hang + torchrunSummary("node1", {{1, 1, -15}, {2, 2, -15}, {3, 3, -9}, {0, 0, 1}}));
        CHECK_EQUAL(blamedIn(run), Ranks{3});
        CHECK_EQUAL(run->cause(), "collective-timeout");
        CHECK_EQUAL(
            blamedIn(diagnosed(hang + torchrunSummary("node1", {{1, 1, 143}, {2, 2, 143}, {3, 3, -9}, {0, 0, 1}}))),
            Ranks());
    }

    void watchdogsShowDifferentCollectivesAndSizes() {
        const auto withOdd = [](const std::string& work) {
            return diagnosed(watchdogTimeout(0) + watchdogTimeout(1, 0, work) + watchdogTimeout(2));
        };
        const RunPtr size = withOdd("SeqNum=54, OpType=ALLREDUCE, NumelIn=9");
        CHECK_EQUAL(blamedIn(size), Ranks{1});
        CHECK_HAS(size->verdict,
                  "rank 1 issued ALLREDUCE of 9 values as collective 54, and ranks 0, 2 issued ALLREDUCE of 8");
        CHECK_EQUAL(blamedIn(withOdd("SeqNum=54, OpType=BROADCAST, NumelIn=8")), Ranks{1});

        const RunPtr tie =
            diagnosed(watchdogTimeout(0) + watchdogTimeout(1, 0, "SeqNum=54, OpType=BROADCAST, NumelIn=8"));
        CHECK_EQUAL(tie->diagnoses.front().rule, "collective-timeout/out-of-step");
        CHECK_EQUAL(blamedIn(tie), Ranks());
    }

    void allToAllMayDifferInSize() {
        const SampleCollective small{.name = "all_to_all", .completed = false};
        const SampleCollective large{.name = "all_to_all", .elements = 99, .completed = false};
        const RunPtr run = diagnosed(dumpsOfPairs({Issued{small}, {large}, {small}, {small}}));
        CHECK_EQUAL(run->diagnoses.front().rule, "collective-timeout/watchdog");
        CHECK_EQUAL(blamedIn(run), Ranks());
    }

    void siblingGroupsBreakATieInAPair() {
        const SampleCollective odd{.group = 1, .elements = 3, .completed = false};
        CHECK_EQUAL(
            blamedIn(diagnosed(dumpsOfPairs({Issued{pairDone, allStuck}, {pairDone, allStuck}, {odd}, {pairStuck}}))),
            Ranks{2});
    }

    void waitsAreFollowedThroughGroupsToTheLateRank() {
        const RunPtr run = diagnosed(dumpsOfPairs({Issued{pairDone, allStuck}, {pairDone, allStuck}, {pairStuck}, {}}));
        CHECK_EQUAL(blamedIn(run), Ranks{3});
        CHECK_EQUAL(describe(run->failure.value().frame.value()), "train.py:20 in step");
    }

    void ofADeadlockTheRankThatSkippedIsNamed() {
        // All wait for rank 2, but only because rank 3 left it alone in their pair.
        const RunPtr run =
            diagnosed(dumpsOfPairs({Issued{pairDone, allStuck}, {pairDone, allStuck}, {pairStuck}, {allStuck}}));
        CHECK_EQUAL(blamedIn(run), Ranks{3});
        CHECK_HAS(run->verdict, "without the all_reduce at train.py:21 in step");
        CHECK_EQUAL(
            blamedIn(diagnosed(dumpsOfPairs(
                {Issued{pairDone, allStuck}, {pairDone, pairStuck}, {pairDone, allStuck}, {pairDone, allStuck}}))),
            Ranks{1});
    }

    void aSecondGpuThatStoppedIsNamedThoughItQueuedMore() {
        const SampleCollective allDone{.group = 0};
        const Issued healthy{allDone, allDone, allStuck};
        CHECK_EQUAL(
            blamedIn(diagnosed(dumpsOfPairs({healthy, healthy, {allStuck, allStuck}, {allStuck, allStuck, allStuck}}))),
            Ranks{2, 3});
    }

    void aGroupThatIsStuckAsAWholeHasNoSuspect() {
        CHECK_EQUAL(blamedIn(diagnosed(
                        dumpsOfPairs({Issued{pairDone, allStuck}, {pairDone, allStuck}, {pairStuck}, {pairStuck}}))),
                    Ranks());
    }

    void dumpsThatWereNotCollectedBlameNobody() {
        Texts files = dumpsOfPairs({Issued{allStuck}, {allStuck}, {allStuck}, {allStuck}});
        files.pop_back();
        CHECK_EQUAL(blamedIn(diagnosed(files)), Ranks{3});
        files.pop_back();
        CHECK_EQUAL(blamedIn(diagnosed(files)), Ranks());
    }

    void theRankThatNoticesAMismatchIsNotBlamedForIt() {
        const auto noticed = [](int rank, const std::string& own) {
            return raisedBy(
                rank,
                fmt::format(
                    "RuntimeError: Detected mismatch between collectives on ranks. Rank {} is running collective: "
                    "CollectiveFingerPrint(SequenceNumber=7, OpType={}), but Rank 9 is running collective: another",
                    rank, own));
        };
        CHECK_EQUAL(blamedIn(diagnosed(noticed(0, "BARRIER") + torchrunSummary("node1", {{0, 0, 1}}))), Ranks());
        const RunPtr run = diagnosed(noticed(0, "BARRIER") + noticed(1, "BARRIER") + noticed(2, "ALLREDUCE"));
        CHECK_EQUAL(blamedIn(run), Ranks{2});
        CHECK_HAS(run->verdict, "rank 2 issued ALLREDUCE");
    }

    void aStackThatWasOnlyDumpedIsNoFailure() {
        const RunPtr run = diagnosed(steps(1, 9) + "Timeout (0:10:00)!\nThread 0x00007f01 (most recent call first):\n"
                                                   "  File \"/srv/proj/train.py\", line 9 in <module>\n");
        CHECK_EQUAL(nameOf(run->status), "incomplete");
        CHECK_EQUAL(run->tracebacks.size(), 0U);
    }
};

QTEST_GUILESS_MAIN(BlameTest)
#include "tst_blame.moc"
