#include "core/record/recorder.h"

#include "core/base/errors.h"
#include "core/base/time.h"
#include "core/platform/growing_file.h"
#include "core/platform/host.h"
#include "core/platform/process.h"
#include "core/record/asking.h"
#include "core/record/description.h"
#include "core/record/samples.h"
#include "core/record/switches.h"
#include "core/record/task.h"
#include "core/record/timed_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace runsleuth {

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Many jobs die in their first seconds, so those are sampled more closely.
constexpr int closeSamples = 10;
constexpr auto closeInterval = 1s;
constexpr auto usualInterval = 5s;
/// A launch script has reached its Python by this sample, or never will.
constexpr int samplesSearchedForPython = 120;
/// For the commit and the packages of a job that ends at once.
constexpr auto timeToDescribe = 3s;
/// In microseconds. The rest of a line follows sooner than this, unless it is a bar or a prompt.
constexpr std::int64_t longestOpenLine = 400'000;
/// Holds the tracebacks of many ranks, for when the disk does not.
constexpr std::size_t outputKept = std::size_t{1} << 20U;

std::vector<int> idsOf(const std::vector<ProcessUse>& processes) {
    std::vector<int> ids;
    std::ranges::transform(processes, std::back_inserter(ids), &ProcessUse::id);
    return ids;
}

/// Its threads are never joined, since they may hang on a GPU or a disk. They end with the onlooker's process.
class Recorder final : public Onlooker {
public:
    Recorder(RecordRequest request, Variables own)
        : m_request(std::move(request)), m_own(std::move(own)), m_task(taskOf(m_request.command, m_own)) {}

    Variables prepare() override {
        const std::int64_t now = currentTime();
        m_folder = m_request.folder.empty() ? defaultRecordFolder(m_task, now, thisProcess()) : m_request.folder;
        try {
            m_attempt = claimAttempt(fs::absolute(m_folder), m_task);
            m_logFile.emplace(m_attempt / m_task.logName());
        } catch (const std::exception& error) {
            m_trouble = error.what();
        }
        m_interpreter = interpreterOf(m_request.command, m_own);
        Variables switches =
            flightRecorderSwitches(m_own, m_attempt, m_interpreter ? torchVersionBeside(*m_interpreter) : "");
        std::error_code gone;
        m_description = {.command = m_request.command,
                         .folder = fs::current_path(gone),
                         .host = thisHost(),
                         .system = systemName(),
                         .started = now};
        return switches;
    }

    void begin(int process) override {
        m_job = process;
        if (m_attempt.empty())
            return;
        describe([&](Description& description) { description.variables = allowedAmong(m_own); });
        if (m_task.isFirst)
            inBackground([this] { describeSurroundings(); });
        else
            m_isDescribed = true;
        inBackground([this] { sampleHost(); });
        if (m_task.isFirstOnHost)
            inBackground([this] { sampleGpus(); });
    }

    void take(const JobOutput& output) override { m_log.take(output); }

    void pause() override {
        m_log.addOpenLines(currentTime() - longestOpenLine);
        writeLog();
    }

    std::string save(const JobEnd& end) override {
        const std::int64_t now = currentTime();
        m_log.addOpenLines(std::numeric_limits<std::int64_t>::max());
        writeLog();
        if (!m_attempt.empty()) {
            describe([&](Description& description) {
                description.end = end;
                description.ended = now;
                if (const auto kills = killsForMemory(); kills && m_killsBefore)
                    description.killsForMemory = *kills - *m_killsBefore;
            });
            std::unique_lock lock(m_mutex);
            m_described.wait_for(lock, timeToDescribe, [this] { return m_isDescribed; });
        }
        // From here on no thread begins a file that the end of this process would leave half written.
        m_mutex.lock();
        if (!m_trouble.empty())
            return fmt::format("runsleuth: the record in {} is incomplete: {}\n", m_folder.string(), m_trouble);
        const bool saysWhere = m_request.saysWhere && m_task.isFirst && end.exitStatus == 0;
        return saysWhere ? fmt::format("runsleuth: recorded in {}\n", m_folder.string()) : "";
    }

