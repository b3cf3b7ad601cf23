#include "core/library/ranks.h"
#include "core/platform/files.h"
#include "core/platform/permissions.h"
#include "core/series/trace_index.h"
#include "core/store/schema.h"
#include "tests/support/check.h"

#include <cmath>

namespace {

std::string libraryOfFormat(int format) {
    return readWholeFile(sourcePath("tests/data/format-" + std::to_string(format) + ".runsleuth"));
}

void addWaysOfOpening() {
    QTest::addColumn<bool>("imported");
    QTest::newRow("as the library") << false;
    QTest::newRow("as an export") << true;
}

/// An export is imported twice, which must add nothing.
Library& opened(Sandbox& box, int format) {
    QFETCH(const bool, imported);
    const std::string file =
        box.write(imported ? "old.runsleuth" : "home/.local/share/runsleuth/library.db", libraryOfFormat(format));
    for (int times = 0; imported && times < 2; ++times)
        box.library().import(file, Task(), {});
    return box.library();
}

RunPtr launchOf(Library& library, const std::string& name, int launch = 0) {
    return library.load(library.find(name).id, launch);
}

} // namespace

/// The libraries that releases wrote. Their runs' folders are gone.
class ReleasedFormatsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void formatOneOpensWhole_data() { addWaysOfOpening(); }
    void formatOneOpensWhole() {
        Sandbox box;
        const RunPtr run = launchOf(opened(box, 1), "renamed");
        CHECK_EQUAL(run->entry.note, "a note");
        CHECK_EQUAL(run->launches.size(), 1U);
        CHECK_EQUAL(run->cause(), "gpu-oom");
        CHECK_EQUAL(run->entered.batchSize, 48);
        CHECK_EQUAL(valuesOf(*run, "loss").size(), 162U);
        CHECK_EQUAL(nameOf(run->diagnoses[0].fixes[0].proof), "worked-here");
        CHECK_HAS(run->pages->lines(run->files.back().text, 1, 1).at(0).text, "synthetic");
    }

    void formatTwoKeepsWhatItsUserMade_data() { addWaysOfOpening(); }
    void formatTwoKeepsWhatItsUserMade() {
        Sandbox box;
        Library& library = opened(box, 2);
        CHECK_EQUAL(library.runs().size(), 4U);
        const RunPtr rerun = launchOf(library, "renamed");
        CHECK_EQUAL(join(rerun->entry.tags, " "), "baseline");
        CHECK_EQUAL(rerun->entered.batchSize, 32);
        CHECK_EQUAL(rerun->launches.size(), 2U);
        CHECK_EQUAL(rerun->launches[0].note, "too big");
        CHECK_EQUAL(rerun->launches[1].note, "fits now");
        std::map<std::string, bool> tried;
        for (const FixOutcome& outcome : rerun->launches[0].tried)
            tried[outcome.fixId] = outcome.worked;
        QVERIFY(tried.at("halve-the-batch-on-each-device"));
        QVERIFY(!tried.at("recompute-activations-instead-of-storing-them"));

        const RunPtr failed = launchOf(library, "renamed", 1);
        CHECK_EQUAL(failed->entered.capacityBytes, 24.0 * (1U << 30U));
        CHECK_EQUAL(nameOf(failed->diagnoses.at(0).fixes.at(0).proof), "worked-here");
        CHECK_EQUAL(failed->opinion.value().evidence.at(0).line, 13);
        CHECK_EQUAL(failed->opinion.value().fixes.at(0).how, "Set `batch_size=32`.");
    }

    void formatTwoKeepsALaunchWhoseFilesWereReplaced_data() { addWaysOfOpening(); }
    void formatTwoKeepsALaunchWhoseFilesWereReplaced() {
        Sandbox box;
        const RunPtr run = launchOf(opened(box, 2), "renamed", 1);
        CHECK_EQUAL(run->cause(), "gpu-oom");
        CHECK_EQUAL(run->batch.size, 64);
        CHECK_EQUAL(valuesOf(*run, "loss").size(), 9U);
        CHECK_EQUAL(run->pages->lines(run->file("train.log")->text, 9, 1).at(0).text, "step 9 loss=2.1");
        CHECK_EQUAL(run->code.excerpts.at(0).lines.at(2), "    loss.backward()");
        const TraceIndex trace(run->file("snapshot.pickle")->snapshots.at(0), *run->pages, Task());
        CHECK_EQUAL(trace.holdersAt(2).at(1).bytes, 4 * 1024 * 1024);
        CHECK_EQUAL(trace.holdersAt(4).size(), 1U);
    }

    void formatTwoKeepsPointsSettingsAndRanks_data() { addWaysOfOpening(); }
    void formatTwoKeepsPointsSettingsAndRanks() {
        Sandbox box;
        Library& library = opened(box, 2);
        const RunPtr diverged = launchOf(library, "diverged");
        const std::vector<double> losses = valuesOf(*diverged, "train/loss");
        CHECK_EQUAL(losses.size(), 200U);
        CHECK_EQUAL(losses.front(), 23.503664016723633);
        QVERIFY(std::isnan(losses.back()));
        CHECK_EQUAL(diverged->config.at("lr").value.text, "0.6");
        CHECK_EQUAL(diverged->environment.version("torch"), "2.10.0");
        // The first is known only from flight-recorder dumps, and the second from py-spy's stacks.
        CHECK_HAS(ranksOf(*launchOf(library, "hung"), Task()).headline, "train.py:65");
        CHECK_EQUAL(comparable(*launchOf(library, "blocked"))["failure"]["suspect_ranks"], nlohmann::json::array({5}));
    }

    void anUpgradedLibraryCanBeQueried() {
        const Sandbox box;
        box.write("old.db", libraryOfFormat(1));
        const Output listed = box.run({"list", "--db", "old.db", "--where", "renamed loss>0 batch=48", "--json"});
        CHECK_EQUAL(listed.json().at("runs").size(), 1U);
    }

    void anUpgradeLeavesAPrivateBackupAndReplacesNone() {
        const Sandbox box;
        box.write("old.db", libraryOfFormat(1));
        box.write("old.db.format-1.backup", "an earlier backup");
        box.shell("chmod 644 old.db");
        CHECK_EQUAL(box.run({"list", "--db", "old.db"}, {}, "umask 022").status, 0);
        CHECK_EQUAL(readWholeFile(box.path("old.db.format-1.backup")), "an earlier backup");
        const std::string backup = box.path("old.db.format-1.backup.2");
        QVERIFY(isPrivate(backup) && isPrivate(box.path("old.db")));
        CHECK_EQUAL(SQLite::Database(backup).execAndGet("PRAGMA user_version").getInt(), 1);
        CHECK_EQUAL(SQLite::Database(backup).execAndGet("SELECT note FROM annotations").getString(), "a note");
    }

    void aNewerFormatIsRefusedAndLeftAlone() {
        const Sandbox box;
        box.write("run/train.log", steps(1, 3));
        box.run({"import", "run", "--db", "new.db"});
        std::vector<const char*> steps(schemaSteps().begin(), schemaSteps().end());
        steps.push_back("ALTER TABLE runs ADD COLUMN later TEXT");
        {
            Connection connection(box.path("new.db"));
            prepareLibrary(connection, steps);
        }
        const std::string newer = readWholeFile(box.path("new.db"));
        const Output refused = box.run({"diagnose", "run", "--db", "new.db"});
        CHECK_EQUAL(refused.status, 1);
        CHECK_HAS(refused.err, "newer");
        QVERIFY(readWholeFile(box.path("new.db")) == newer);
    }
};

QTEST_GUILESS_MAIN(ReleasedFormatsTest)
#include "tst_released_formats.moc"
