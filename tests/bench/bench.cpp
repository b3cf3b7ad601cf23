// Makes large synthetic runs, and times the program and its peers on them in turns. See docs/performance.md.
#include "core/platform/files.h"
#include "core/platform/folders.h"
#include "measure.h"
#include "tests/support/samples.h"
#include "tests/support/sandbox.h"

#include <QApplication>
#include <fmt/core.h>

#include <fstream>
#include <iostream>
#include <random>

using namespace runsleuth;
using namespace runsleuth::test;

namespace {

/// About 200 MB.
constexpr std::int64_t stepsOfTheLog = 200'000;

struct Lap {
    double seconds = 0;
    double megabytes = 0;
};

/// What a trainer prints that samples from its model: after a step's metrics, a prompt and a completion from each rank.
/// No two of those are alike.
std::string stepWithSamples(std::int64_t step) {
    static const std::vector<std::string> words = [] {
        constexpr std::string_view letters = "etaoinshrdlucmwyp";
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): every lap reads the same text.
        std::vector<std::string> all(20'000);
        for (std::string& word : all)
            for (std::size_t length = 2 + (random() % 8); length > 0; --length)
                word += letters[random() % letters.size()];
        return all;
    }();
    std::minstd_rand random(static_cast<std::uint32_t>(step));
    std::string text = rankedSteps(step, step);
    const std::string time = text.substr(0, text.find(" ["));
    for (int line = 0; line < 16; ++line) {
        text += fmt::format("{} [rank{}] INFO {} {:08x}:", time, line / 2, line % 2 == 0 ? "prompt" : "completion",
                            random());
        for (std::size_t count = 6 + (random() % 25); count > 0; --count)
            text += ' ' + words[random() % words.size()];
        text += '\n';
    }
    return text;
}

class Bench {
public:
    void run() {
        events();
        log();
        text();
        sweep();
        benchWatch();
        m_box.write("small/train.log", steps(1, 200) + traceback(oomError()));
        std::cout << fmt::format("small log, from process start: {:.0f} ms\n",
                                 1000 * median({fresh("small")}, 9).front().seconds);
        const Contender grown = [this] {
            m_box.shell("rm -f library*");
            return timed(fmt::format("'{}' diagnose --json small --db library", GROWN_PROGRAM));
        };
        const std::vector<Lap> laps = median({fresh("small"), grown}, 9);
        expect("/diagnoses/0/cause", "gpu-oom");
        show("small log with 10,000 more rules", laps[1], "without them", laps[0]);
    }
    void window() const {
        writeLog("log", 10 * stepsOfTheLog);
        writeEvents("series", 10'000'000, 1);
        writeSweep(1000);
        benchWindow(m_box.path("log"), m_box.path("series"), m_box.path("sweep1000"), m_box.path());
    }

private:
    using Contender = std::function<Lap()>;

    /// GNU time measures the memory, since a child of this large process would inherit its high-water mark.
    [[nodiscard]] Lap timed(const std::string& command) const {
        const double seconds =
            secondsOf([&] { m_box.shell("HOME=$PWD/home /usr/bin/time -f %M -o memory " + command + " > output"); });
        return {.seconds = seconds, .megabytes = std::stod(readWholeFile(m_box.path("memory"))) / 1024};
    }
    [[nodiscard]] Contender reopened(const std::string& run) const {
        return [this, run] {
            return timed(fmt::format("'{}' {} {} --db library", PROGRAM,
                                     run.starts_with("sweep") ? "import" : "diagnose --json", run));
        };
    }
    [[nodiscard]] Contender fresh(const std::string& run) const {
        return [this, run] {
            m_box.shell("rm -f library*");
            return reopened(run)();
        };
    }
    static std::vector<Lap> median(const std::vector<Contender>& contenders, std::size_t laps) {
        std::vector<std::vector<Lap>> all(contenders.size());
        for (std::size_t i = 0; i < laps * contenders.size(); ++i)
            all[i % all.size()].push_back(contenders[i % all.size()]());
        std::vector<Lap> medians;
        for (std::vector<Lap>& each : all) {
            std::ranges::sort(each, {}, &Lap::seconds);
            medians.push_back({.seconds = each[laps / 2].seconds,
                               .megabytes = std::ranges::max(each, {}, &Lap::megabytes).megabytes});
        }
        return medians;
    }
    static void show(const std::string& what, Lap ours, const std::string& other, Lap theirs) {
        std::cout << fmt::format("{}: {:.3f} s, {:.0f} MB; {:.2f} times {} ({:.2f} s, {:.0f} MB)\n", what, ours.seconds,
                                 ours.megabytes, ours.seconds / theirs.seconds, other, theirs.seconds, theirs.megabytes)
                  << std::flush;
    }
    void expect(const std::string& pointer, const nlohmann::json& value) const {
        if (nlohmann::json::parse(readWholeFile(m_box.path("output"))).at(nlohmann::json::json_pointer(pointer)) !=
            value)
            throw Error("wrong answer at " + pointer);
    }

    void writeEvents(const std::string& run, std::int64_t points, int tags, std::int64_t from = 0) const {
        std::filesystem::create_directories(m_box.path(run));
        std::ofstream out(m_box.path(run + "/events.out.tfevents.1717200000.node"), std::ios::binary | std::ios::app);
        for (std::int64_t i = from; i < from + points; ++i)
            out << scalarEvent(i / tags, i % tags == 0 ? "train/loss" : fmt::format("layer{}/norm", i % tags),
                               static_cast<float>(2 + noise(i)));
    }
    void writeLog(const std::string& run, std::int64_t count) const {
        std::ofstream out(m_box.write(run + "/train.log", ""), std::ios::binary);
        for (std::int64_t step = 0; step < count; step += 1000)
            out << rankedSteps(step + 1, step + 1000);
        out << traceback(oomError(), "[rank5]: ");
    }
    void writeSweep(int runs) const {
        for (int i = 0; i < runs; ++i)
            m_box.write(fmt::format("sweep{}/run-{}/train.log", runs, i), sweepLog(8 * (1 + (i % 20))));
    }

