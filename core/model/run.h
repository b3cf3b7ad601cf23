#pragma once

#include "core/model/memory.h"
#include "core/model/opinion.h"
#include "core/model/paging.h"
#include "core/model/pulse.h"

#include <memory>
#include <set>

namespace runsleuth {

/// A run's line in the library.
struct RunEntry {
    std::int64_t id = 0;
    std::string uuid;
    std::string name;
    std::string host; ///< The machine that the path is on.
    std::string path;
    std::string subRun; ///< Tells apart runs that share a path.
    Status status = Status::Incomplete;
    std::string cause;
    std::string summary;
    std::string fingerprint;
    std::string failedHost;
    std::string failedDevice;
    std::int64_t loggedTime = unknown; ///< The last time in its files.
    std::int64_t openedTime = 0;
    std::string rulesVersion;
    std::string note;
    std::vector<std::string> tags;
    std::string project; ///< The folder that its code is taken to be in, where its tracebacks do not say.
    std::string listing; ///< Changes with the names, sizes and times of its files.
    std::int64_t revision = 0;
    std::int64_t launchCount = 0;
    Pulse pulse;
    bool isNamedByUser = false;
    bool isAtItsPath = true; ///< False once another run was moved there.
    bool isKept = true;      ///< False for one that is only on show, such as a received export's.
};

/// Marks the host of a run that is reached through SSH.
inline constexpr std::string_view sshPrefix = "ssh:";

/// What opens the run again: its path, or `host:path`.
inline std::string addressOf(const RunEntry& entry) {
    return entry.host.starts_with(sshPrefix) ? entry.host.substr(sshPrefix.size()) + ":" + entry.path : entry.path;
}

/// What a user recorded about a fix.
struct FixOutcome {
    std::string runUuid;
    std::string runName;
    std::string fingerprint;
    std::string fixId;
    std::string title;
    std::string how;
    bool worked = false;
};

/// Figures that no file states and the user entered.
struct EnteredFigures {
    std::optional<std::int64_t> batchSize;
    std::optional<double> capacityBytes;
};

/// Entered figures, for the attempt whose spans hold a line. With no file, they are for the last attempt.
struct AnchoredFigures {
    std::string file;
    std::int64_t line = 0;
    EnteredFigures figures;
};

struct Environment {
    std::map<std::string, std::string> facts; ///< python, torch, cuda, driver, gpu, gpu_count, os, host, command, ...
    std::map<std::string, std::string> packages;
    std::set<std::string> frameworks;
    /// Ranges of versions, told from the frames of tracebacks, for packages whose version is not recorded.
    std::map<std::string, std::string> inferred;

    [[nodiscard]] std::string fact(const std::string& key) const {
        const auto found = facts.find(key);
        return found == facts.end() ? std::string() : found->second;
    }
    /// Of a package, or of python, cuda or driver. Empty where it is not recorded.
    [[nodiscard]] std::string version(const std::string& name) const {
        const auto found = packages.find(name);
        return facts.contains(name) || found == packages.end() ? fact(name) : found->second;
    }
};

struct ConfigEntry {
    Value value;
    std::string file;
    std::int64_t line = 0;
};
using Config = std::map<std::string, ConfigEntry>;

struct Batch {
    std::optional<std::int64_t> size; ///< Per device.
    std::optional<std::int64_t> global;
    std::string key;
    std::optional<std::int64_t> devices;
    std::int64_t accumulation = 1;
};

/// The lines of one file that an attempt wrote. In a file that has no lines, `lastLine` is 0.
struct LineSpan {
    std::string file;
    std::int64_t firstLine = 1;
    std::int64_t lastLine = 0;
};

/// One launch of a run.
struct Attempt {
    std::string file; ///< The one in which it trained furthest, with its lines there.
    std::int64_t firstLine = 1;
    std::int64_t lastLine = 0;
    std::vector<LineSpan> spans;
    Status status = Status::Incomplete;
    std::string cause;
    std::string summary;
    std::string fingerprint; ///< Empty where it has no diagnosis.
    Batch batch;
    std::optional<double> peakBytes;
    std::optional<OomFigures> oom;
    bool retriedAllocations = false;
    std::optional<std::int64_t> sequenceLength;
    std::int64_t steps = 0;           ///< How far it trained.
    Abscissa counts = Abscissa::Step; ///< Whether those are steps, epochs, or only lines of progress.
};

/// One launch of one run.
struct LaunchId {
    std::int64_t run = 0;
    int launch = 0; ///< 0 for whichever is the latest.
    bool operator==(const LaunchId&) const = default;
};

/// One launch in a run's history.
struct Launch {
    int number = 1;
    Status status = Status::Incomplete;
    std::string cause;
    std::string summary;
    std::string fingerprint;
    std::string file;
    std::int64_t firstLine = 1;
    std::int64_t steps = 0;
    Abscissa counts = Abscissa::Step;
    std::optional<std::int64_t> batchSize;
    std::optional<double> peakBytes;
    std::string note;
    std::vector<FixOutcome> tried;
    bool replaced = false; ///< A restart replaced its files, so only the library has them.
};

/// A launch got past the failure of an earlier one, so what differs between them is likely the fix.
struct Recovery {
    int failedLaunch = 0;
    std::string cause;
    Fix fix;
    bool recorded = false;
};

/// What was read from a run's files. It holds no judgement.
struct Records {
    std::vector<FileFacts> files;
    std::vector<Series> series; ///< Those of the files, merged.
    std::shared_ptr<const Pages> pages;
    Code code;

    [[nodiscard]] const FileFacts* file(std::string_view path) const {
        for (const FileFacts& candidate : files)
            if (candidate.path == path)
                return &candidate;
        return nullptr;
    }
};

/// What was concluded from the records, about the last of `attempts`.
struct Conclusions {
    Environment environment;
    Config config;
    Batch batch;
    MemoryUse memory;
    std::optional<SnapshotSummary> snapshot;
    EnteredFigures entered; ///< Those that went into `batch` and `memory`.

    Status status = Status::Incomplete;
    std::string verdict; ///< One sentence.
    std::optional<Evidence> ending;
    std::optional<Failure> failure;
    std::vector<TracebackGroup> tracebacks;
    std::vector<Diagnosis> diagnoses;
    std::vector<Diagnosis> warnings;
    std::vector<Attempt> attempts;
    std::vector<Mark> marks;
    Pulse pulse;

    [[nodiscard]] std::string cause() const { return diagnoses.empty() ? std::string() : diagnoses.front().cause; }
};

/// A run as it is shown: what was read, what was concluded, and what the library knows of it.
struct Run : Records, Conclusions {
    RunEntry entry;
    std::vector<Launch> launches; ///< All of them, oldest first.
    int launch = 1;               ///< The number of the one that the rest is about.
    std::int64_t recording = 0;   ///< Where the library keeps that launch.
    std::optional<Recovery> recovery;
    std::optional<Opinion> opinion;
    std::vector<FixOutcome> outcomes;  ///< Recorded for this failure, on this run or others.
    std::vector<RunEntry> sameFailure; ///< Other runs of the library.
    std::vector<std::string> notices;  ///< About the import itself.
    bool provisional = false;          ///< Judged from the end of its logs, while they are still being read.
};

using RunPtr = std::shared_ptr<const Run>;

} // namespace runsleuth
