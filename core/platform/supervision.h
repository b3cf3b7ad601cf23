#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

/// Running a job as it would run alone, while something else looks on. docs/live.md describes the processes.
namespace runsleuth {

using Variables = std::map<std::string, std::string>;

struct JobEnd {
    int exitStatus = 0; ///< As a shell reports it.
    int signal = 0;     ///< That killed it, if one did.

    /// By Ctrl-C, or by a reader such as `head` that had enough.
    [[nodiscard]] bool isTheUsersDoing() const;
};

struct JobOutput {
    int stream = 0; ///< 0 or 1. Where output and errors go to one place, they are one stream.
    std::int64_t time = 0;
    std::int64_t lostBefore = 0; ///< Bytes that the onlooker was too slow for.
    std::string_view bytes;
};

/// Is called in a process of its own, which may hang, throw or crash without the job's noticing.
class Onlooker {
public:
    virtual ~Onlooker() = default;

    /// Gives variables to set for the job, which starts without them if this takes more than a moment.
    virtual Variables prepare() = 0;
    virtual void begin(int process) = 0;
    virtual void take(const JobOutput& output) = 0;
    /// After each burst of output, and twice a second while there is none.
    virtual void pause() = 0;
    /// These two give text for standard error. The first has seconds to finish in, and the second half a minute.
    virtual std::string save(const JobEnd& end) = 0;
    virtual std::string conclude(const JobEnd& end) = 0;
};

/// Ends this program as the job ends: with its exit status, or by its signal. No other thread may have been started.
[[noreturn]] void superviseJob(const std::vector<std::string>& command, const Variables& variables, Onlooker& onlooker);

/// `SIGSEGV`
std::string nameOfSignal(int signal);

} // namespace runsleuth
