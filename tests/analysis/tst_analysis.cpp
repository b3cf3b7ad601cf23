#include "core/series/compare.h"
#include "core/series/curve.h"

#include "core/series/sweep.h"
#include "core/series/triage.h"
#include "tests/support/check.h"

#include <fmt/core.h>

namespace {

RunPtr withMemory(const std::string& name, const std::function<double(int)>& gibibytes) {
    return diagnosed("Training on cuda:0 with 24576 MiB\n" + steps(1, 400, [&](int step) {
                         return fmt::format("loss=1.{} {}={:.3f}GiB", 900 - step, name, gibibytes(step));
                     }));
}

Sweep sweepOfLogs(const std::vector<std::string>& logs) {
    std::vector<Trial> trials;
    for (const std::string& log : logs)
        std::ranges::move(trialsOf(*diagnosed(log)), std::back_inserter(trials));
    return sweepOf(trials);
}

CurvePtr curveOf(const RunPtr& run, std::size_t series = 0) {
    return std::make_shared<Curve>(run, series, std::make_shared<Clock>(*run), Axis::Step, 1, Task());
}

} // namespace

class AnalysisTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLeakHasItsRateAndItsEnd() {
        const RunPtr run = withMemory("gpu_mem", [](int step) { return 4 + (0.02 * step) + (0.1 * noise(step)); });
        CHECK_EQUAL(run->memory.pattern, "leak");
        QVERIFY(std::abs((run->memory.leak.value().bytesPerStep / (1U << 30U)) - 0.02) < 0.001);
        QVERIFY(std::abs(run->memory.leak.value().fullAtStep.value() - 1000) < 20);
    }

    void warmUpAndARunningMaximumAreNoLeak() {
        CHECK_EQUAL(withMemory("gpu_mem", [](int step) { return 18 - (12 * std::exp(-step / 40.0)); })->memory.pattern,
                    "steady");
        double highest = 0;
        CHECK_EQUAL(
            withMemory("max_mem",
                       [&](int step) { return highest = std::max(highest, 12 - std::log(0.5001 + noise(step))); })
                ->memory.leak.has_value(),
            false);
        CHECK_EQUAL(withMemory("gpu_mem", [](int step) { return step == 300 ? 20 : 10; })->memory.pattern, "spike");
    }

    void thePeakLeavesOutOtherProcessesAndSystemMemory() {
        CHECK_EQUAL(diagnosed("step=1 loss=1 cpu_mem=90GiB\n" + oomError(1, 3, 0.5))->memory.peakBytes,
                    4.0 * (1U << 30U));
    }

    void aSweepPredictsASizeThatNobodyTried() {
        const SweepGroup group = sweepOfLogs({sweepLog(16), sweepLog(32), sweepLog(64), sweepLog(128)}).groups.front();
        CHECK_EQUAL(group.largestPassed, 64);
        CHECK_EQUAL(group.smallestOom, 128);
        QVERIFY(std::abs(group.prediction.value().largest - 105) <= 1);
        CHECK_EQUAL(group.recommendation.value().size * group.recommendation.value().accumulation, 128);
        CHECK_EQUAL(group.trials.front().samplesPerSecond, 160.0);
        QVERIFY(!sweepOfLogs({sweepLog(16), sweepLog(128)}).groups.front().prediction);
    }

    void aSweepSetsAsideWhatIsNotComparable() {
        const Sweep sweep = sweepOfLogs({"seq_len: 512\n" + sweepLog(16), "seq_len: 512\n" + sweepLog(64),
                                         "seq_len: 512\nbatch_size: 32\n" + oomError(1, 3),
                                         "seq_len: 4096\nbatch_size: 8\n" + oomError()});
        CHECK_EQUAL(sweep.groups.size(), 2U);
        QVERIFY(!sweep.groups[0].smallestOom);
        CHECK_HAS(sweep.groups[0].summary, "another process");
    }

    void batchSizeIsNotAlwaysTheLever() {
        const auto diesAfter = [](int size, int count) {
            return fmt::format("batch_size: {}\n", size) + steps(1, count) + oomError();
        };
        const SweepGroup late = sweepOfLogs({diesAfter(10, 900), diesAfter(128, 200)}).groups.front();
        CHECK_EQUAL(late.batchSizeMatters, false);
        CHECK_HAS(late.summary, "not the lever");
        const SweepGroup early = sweepOfLogs({diesAfter(10, 0), diesAfter(128, 0)}).groups.front();
        QVERIFY(!early.batchSizeMatters);
        CHECK_HAS(early.summary, "None of the batch sizes tried is small enough");
    }

    void aOneStepSpikeSurvivesEveryZoom() {
        const CurvePtr curve = curveOf(diagnosed(steps(1, 123'456) + "step=123457 loss=9\n" + steps(123'458, 300'000)));
        for (const double reach : {300'000.0, 40'000.0, 3'000.0, 20.0}) {
            const std::vector<Sample> drawn = curve->strokes(123'457 - reach, 123'457 + reach, 500).at(0).samples;
            QVERIFY(drawn.size() <= 1010);
            CHECK_EQUAL(std::ranges::max(drawn, {}, &Sample::y).x, 123'457.0);
        }
        QVERIFY(curve->isRough(1000, 1010, 500));
        curve->readAround(1000, 1010, 500, Task());
        QVERIFY(!curve->isRough(1000, 1010, 500) && !curve->wantsReading(1000, 1010, 500));
        CHECK_EQUAL(curve->strokes(1000, 1010, 500).at(0).samples.size(), 13U);
        curve->readAround(200'000, 210'000, 500, Task());
        QVERIFY(!curve->isRough(190'000, 200'000, 500) && !curve->isRough(210'000, 220'000, 500));
        CHECK_EQUAL(curve->nearest(280'001.2).value().x, 280'001.0);
        CHECK_EQUAL(curve->pointAt(curve->nearest(123'457.2).value().ordinal).at.line, 123'457);
    }

    void whatAResumeAbandonedIsSetApart() {
        const std::vector<Stroke> strokes = curveOf(diagnosed(steps(1, 50) + steps(31, 80)))->strokes(0, 100, 500);
        const auto abandoned = std::ranges::find_if(strokes, &Stroke::abandoned);
        CHECK_EQUAL(std::pair(abandoned->samples.front().x, abandoned->samples.back().x), std::pair(30.0, 50.0));
    }

    void anOutlyingRankIsPickedOut() {
        std::string log;
        for (int line = 0; line < 400; ++line)
            log += fmt::format("[rank{}]: step={} loss={:.3f}\n", line % 8, line / 8,
                               (line % 8 == 5 ? 3 : 2) + (0.1 * noise(line)));
        const RunPtr run = diagnosed(log);
        std::vector<CurvePtr> curves;
        curves.reserve(run->series.size());
        for (std::size_t series = 0; series < run->series.size(); ++series)
            curves.push_back(curveOf(run, series));
        CHECK_EQUAL(outliersOf(curves), std::vector<std::size_t>{5});
    }

    void timedSamplesLineUpWithSteps() {
        const RunPtr run =
            diagnosed(Texts{{"gpu.csv", "timestamp, memory.used [MiB]\n2025/01/02 03:00:50.000, 900 MiB\n"},
                            {"train.log", "2025-01-02 03:00:00 step=0 loss=2\n2025-01-02 03:01:40 step=200 loss=1\n"}});
        CHECK_EQUAL(curveOf(run, run->memory.tracks.at(0).series)->firstX, 100.0);
    }

    void aComparisonLeadsWithTheCulprit() {
        Sandbox box;
        const auto open = [&](const std::string& name) {
            return box.library().open(sourcePath("tests/data/runs/" + name + "/input"), Task()).run;
        };
        CHECK_EQUAL(compare(open("hf-trainer-4-healthy-before-upgrade"), open("hf-trainer-5-same-script-after-upgrade"))
                        .differences.at(0)
                        .key,
                    "transformers");
        const Comparison blowUp = compare(open("tensorboard-healthy-baseline"), open("tensorboard-nan-exit-zero"));
        CHECK_EQUAL(blowUp.differences.at(0).key, "lr");
        QVERIFY(blowUp.series.at(0).divergesAt > 1 && blowUp.series.at(0).divergesAt <= 21);
    }

    void aComparisonBlamesNothingThatOnlyOneRunRecords() {
        const Comparison comparison =
            compare(diagnosed(steps(1, 9)), diagnosed("batch_size: 64\n" + traceback(oomError())));
        CHECK_HAS(comparison.summary, "No recorded setting");
    }

    void aComparisonIgnoresSpellingAndNoise() {
        const Comparison comparison =
            compare(diagnosed("lr: 1e-3\nrun_name: a\nwarmup: 5\nseed: 1\n" + steps(1, 200)),
                    diagnosed("lr: 0.001\nrun_name: b\nseed: 2\n" + steps(1, 200, [](int step) {
                                  return fmt::format("loss={:.4f}", 0.5 + (40.0 / (step + 20)) + (0.02 * noise(-step)));
                              })));
        CHECK_EQUAL(comparison.differences.size(), 3U);
        CHECK_EQUAL(comparison.differences[0].key, "seed");
        CHECK_EQUAL(shownValue(comparison.differences[1], comparison.differences[1].b), "not recorded");
        CHECK_EQUAL(comparison.differences[2].key, "run_name");
        QVERIFY(!comparison.series.at(0).divergesAt);
    }

    void triageFindsTheHostThatKeepsFailing() {
        const RunEntry lost = diagnosed("srun: error: Node failure on gpu17\n")->entry;
        const Triage triage =
            triageOf({lost, diagnosed(oomError())->entry, lost, diagnosed("Training complete\n")->entry});
        CHECK_EQUAL(triage.groups.size(), 2U);
        CHECK_EQUAL(triage.groups[0].count, 2);
        CHECK_EQUAL(triage.hotspots.at(0).host, "gpu17");
    }
};

QTEST_GUILESS_MAIN(AnalysisTest)
#include "tst_analysis.moc"
