#include "core/platform/file_systems.h"
#include "core/platform/files.h"
#include "core/platform/permissions.h"
#include "core/store/codecs.h"
#include "core/store/pulse_codec.h"
#include "core/store/schema.h"
#include "tests/support/check.h"

#include <bit>

namespace fs = std::filesystem;

namespace {

std::string answerOf(const Sandbox& box, const std::string& sql) {
    return SQLite::Database(box.options().file).execAndGet(sql).getString();
}

/// Root may write anywhere, so then the program runs without that power.
Output runUnprivileged(const Sandbox& box, const std::string& arguments) {
    return box.run(
        {}, {},
        "[ \"$(id -u)\" != 0 ] || set -- setpriv --bounding-set -dac_override,-fowner \"$@\"; set -- \"$@\" " +
            arguments);
}

} // namespace

class TransferTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runsTravelWithTheirLaunchesAndNotes() {
        Sandbox from;
        from.write("run/train.log", steps(1, 9) + traceback(oomError()));
        from.run({"annotate", "run", "--note", "try bf16", "--tag", "base", "--worked", "1", "--name", "named"});
        from.write("run/train.log", "again\n" + steps(1, 20));
        from.write("other/train.log", steps(1, 2));
        from.open("other");
        CHECK_HAS(from.run({"export", "run", "-o", "out.runsleuth"}).err, "not redacted");
        Sandbox to;
        to.library().import(from.path("out.runsleuth"), Task(), {});
        const RunPtr merged = to.library().import(from.path("out.runsleuth"), Task(), {}).run;
        CHECK_EQUAL(to.library().runs().size(), 1U);
        CHECK_EQUAL(merged->launches.at(0).note, "try bf16");
        CHECK_EQUAL(merged->entry.name, "named");
        CHECK_EQUAL(comparable(*merged), comparable(*from.open("run")));
        CHECK_EQUAL(comparable(*to.library().load(merged->entry.id, 1)), comparable(*from.open("run@1")));
    }

    void onlyImportChangesALibraryThroughAFile() {
        Sandbox from;
        from.write("run/train.log", steps(1, 9) + traceback(oomError()));
        from.run({"export", "run", "-o", "out.runsleuth"});
        const std::string file = from.path("out.runsleuth");
        const std::string bytes = readWholeFile(file);
        Sandbox to;
        for (const char* command : {"diagnose", "report", "triage"})
            CHECK_HAS(to.run({command, file}).out, "gpu-oom");
        CHECK_HAS(to.run({"annotate", file, "--note", "lost"}).err, "import it first");
        CHECK_EQUAL(to.library().runs().size(), 0U);
        QVERIFY(readWholeFile(file) == bytes);
    }

    void anOlderExportTakesNothingAway() {
        Sandbox box;
        box.write("run/train.log", steps(1, 200));
        box.run({"annotate", "run", "--note", "monday"});
        box.run({"export", "run", "-o", "monday.runsleuth"});
        box.append("run/train.log", traceback(oomError()));
        box.run({"annotate", "run", "--note", "tuesday"});
        box.write("run/train.log", steps(1, 9) + "Training complete\n");
        box.open("run");
        box.shell("rm -r run");
        CHECK_EQUAL(box.run({"import", "monday.runsleuth"}).status, 0);
        const RunPtr run = box.library().load(1);
        CHECK_EQUAL(run->launches.size(), 2U);
        CHECK_EQUAL(nameOf(run->status), "completed");
        CHECK_EQUAL(run->launches[0].cause, "gpu-oom");
        CHECK_EQUAL(run->launches[0].note, "tuesday\n\nmonday");
    }

    void librariesThatReadOneFolderApartAgree() {
        const Sandbox box;
        box.write("run/train.log", steps(1, 20));
        box.run({"annotate", "run", "--note", "early", "--db", "early.db"});
        box.append("run/train.log", traceback(oomError()));
        box.run({"import", "run", "--db", "late.db"});
        box.shell("rm -r run");
        for (const auto& [first, second] : {std::pair("early.db", "late.db"), std::pair("late.db", "early.db")}) {
            const std::string merged = std::string("from-") + first;
            box.run({"import", first, second, "--db", merged});
            const nlohmann::json run = box.run({"diagnose", "run", "--json", "--db", merged}).json();
            CHECK_EQUAL(run["attempts"].size(), 1U);
            CHECK_EQUAL(run["status"], "failed");
            CHECK_EQUAL(run["note"], "early");
        }
    }

    void anExportNeitherReplacesNorCarriesOtherRuns() {
        const Sandbox box;
        box.write("a/train.log", steps(1, 9));
        box.write("b/train.log", steps(1, 5));
        box.write("thesis.txt", "months of work");
        box.run({"export", "a", "-o", "out.runsleuth"});
        box.run({"annotate", "a", "--note", "only here", "--db", "out.runsleuth"});
        CHECK_HAS(box.run({"export", "b", "-o", "out.runsleuth"}).err, "holds other runs");
        CHECK_HAS(box.run({"export", "b", "-o", "thesis.txt"}).err, "no library");
        CHECK_HAS(box.run({"report", "b", "-o", "out.runsleuth"}).err, "is a library");
        CHECK_EQUAL(box.run({"export", "a", "b", "-o", "out.runsleuth"}).status, 0);
        const nlohmann::json runs = box.run({"list", "--json", "--db", "out.runsleuth"}).json()["runs"];
        CHECK_EQUAL(runs.size(), 2U);
        CHECK_EQUAL(runs[0]["note"], "only here");
    }

    void aReceivedLibraryIsNotTrusted() {
        for (const char* damage : {"UPDATE files SET facts = x'00010203'", "DELETE FROM blobs", "DELETE FROM runs",
                                   "DROP TABLE tags; CREATE VIEW tags (run, tag) AS SELECT 1, 'x'"}) {
            Sandbox from;
            from.write("run/train.log", steps(1, 9));
            from.run({"export", "run", "-o", "out.runsleuth"});
            SQLite::Database(from.path("out.runsleuth"), SQLite::OPEN_READWRITE).exec(damage);
            Sandbox to;
            CHECK_HAS(errorOf([&] { to.library().import(from.path("out.runsleuth"), Task(), {}); }), "out.runsleuth");
            CHECK_EQUAL(to.library().runs().size(), 0U);
        }
    }

    void madeUpFiguresInStoredFactsCanBeReckonedWith() {
        constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
        FileFacts facts{.tracebacks = {{.exceptions = {{}}, .firstLine = unknown, .lastLine = most, .rank = -7}},
                        .lastTime = most};
        const FileFacts read = decodeFacts(encodeFacts({facts})).at(0);
        QVERIFY(read.tracebacks[0].firstLine >= -1 && read.tracebacks[0].lastLine < most / 1000);
        CHECK_EQUAL(read.tracebacks[0].rank, 0);
        CHECK_EQUAL(read.lastTime, unknown);
        facts.series.push_back({.counts = std::bit_cast<Abscissa>(std::uint8_t{9})});
        CHECK_HAS(errorOf([&] { decodeFacts(encodeFacts({facts})); }), "inconsistent");
        CHECK_EQUAL(decodePulse(R"({"lastWrite": 5, "step": 1e300})").lastWrite, unknown);
    }

    void partsMergedEqualOneImport() {
        const Sandbox box;
        for (int i = 0; i < 40; ++i)
            box.write("sweep/run-" + std::to_string(i) + "/train.log", sweepLog(8 * (i + 1)));
        for (const std::string part : {"0", "1", "2", "3"}) {
            box.run({"import", "sweep", "--part", part + "/4", "--db", "part" + part});
            CHECK_EQUAL(box.run({"import", "part" + part, "--db", "merged"}).status, 0);
        }
        CHECK_EQUAL(box.run({"triage", "--json", "--db", "merged"}).json(),
                    box.run({"triage", "sweep", "--json"}).json());
        CHECK_EQUAL(box.run({"triage", "--json"}).json()["runs"], 40);
    }

    void whatWasConcludedCanBeQueried() {
        const Sandbox box;
        box.write("run/config.json", R"({"lr": 0.003})");
        box.write("run/train.log", rankedSteps(1, 5) + traceback(oomError(), "[rank3]: "));
        box.run({"annotate", "run", "--tag", "baseline"});
        CHECK_EQUAL(answerOf(box, "SELECT key FROM settings WHERE number > 1e-3 AND area = 'config'"), "lr");
        CHECK_EQUAL(answerOf(box, "SELECT count || ' ' || last_step FROM metrics WHERE name = 'loss' AND rank = 2"),
                    "5 5");
        CHECK_EQUAL(answerOf(box, "SELECT rank FROM rank_events WHERE kind = 'failed-first'"), "3");
        CHECK_EQUAL(answerOf(box, "SELECT status || ' ' || cause FROM launches"), "failed gpu-oom");
        CHECK_EQUAL(answerOf(box, "SELECT tag FROM tags"), "baseline");
    }

    void openingOneRunDiagnosesNoOther() {
        Sandbox box;
        box.write("bad/train.log", "lr: 1\n" + steps(1, 3) + traceback(oomError()));
        box.write("good/train.log", "lr: 2\n" + steps(1, 3) + "Training complete\n");
        box.run({"import", "bad", "good"});
        SQLite::Database(box.options().file, SQLite::OPEN_READWRITE)
            .exec("UPDATE recordings SET judged_with = 'older rules'");
        CHECK_EQUAL(box.library().similarSuccess(*box.open("bad")).value().name, "good");
        QVERIFY(!box.library().isJudged(box.library().find("good")));
    }

    void copiesOfLogsArePrivate() {
        const Sandbox box;
        box.write("run/train.log", steps(1, 3));
        box.write("made-before.runsleuth", "");
        for (const char* file : {"new.runsleuth", "made-before.runsleuth"}) {
            box.run({"export", "run", "-o", file, "--db", "deep/er/library.db"}, {}, "umask 000");
            QVERIFY(fs::file_size(box.path(file)) > 0 && isPrivate(box.path(file)));
        }
        for (const char* path : {"deep", "deep/er", "deep/er/library.db"})
            QVERIFY(fs::exists(box.path(path)) && isPrivate(box.path(path)));
    }

    void aReadOnlyLibraryAnswersAndGetsNoFileBesideIt_data() {
        QTest::addColumn<bool>("isOld");
        QTest::newRow("this format") << false;
        QTest::newRow("format 1") << true;
    }
    void aReadOnlyLibraryAnswersAndGetsNoFileBesideIt() {
        QFETCH(const bool, isOld);
        const Sandbox box;
        box.write("run/train.log", traceback(oomError()));
        box.write(isOld ? "team/library.db" : "old.runsleuth",
                  readWholeFile(sourcePath("tests/data/format-1.runsleuth")));
        if (!isOld)
            box.run({"import", "old.runsleuth", "--db", "team/library.db"});
        box.shell("chmod 444 team/library.db");
        // Their own rule makes the stored verdict out of date for this reader.
        box.write("home/.config/runsleuth/rules/own.json", R"({"rules": []})");
        CHECK_HAS(runUnprivileged(box, "list --db team/library.db").out, "renamed");
        CHECK_HAS(runUnprivileged(box, "diagnose renamed --db team/library.db").out, "a note");
        CHECK_HAS(runUnprivileged(box, "diagnose run --db team/library.db").out, "gpu-oom");
        CHECK_HAS(runUnprivileged(box, "annotate renamed --note lost --db team/library.db").err, "not written");
        CHECK_HAS(runUnprivileged(box, "import run --db team/library.db").err, "not written");
        CHECK_EQUAL(std::distance(fs::directory_iterator(box.path("team")), {}), 1);
    }

    void theWriteAheadLogIsOnlyForAPrivateLibraryOnALocalDisk() {
        QVERIFY(fileSystemOfType(0xEF53) == FileSystem::Local);       // ext4
        QVERIFY(fileSystemOfType(0x18031977) == FileSystem::Network); // Weka
        QVERIFY(fileSystemOfType(0x12345678) == FileSystem::Unknown);
        const Sandbox box;
        box.run({"list"});
        CHECK_EQUAL(answerOf(box, "PRAGMA journal_mode"),
                    fileSystemOf(box.path()) == FileSystem::Local ? "wal" : "delete");
        fs::permissions(box.options().file, fs::perms::group_read, fs::perm_options::add);
        box.run({"list"});
        CHECK_EQUAL(answerOf(box, "PRAGMA journal_mode"), "delete");
    }
};

QTEST_GUILESS_MAIN(TransferTest)
#include "tst_transfer.moc"