    std::string conclude(const JobEnd& end) override {
        if (end.exitStatus == 0 || end.isTheUsersDoing() || !isTheOneToTell())
            return {};
        try {
            return m_request.verdictOn(
                {.folder = m_trouble.empty() ? m_folder : fs::path(),
                 .lastOutput = m_written + m_log.text + fmt::format("\nexit code {}\n", end.exitStatus)});
        } catch (const std::exception& error) {
            return fmt::format("runsleuth: no verdict: {}\n", error.what());
        }
    }

private:
    static void inBackground(const std::function<void()>& work) {
        try {
            std::thread([work] {
                try {
                    work();
                } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the log matters more.
                }
            }).detach();
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the same.
        }
    }

    /// Of the tasks of a launch, the first that fails.
    [[nodiscard]] bool isTheOneToTell() const {
        std::error_code failure;
        return m_attempt.empty() ? m_task.isFirstOnHost : fs::create_directory(m_attempt / ".told", failure) || failure;
    }

    void writeLog() {
        if (m_logFile && !m_log.text.empty()) {
            const std::string before = m_log.text;
            const std::string trouble = m_logFile->append(m_log.text);
            m_written.append(before, 0, before.size() - m_log.text.size());
            if (!trouble.empty()) {
                const std::scoped_lock lock(m_mutex);
                m_trouble = trouble;
            }
        }
        if (m_written.size() > 2 * outputKept)
            m_written.erase(0, m_written.size() - outputKept);
        if (m_log.text.size() > 2 * outputKept)
            m_log.dropAllBut(outputKept);
    }

    void describe(const std::function<void(Description&)>& change) {
        const std::scoped_lock lock(m_mutex);
        change(m_description);
        try {
            write(m_description, m_attempt / m_task.fileName("record", "json"));
        } catch (const Error& error) {
            m_trouble = error.what();
        }
    }

    void describePython(const Interpreter& interpreter) {
        if (std::optional<Installation> installation = installationOf(interpreter))
            describe([&](Description& description) { description.python = std::move(installation); });
    }

    /// What is the same for all tasks of a launch.
    void describeSurroundings() {
        const std::string commit = presentCommit();
        describe([&](Description& description) { description.commit = commit; });
        if (m_interpreter)
            describePython(*m_interpreter);
        const std::optional<bool> changed = commit.empty() ? std::nullopt : hasUncommittedChanges();
        const std::optional<std::int64_t> limit = slurmTimeLimit(m_own);
        describe([&](Description& description) {
            description.hasUncommittedChanges = changed;
            description.timeLimit = limit;
            m_isDescribed = true;
        });
        m_described.notify_all();
        // A script may set up another environment than its caller's, and `conda run` has a Python of its own.
        for (int sample = 0; sample < samplesSearchedForPython; rest(sample++))
            if (auto running = interpreterAmong(idsOf(processTree(m_job))); running && running != m_interpreter)
                describePython(*(m_interpreter = std::move(running)));
    }

    static void rest(int sample) { std::this_thread::sleep_for(sample < closeSamples ? closeInterval : usualInterval); }

    void sampleInto(std::string_view stem, std::string_view header, const std::function<std::string()>& rows) {
        GrowingFile file(m_attempt / m_task.fileName(stem, "csv"));
        std::string unwritten(header);
        for (int sample = 0;; sample = std::min(sample + 1, closeSamples)) {
            if (const std::string taken = rows(); !taken.empty()) {
                unwritten += unwritten.size() < outputKept ? taken : "";
                file.append(unwritten);
            }
            rest(sample);
        }
    }

    void sampleHost() {
        HostSampler sampler;
        sampleInto("host", HostSampler::header, [&] { return sampler.rowOf(processTree(m_job), currentTime()); });
    }

    void sampleGpus() {
        if (!findProgram("nvidia-smi", valueOf(m_own, "PATH")))
            return;
        const bool isAloneOnHost = !m_task.label.starts_with("rank");
        sampleInto("gpu", gpuHeader, [&] {
            return gpuRows(m_own, isAloneOnHost ? idsOf(processTree(m_job)) : std::vector<int>(), currentTime());
        });
    }

    RecordRequest m_request;
    Variables m_own;
    LaunchTask m_task;
    fs::path m_folder;
    fs::path m_attempt; ///< Empty where it could not be made.
    std::optional<Interpreter> m_interpreter;
    int m_job = 0;
    std::optional<std::int64_t> m_killsBefore = killsForMemory();

    TimedLog m_log;
    std::optional<GrowingFile> m_logFile;
    std::string m_written; ///< The end of what the log's file took.

    std::mutex m_mutex; ///< For those below.
    std::condition_variable m_described;
    Description m_description;
    bool m_isDescribed = false;
    std::string m_trouble;
};

} // namespace

void recordJob(const RecordRequest& request) {
    const Variables own = ownVariables();
    Recorder recorder(request, own);
    superviseJob(request.command, pythonSwitches(own), recorder);
}

} // namespace runsleuth
