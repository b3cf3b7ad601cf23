#include "core/base/strings.h"
#include "core/transcript/transcript.h"
#include "tests/support/check.h"

#include <fmt/core.h>

#include <random>

namespace {

using Lines = std::vector<std::string>;

/// The last word of each line with what was folded into it, and the notes whole.
Lines outlineOf(const RunPtr& run, const LogQuery& query = {.foldsRepeats = true, .marksGaps = true}) {
    const Transcript transcript(run, query, Task());
    const std::vector<LogRow> rows = transcript.rows(0, transcript.size());
    Lines outline;
    for (std::size_t i = 0; const LogLine& line : readRows(transcript, rows, Task())) {
        const LogRow& row = rows[i++];
        outline.push_back(row.kind == LogRow::Kind::Line
                              ? std::string(afterLast(line.text, ' ')) + transcript.noteOn(row)
                              : "[" + line.text + "]");
    }
    return outline;
}
Lines outlineOf(const Texts& files) {
    return outlineOf(diagnosed(files));
}

std::string at(const std::string& clock, const std::string& text) {
    return "2024-06-13 " + clock + " INFO " + text + "\n";
}

} // namespace

class TranscriptTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void linesWithoutATimeStayWithTheirNeighbours() {
        CHECK_EQUAL(outlineOf(Texts{{"job.out", at("10:00:00", "a") + "a2\n" + at("10:00:04", "c") + "c2"},
                                    {"job.err", "b0\r\n" + at("10:00:02", "b") + "b2\n" + at("10:00:06", "d")}}),
                    Lines{"a", "a2", "b0", "b", "b2", "c", "c2", "d"});
    }

    void aTracebackStaysWhole() {
        const std::string error = at("10:00:01", "Traceback (most recent call last):") +
                                  at("10:00:03", "  File \"/srv/net.py\", line 7, in f") + at("10:00:05", "    g()") +
                                  at("10:00:07", "ValueError: no");
        CHECK_EQUAL(outlineOf(Texts{{"job.err", error}, {"job.out", at("10:00:00", "a") + at("10:00:04", "b")}}),
                    Lines{"a", "last):", "f", "g()", "no", "b"});
    }

    void timesWithoutAYearOrADateTakeThemFromTheOthers() {
        CHECK_EQUAL(
            outlineOf(Texts{{"a.log", "2024-12-31 23:59:50 a\n2025-01-01 00:00:10 d\n"},
                            {"b.log", "W1231 23:59:55.000000 7 run.py:1] b\nW0101 00:00:15.000000 7 run.py:1] e\n"},
                            {"c.log", "[23:59:58] c\n[00:00:20] f\n"}}),
            Lines{"a", "b", "c", "d", "e", "f"});
    }

    void dayFirstDatesAreMergedAsSuch() {
        CHECK_EQUAL(outlineOf(Texts{{"a.log", "01/06/2024 23:59:50 a\n02/06/2024 00:00:10 c\n"},
                                    {"b.log", "2024-06-01 23:59:55 b\n2024-06-02 00:00:15 d\n"}}),
                    Lines{"a", "b", "c", "d"});
    }

    void aDateThatWasOnlyPrintedHoldsNothingBack() {
        CHECK_EQUAL(
            outlineOf(Texts{{"job.out", at("10:00:00", "a") + "2031-01-01 00:00:00 expiry\n" + at("10:00:02", "b")},
                            {"job.err", at("10:00:03", "c")}}),
            Lines{"a", "expiry", "b", "c"});
    }

    void filesThatCannotBeComparedStandApart() {
        const Lines outline = outlineOf(Texts{{"job.out", at("10:00:00", "a") + at("10:00:20", "b")},
                                              {"host.log", "2024-06-13T08:11:00Z x\n2024-06-13T12:11:00Z y\n"},
                                              {"job.err", "plain\n"}});
        CHECK_EQUAL(outline, Lines{"[job.err: no times, so not merged with other files]", "plain",
                                   "[host.log: not known to be on the same clock as the other files]", "x",
                                   "[4.0 h since the last line with a time]", "y",
                                   "[job.out: not known to be on the same clock as the other files]", "a", "b"});
    }

    void anotherZoneIsAllowedForAndSaid() {
        const Lines outline = outlineOf(Texts{{"job.out", at("12:00:00", "a") + at("12:00:20", "c")},
                                              {"pod.log", "2024-06-13T10:00:10Z b\n2024-06-13T10:00:30Z d\n"}});
        CHECK_HAS(outline.front(), "job.out taken to be in another time zone (+2 h)");
        CHECK_EQUAL(Lines(outline.begin() + 1, outline.end()), Lines{"a", "b", "c", "d"});
    }

    void hourlyLogsAreNotTakenForAnotherZone() {
        const RunPtr run = diagnosed(Texts{{"job.out", at("10:00:00", "a") + at("10:59:50", "b")},
                                           {"job.err", at("11:00:00", "c") + at("11:59:50", "d")}});
        CHECK_EQUAL(outlineOf(run, {}), Lines{"a", "b", "c", "d"});
    }

    void repeatsFoldAcrossRanksAndInGroups() {
        std::string log;
        for (const int rank : {0, 1, 2, 4})
            log += fmt::format("[rank{0}]: slow path\n[rank{0}]: see the manual\n", rank);
        log += "[rank5]: slow path\nsaved\nretry\nretry\nretry\nloss one\nsaved\nloss two\nsaved\n";
        const RunPtr run = diagnosed(log);
        CHECK_EQUAL(outlineOf(run), Lines{"path×4, ranks 0-2, 4", "manual×4, ranks 0-2, 4", "path", "saved", "retry×3",
                                          "one", "saved", "two", "saved"});
        const LogPlace secondRetry{.file = run->files.front().path, .line = 12};
        QVERIFY(!Transcript(run, {.foldsRepeats = true}, Task()).rowOf(secondRetry));
        QVERIFY(Transcript(run, {.foldsRepeats = true, .pinned = secondRetry}, Task()).rowOf(secondRetry));
        CHECK_EQUAL(Transcript(run, {.search = Pattern("retry|rank1"), .foldsRepeats = true}, Task()).matchingLines(),
                    5);
    }

    void aGapIsJudgedAgainstTheLogsOwnPace() {
        std::string log;
        for (const int minute : {0, 2, 4, 6, 8, 10, 12, 42})
            log += at(fmt::format("10:{:02}:00", minute), std::to_string(minute));
        const Lines outline = outlineOf(diagnosed(log));
        CHECK_EQUAL(Lines(outline.end() - 6, outline.end()),
                    Lines{"6", "8", "10", "12", "[30 min since the last line with a time]", "42"});
    }

    void filtersByRankFileSeverityAndPattern() {
        const RunPtr run =
            diagnosed(Texts{{"rank0.log", at("10:00:00", "a1") + at("10:00:02", "b2")},
                            {"rank1.log", at("10:00:01", "c3") + "2024-06-13 10:00:03 ERROR \x1b[31md\x1b[0m4\n"}});
        CHECK_EQUAL(outlineOf(run, {.rank = 1}), Lines{"c3", "d4"});
        CHECK_EQUAL(outlineOf(run, {.file = "rank0.log"}), Lines{"a1", "b2"});
        CHECK_EQUAL(outlineOf(run, {.atLeast = Severity::Error}), Lines{"d4"});
        CHECK_EQUAL(outlineOf(run, {.search = Pattern("[a-d][24]$"), .onlyMatches = true}), Lines{"b2", "d4"});
    }

    void aRankIsThatOfTheWholeJob() {
        const RunPtr run = diagnosed(
            Texts{{"node0.log", "[default1]:" + at("10:00:00", "a")},
                  {"node1.log", "[default1]:" + at("10:00:01", "b") + "[default1]:[rank5]: ValueError: c\n"}});
        CHECK_EQUAL(outlineOf(run, {.rank = 1}), Lines{"a"});
        CHECK_EQUAL(outlineOf(run, {.rank = 5}), Lines{"b", "c"});
    }

    void everyLineOfLargeFilesIsThereOnceAndInOrder() {
        Texts files{{"rank0.log", ""}, {"rank1.log", ""}, {"rank2.log", ""}};
        std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed): the same every time.
        std::vector<LogPlace> expected;
        std::array<std::int64_t, 3> lines{};
        for (int i = 0; i < 20'000; ++i) {
            const std::size_t file = random() % 500 == 0 ? 2 : random() % 2;
            // One line is longer than a block.
            files[file].second +=
                at(fmt::format("10:00:{:02}.{:03}", i / 1000, i % 1000), std::string(i == 7000 ? 2'500'000 : 80, 'x'));
            expected.push_back({.file = files[file].first, .line = ++lines.at(file)});
        }
        const RunPtr run = diagnosed(files);
        const Transcript transcript(run, {.search = Pattern(R"(\.(063|064|999) )")}, Task());
        std::vector<LogPlace> merged;
        for (const LogRow& row : transcript.rows(0, transcript.size()))
            merged.push_back({.file = run->files[row.file].path, .line = row.number});
        QVERIFY(merged == expected);
        for (std::int64_t row = 0; row < transcript.size(); row += 997)
            CHECK_EQUAL(transcript.rowOf(expected[row]), row);
        CHECK_EQUAL(transcript.matches().from(65), 999);
        CHECK_EQUAL(transcript.matches().before(64), 63);
        CHECK_EQUAL(transcript.matches().before(999), 64);
        QVERIFY(!transcript.matches().before(63) && !transcript.matches().from(20'000));
    }

    void theCommandPrintsFileLineAndText() {
        Sandbox box;
        box.write("run/rank0.log", at("10:00:00", "same") + at("10:00:02", "b") + at("10:20:00", "d"));
        box.write("run/rank1.log", at("10:00:01", "same") + at("10:00:03", "c\x07"));
        const auto line = [](const std::string& place, const std::string& clock, const std::string& text) {
            return place + ":" + at(clock, text);
        };
        CHECK_EQUAL(split(trim(box.run({"log", "run"}).out), '\n').size(), 5U);
        CHECK_EQUAL(box.run({"log", "run", "--rank", "1"}).out,
                    line("rank1.log:1", "10:00:01", "same") + line("rank1.log:2", "10:00:03", "c"));
        CHECK_EQUAL(box.run({"log", "run", "--grep", " [B]$", "-i", "--context", "1"}).out,
                    line("rank1.log:1", "10:00:01", "same") + line("rank0.log:2", "10:00:02", "b") +
                        line("rank1.log:2", "10:00:03", "c"));
        const std::string folded = box.run({"log", "run", "--fold"}).out;
        CHECK_HAS(folded, "same  [×2, ranks 0, 1]\n");
        CHECK_HAS(folded, "-- 20 min since");
        CHECK_EQUAL(box.run({"log", "run", "--grep", "("}).status, 2);
        CHECK_HAS(box.run({"log", "run", "--file", "x.log"}).err, "it has rank0.log, rank1.log");
        box.write("run/rank2.log", "plain\n");
        CHECK_HAS(box.run({"log", "run"}).err, "not all on one known clock");
    }
};

QTEST_GUILESS_MAIN(TranscriptTest)
#include "tst_transcript.moc"