    [[nodiscard]] Lap tensorboard(const std::string& server) const {
        QProcess process;
        process.setReadChannel(QProcess::StandardError);
        const double seconds = secondsOf([&] {
            process.start(QString::fromStdString(server),
                          {"--logdir", QString::fromStdString(m_box.path("events")), "--host", "127.0.0.1", "--port",
                           "0", "--reload", "once", "--die-after-stdin", "-v", "--samples-per-plugin", "scalars=all"});
            for (QByteArray said; !said.contains("Finished load cycle"); said += process.readAll())
                if (!process.waitForReadyRead(120'000))
                    throw Error("TensorBoard's loader did not finish");
        });
        std::ifstream status(fmt::format("/proc/{}/status", process.processId()));
        std::string word;
        while (status >> word && word != "VmHWM:") {
        }
        status >> word;
        process.closeWriteChannel();
        process.waitForFinished();
        return {.seconds = seconds, .megabytes = std::stod(word) / 1024};
    }

    void events() const {
        writeEvents("events", 2'000'000, 20);
        writeEvents("events10", 20'000'000, 20);
        const std::string server = environmentVariable("TENSORBOARD_LOADER");
        std::vector<Contender> contenders{fresh("events10"), fresh("events"), reopened("events")};
        if (!server.empty())
            contenders.emplace_back([&] { return tensorboard(server); });
        const std::vector<Lap> laps = median(contenders, 5);
        expect("/series/0/count", 100'000);
        if (!server.empty())
            show("2M events", laps[1], "TensorBoard", laps[3]);
        show("20M events", laps[0], "2M", laps[1]);
        show("events reopened", laps[2], "the first import", laps[1]);
        writeEvents("events", 20'000, 20, 2'000'000);
        show("events grown by 1%", reopened("events")(), "the first import", laps[1]);
        m_box.shell("rm -r events events10");
    }

    [[nodiscard]] Contender lnav(const std::string& run) const {
        m_box.write(
            "home/formats/train/format.json",
            R"({"$schema": "https://lnav.org/schemas/format-v1.schema.json", "train_log": {"file-pattern": ".*\\.log",
            "regex": {"line": {"pattern": "^(?<timestamp>\\S+ [\\d:,]+) \\[rank(?<rank>\\d+)\\] (?<level>[A-Z]+) (?<body>.*)$"}},
            "value": {"rank": {"kind": "integer", "identifier": true}}, "sample": [{"line": "2024-06-01 00:00:00,313 [rank1] INFO step=1"}]}})");
        return
            [this, run] { return timed("lnav -I home -n -c ':filter-in CUDA out of memory' " + run + "/train.log"); };
    }
    [[nodiscard]] double megabytes(const std::string& file) const {
        return static_cast<double>(std::filesystem::file_size(m_box.path(file))) / 1e6;
    }

    void log() const {
        constexpr std::int64_t count = stepsOfTheLog;
        writeLog("log", count);
        writeLog("log10", 10 * count);
        const std::vector<Lap> laps = median({lnav("log"), fresh("log"), reopened("log")}, 5);
        expect("/failure/rank", 5);
        show(fmt::format("{:.0f} MB log", megabytes("log/train.log")), laps[1], "lnav", laps[0]);
        std::cout << fmt::format("its library: {:.0f}% of the log\n",
                                 100 * megabytes("library") / megabytes("log/train.log"));
        show("log reopened", laps[2], "the first import", laps[1]);
        m_box.append("log/train.log", rankedSteps(count + 1, count + (count / 100)));
        show("log grown by 1%", reopened("log")(), "the first import", laps[1]);
        show("ten times the log", median({fresh("log10")}, 3).front(), "the log", laps[1]);
        expect("/series/0/count", 10 * count);
    }

    void text() const {
        constexpr std::int64_t count = 54'000;
        {
            std::ofstream out(m_box.write("text/train.log", ""), std::ios::binary);
            for (std::int64_t step = 1; step <= count; ++step)
                out << stepWithSamples(step);
            out << traceback(oomError(), "[rank5]: ");
        }
        const std::vector<Lap> laps = median({lnav("text"), fresh("text")}, 5);
        expect("/failure/rank", 5);
        expect("/diagnoses/0/cause", "gpu-oom");
        show(fmt::format("{:.0f} MB log with few lines alike", megabytes("text/train.log")), laps[1], "lnav", laps[0]);
        std::cout << fmt::format("its library: {:.0f}% of the log\n",
                                 100 * megabytes("library") / megabytes("text/train.log"));
        m_box.shell("rm -r text");
    }

    void sweep() const {
        writeSweep(100);
        writeSweep(1000);
        const std::vector<Lap> laps = median({fresh("sweep100"), fresh("sweep1000")}, 3);
        show("1,000 runs", laps[1], "100 runs", laps[0]);
    }

    Sandbox m_box;
};

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    try {
        // One part can be asked for by its name.
        const std::string part = argc > 1 ? argv[1] : "";
        if (part.empty())
            Bench().run();
        if (part.empty() || part == "window")
            Bench().window();
        if (part.empty() || part == "compare")
            benchComparison();
        if (part.empty() || part == "log")
            benchMergedLog();
        if (part.empty() || part == "snapshots")
            benchSnapshots();
        if (part.empty() || part == "table")
            benchTable();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
