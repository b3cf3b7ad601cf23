#include "core/platform/descriptor.h"
#include "core/platform/process_tree.h"
#include "core/record/task.h"
#include "core/record/timed_log.h"
#include "core/series/activity.h"
#include "tests/support/check.h"

#include <fcntl.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace {

constexpr int patienceMs = 120'000;

/// Says each signal that it gets, until it is told to end. Between commands, a shell runs every trap that is due.
constexpr const char* listener = "for s in INT USR1 USR2 HUP; do trap \"echo got $s\" $s; done; trap 'exit 7' TERM\n"
                                 "echo ready $$; while :; do sleep 0.05 & wait $!; done";

/// The recorder as the leader of a session, on a terminal that the test holds the other side of.
class OnTerminal {
public:
    OnTerminal(const Sandbox& box, std::vector<std::string> words) {
        std::vector<char*> pointers;
        pointers.reserve(words.size() + 1);
        for (std::string& word : words)
            pointers.push_back(word.data());
        pointers.push_back(nullptr);
        const std::string folder = box.path();
        const winsize size{.ws_row = 24, .ws_col = 91};
        int master = -1;
        process = ::forkpty(&master, nullptr, nullptr, &size);
        if (process == 0) {
            // A test that was started in the background has these ignored.
            for (const int signal : {SIGINT, SIGHUP, SIGTSTP})
                std::ignore = std::signal(signal, SIG_DFL);
            if (::chdir(folder.c_str()) == 0)
                ::execv(pointers.front(), pointers.data());
            ::_exit(1);
        }
        terminal = Descriptor(master);
        ::fcntl(master, F_SETFL, O_NONBLOCK);
    }
    OnTerminal(const OnTerminal&) = delete;
    OnTerminal& operator=(const OnTerminal&) = delete;
    ~OnTerminal() {
        if (!m_status && ::kill(process, SIGKILL) == 0)
            ::waitpid(process, nullptr, 0);
    }

    bool shows(const std::string& text) {
        return QTest::qWaitFor([&] { return contains(readOn(), text); }, patienceMs);
    }
    void type(std::string_view keys) const { writeAllTo(terminal.number(), keys); }
    /// As `waitpid` gives it.
    int end() {
        const auto hasEnded = [&] {
            readOn();
            if (int status = 0; !m_status && ::waitpid(process, &status, WNOHANG) == process)
                m_status = status;
            return m_status.has_value();
        };
        std::ignore = QTest::qWaitFor(hasEnded, patienceMs);
        readOn();
        return m_status.value_or(-1);
    }

    int process = 0;
    Descriptor terminal;
    std::string screen;

private:
    const std::string& readOn() {
        std::array<char, 4096> buffer{};
        for (ssize_t count = 0; (count = ::read(terminal.number(), buffer.data(), buffer.size())) > 0;)
            screen.append(buffer.data(), static_cast<std::size_t>(count));
        return screen;
    }

    std::optional<int> m_status;
};

std::vector<std::string> recording(const std::string& script, const std::string& folder = "run") {
    return {"record", "-o", folder, "--", "sh", "-c", script};
}

std::vector<std::string> withProgram(std::vector<std::string> words) {
    words.insert(words.begin(), PROGRAM);
    return words;
}

std::size_t copiesOf(const std::string& part, const std::string& text) {
    return (text.size() - replaceAll(text, part, "").size()) / part.size();
}

std::string textOf(const Sandbox& box, const std::string& relative) {
    return std::filesystem::exists(box.path(relative)) ? readWholeFile(box.path(relative)) : "";
}

/// A shell command that ends once the file holds the text.
std::string until(const std::string& file, const std::string& text) {
    return "until grep -qs '" + text + "' " + file + "; do sleep 0.05; done\n";
}

} // namespace

class RecordTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void inputOutputArgumentsAndStatusPassUnchanged() {
        const Sandbox box;
        std::string bytes;
        for (int i = 0; i < 300'000; ++i)
            bytes += static_cast<char>(i * 7);
        const Output output = box.run({"record", "-o", "run", "--", "sh", "-c", R"(cat; printf '%s|' "$@" >&2)", "sh",
                                       "[a,b]", "", "--", "--help", "-o"},
                                      bytes);
        QVERIFY(output.out == bytes);
        CHECK_EQUAL(output.err, "[a,b]||--|--help|-o|");
        CHECK_EQUAL(output.status, 0);
        CHECK_EQUAL(box.run(recording("exit 42")).status, 42);
        CHECK_EQUAL(box.run({"record", "--", "no-such-program"}).status, 127);
        CHECK_EQUAL(box.run({"record"}).status, 2);
        CHECK_EQUAL(box.run(recording("echo a; echo b >&2; echo c; echo d >&2"), "", "exec 2>&1").out, "a\nb\nc\nd\n");
        CHECK_EQUAL(box.run(recording("echo a 2>/dev/null || echo closed >&2"), "", "exec >&-").err, "closed\n");
        CHECK_EQUAL(box.run(recording("echo kept >&7"), "", "exec 7>&1").out, "kept\n");
    }

    void aFailureGetsItsVerdictAndIsReadWhole() {
        Sandbox box;
        box.write("printed", steps(1, 30) + traceback(oomError()));
        box.shell("git init -q . && git add printed && git -c user.name=a -c user.email=a@example.com commit -qm a && "
                  "git rev-parse HEAD > commit");
        const Output output = box.run({"record", "-o", "run", "--", "sh", "-c", "cat printed; exit 1", "--lr", "0.5"});
        CHECK_EQUAL(output.status, 1);
        CHECK_HAS(output.err, "gpu-oom");
        const RunPtr run = box.open("run");
        CHECK_EQUAL(run->cause(), "gpu-oom");
        CHECK_EQUAL(run->failure->frame->line, 7);
        CHECK_EQUAL(run->environment.fact("command"), "sh -c 'cat printed; exit 1' --lr 0.5");
        CHECK_EQUAL(run->environment.fact("commit") + "\n", textOf(box, "commit"));
        CHECK_EQUAL(run->config.at("lr").value.text, "0.5");
        QVERIFY(isDated(std::ranges::find(run->series, "loss", &Series::name)->last.at.time));
        CHECK_LACKS(join(run->diagnoses[0].collect, " "), "runsleuth record");
        for (const FileFacts& file : run->files)
            QVERIFY2(file.problems.empty() && file.skipped.empty(), file.path.c_str());

        CHECK_EQUAL(box.run(recording("echo step 1 loss 2.0")).err, "");
        CHECK_EQUAL(nameOf(box.open("run")->status), "completed");
        CHECK_EQUAL(box.open("run")->launches.at(0).cause, "gpu-oom");
    }

    void aDeathBySignalIsOursToo_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<QString>("cause");
        QTest::newRow("kill") << SIGKILL << "host-oom";
        QTest::newRow("segv") << SIGSEGV << "native-crash";
        QTest::newRow("term") << SIGTERM << "interrupted";
        QTest::newRow("hup") << SIGHUP << "interrupted";
        QTest::newRow("int") << SIGINT << "interrupted";
    }
    void aDeathBySignalIsOursToo() {
        QFETCH(const int, signal);
        QFETCH(const QString, cause);
        Sandbox box;
        OnTerminal job(
            box, withProgram(recording("ulimit -c 0; echo step 1 loss 2.0; kill -" + std::to_string(signal) + " $$")));
        const int status = job.end();
        QVERIFY(WIFSIGNALED(status) && !WCOREDUMP(status));
        CHECK_EQUAL(WTERMSIG(status), signal);
        CHECK_EQUAL(box.open("run")->cause(), cause.toStdString());
    }

    void aKillThatWasNotTheKernelsIsDoubted() {
        const auto diagnosisWith = [](int kills) {
            const std::string record =
                R"({"runsleuth_record": 1, "exit_status": 137, "signal": 9, "signal_name": "SIGKILL", )"
                R"("oom_kills_on_host": )" +
                std::to_string(kills) + "}";
            return diagnosed(Texts{{"output.log", steps(1, 9)}, {"record.json", record}})->diagnoses.at(0);
        };
        CHECK_EQUAL(nameOf(diagnosisWith(1).confidence), "medium");
        CHECK_EQUAL(nameOf(diagnosisWith(0).confidence), "low");
        CHECK_HAS(diagnosisWith(0).caveats.at(0), "killed nothing for memory");
    }

    void eachSignalArrivesOnceHoweverItIsSent() {
        const Sandbox box;
        OnTerminal job(box, withProgram(recording(listener)));
        QVERIFY(job.shows("ready"));
        job.type("\x03");
        QVERIFY(job.shows("got INT"));
        ::kill(-job.process, SIGUSR1);
        QVERIFY(job.shows("got USR1"));
        ::kill(job.process, SIGUSR2);
        QVERIFY(job.shows("got USR2"));
        // As Slurm does, to each process in turn.
        for (const ProcessUse& process : processTree(job.process) | std::views::reverse)
            ::kill(process.id, SIGHUP);
        QVERIFY(job.shows("got HUP"));
        // Signals are taken in the order of their numbers, so any second copy would come before this one.
        ::kill(job.process, SIGTERM);
        CHECK_EQUAL(WEXITSTATUS(job.end()), 7);
        for (const std::string name : {"INT", "USR1", "USR2", "HUP"})
            CHECK_EQUAL(copiesOf("got " + name + "\r", job.screen.substr(0, job.screen.find("runsleuth diagnosis"))),
                        1U);
    }

    void killingTheRecorderKillsTheJobAndIsRecorded() {
        const Sandbox box;
        OnTerminal job(box, withProgram(recording("echo ready; exec sleep 9999")));
        QVERIFY(job.shows("ready"));
        ::kill(job.process, SIGKILL);
        QTRY_VERIFY_WITH_TIMEOUT(contains(textOf(box, "run/attempt_0/record.json"), "SIGKILL"), patienceMs);
    }

    void aTerminalStaysATerminal() {
        const Sandbox box;
        OnTerminal job(box,
                       withProgram(recording(
                           "test -t 0 -a -t 1 -a -t 2 && stty size <&1; printf '10%%\\r20%%'; read word; "
                           "exec 3>&1; until stty size <&3 | grep 120; do sleep 0.05; done; echo \"read $word\"")));
        QVERIFY(job.shows("24 91\r\n10%\r20%"));
        const winsize wider{.ws_row = 24, .ws_col = 120};
        ::ioctl(job.terminal.number(), TIOCSWINSZ, &wider);
        job.type("hello\n");
        QVERIFY(job.shows("read hello\r\n"));
        CHECK_EQUAL(job.end(), 0);
    }

    void theShellCanSuspendAndResumeIt() {
        const Sandbox box;
        box.write("job", "echo ready; read word; echo \"read $word\"; exit 5");
        OnTerminal shell(box,
                         {"/bin/bash", "--norc", "-mc",
                          std::string(PROGRAM) + R"( record -o run -- sh job; echo "first $?"; fg; echo "then $?")"});
        QVERIFY(shell.shows("ready"));
        shell.type("\x1a");
        QVERIFY(shell.shows("first 148"));
        shell.type("hello\n");
        QVERIFY(shell.shows("read hello"));
        QVERIFY(shell.shows("then 5"));
    }

    void aReaderThatLeavesEndsTheJobAsItWould() {
        const Sandbox box;
        box.shell("{ env --default-signal=PIPE " PROGRAM
                  " record -o run -- yes || echo $? > status; } | head -n 1 > /dev/null");
        CHECK_EQUAL(textOf(box, "status"), "141\n");
    }

    void whatTheJobLeavesBehindNeitherHoldsUsUpNorIsCutOff() {
        const Sandbox box;
        const Output output =
            box.run(recording("(" + until("go", "go") + "echo late) & echo early"), "", "exec > out 2>&1");
        CHECK_EQUAL(output.status, 0);
        CHECK_EQUAL(textOf(box, "out"), "early\n");
        box.write("go", "go");
        QTRY_VERIFY_WITH_TIMEOUT(textOf(box, "out") == "early\nlate\n", patienceMs);
    }

    void aDiskThatTakesNothingDoesNotStopTheJob() {
        const Sandbox box;
        box.write("printed", steps(1, 3000) + traceback(oomError()));
        box.write("taken", "a file where the folder should be");
        for (const auto& [folder, limit] : Texts{{"taken/run", ""}, {"run", "ulimit -f 1"}}) {
            const Output output = box.run(recording("cat printed; exit 3", folder), "", limit);
            CHECK_EQUAL(output.status, 3);
            QVERIFY(output.out == textOf(box, "printed"));
            CHECK_HAS(output.err, "is incomplete");
        }
        CHECK_HAS(box.run(recording("cat printed; exit 3", "taken/run")).err, "gpu-oom");
    }

    void aDiskThatHangsDoesNotBlockTheJob() {
        const Sandbox box;
        // Opening a FIFO that nobody reads waits for ever, as a dead file server does.
        const std::string log = "run/attempt_0/output.log";
        const Output output =
            box.run(recording("rm " + log + "; mkfifo " + log + "; yes $(seq 999) | head -c 50000000; exit 3"));
        CHECK_EQUAL(output.status, 3);
        CHECK_EQUAL(output.out.size(), 50'000'000U);
        CHECK_HAS(output.err, "could not be finished");
        box.shell("cat " + log + " | grep -c 'left out here' > /dev/null");
    }

    void theTasksOfAStepShareOneRun() {
        Sandbox box;
        box.write("error", traceback(oomError()));
        box.environment = {
            {"SLURM_JOB_ID", "4242"}, {"SLURM_STEP_ID", "0"}, {"SLURM_NTASKS", "6"}, {"SLURM_NNODES", "2"}};
        std::vector<std::unique_ptr<QProcess>> tasks;
        for (int rank = 0; rank < 6; ++rank) {
            box.environment["SLURM_PROCID"] = std::to_string(rank);
            tasks.push_back(
                box.start(recording(rank == 4 ? "cat error >&2; exit 1" : "echo step 1 loss 2.0; exit 143")));
        }
        std::string errors;
        for (const auto& task : tasks) {
            task->waitForFinished(patienceMs);
            errors += task->readAllStandardError().toStdString();
        }
        CHECK_EQUAL(copiesOf("runsleuth diagnosis of", errors), 1U);
        const Opened opened = box.library().open(box.path("run"), Task());
        CHECK_EQUAL(opened.runs.size(), 1U);
        CHECK_EQUAL(opened.run->launches.size(), 1U);
        CHECK_EQUAL(opened.run->failure->rank, 4);
        CHECK_EQUAL(opened.run->cause(), "gpu-oom");
        // A task around torchrun is no rank.
        CHECK_EQUAL(taskOf({"torchrun", "train.py"}, box.environment).logName(), "node5.log");
    }

    void onlyAllowedVariablesAreKeptAndTheUsersOwnStand() {
        Sandbox box;
        box.environment = {{"NCCL_DEBUG", "WARN"},      {"MY_PLAN", "private-one"},
                           {"HF_TOKEN", "private-two"}, {"NVIDIA_API_KEY", "private-three"},
                           {"PYTHONUNBUFFERED", ""},    {"TORCH_NCCL_TRACE_BUFFER_SIZE", "0"}};
        const Output output = box.run(recording("echo "
                                                "\"$PYTHONFAULTHANDLER,$PYTHONUNBUFFERED,$TORCH_NCCL_TRACE_BUFFER_SIZE,"
                                                "$TORCH_FR_BUFFER_SIZE,$TORCH_NCCL_DUMP_ON_TIMEOUT\""));
        QVERIFY2(output.out.starts_with("1,,0,,"), output.out.c_str());
        CHECK_EQUAL(box.open("run")->config.at("NCCL_DEBUG").value.text, "WARN");
        CHECK_LACKS(textOf(box, "run/attempt_0/record.json"), "private-");
    }

    void packagesAreThoseOfThePythonThatRuns() {
        Sandbox box;
        // It stands in for Python, and answers only where nothing would be imported.
        box.write("env/bin/python", "#!/bin/sh\nif [ \"$1 $2\" = '-I -S' ]; then echo 3.11.4; echo " +
                                        box.path("env/site") + "; else " + until("run/*/record.json", "torch") + "fi");
        box.shell("chmod +x env/bin/python; mkdir -p env/site/torch-2.5.1+cu121.dist-info "
                  "env/site/Flash_Attn-2.6-py3.11.egg-info");
        CHECK_EQUAL(box.run({"record", "-o", "run", "--", "env/bin/python", "train.py"}).status, 0);
        const Environment environment = box.open("run")->environment;
        CHECK_EQUAL(environment.fact("python"), "3.11.4");
        CHECK_EQUAL(environment.packages,
                    std::map<std::string, std::string>{{"flash-attn", "2.6"}, {"torch", "2.5.1+cu121"}});
    }

    void memoryIsSampledOnTheJobsOwnGpus() {
        Sandbox box;
        box.write("bin/nvidia-smi", "#!/bin/sh\ncase $1 in --query-gpu=*)\n"
                                    "echo '0, GPU-aa, NVIDIA A100, 550.54, 39000, 40960, 99'\n"
                                    "echo '1, GPU-bb, NVIDIA A100, 550.54, 2048, 40960, [N/A]'\n"
                                    "echo '2, GPU-cc, NVIDIA A100, 550.54, 30000, 40960, 99';;\n"
                                    "*) echo 'GPU-cc, 1';; esac");
        box.shell("chmod +x bin/nvidia-smi");
        box.environment = {{"CUDA_VISIBLE_DEVICES", "1,2"}};
        box.run(recording("echo step 1 loss 2.0\n" + until("run/*/gpu.csv", "A100") + until("run/*/host.csv", "Z,")),
                "", "PATH=$PWD/bin:$PATH");
        const RunPtr run = box.open("run");
        CHECK_EQUAL(run->memory.peakBytes, 2048.0 * 1024 * 1024);
        CHECK_EQUAL(run->memory.capacityBytes, 40960.0 * 1024 * 1024);
        CHECK_EQUAL(run->environment.fact("gpu"), "NVIDIA A100");
        QVERIFY(!valuesOf(*run, "host_rss").empty());
    }

    void theLogTimesEachLineAndKeepsTheStreamsApart() {
        constexpr std::int64_t time = 1'750'000'000'250'000;
        TimedLog log;
        log.take({.stream = 0, .time = time, .bytes = "step "});
        log.take({.stream = 1, .time = time, .bytes = "\r10%\r20%"});
        log.take({.stream = 0, .time = time + 1'000'000, .bytes = "1\r\n\n"});
        log.addOpenLines(time + 1);
        CHECK_EQUAL(replaceAll(log.text, "2025-06-15T15:06:40.250Z", "T"), "\rT 10%\r\nT step 1\r\n\nT 20%");
        log.dropAllBut(30);
        QVERIFY(log.text.starts_with("\n[runsleuth] Bytes of output left out here: 64\n"));
    }
};

QTEST_GUILESS_MAIN(RecordTest)
#include "tst_record.moc"
