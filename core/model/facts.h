#pragma once

#include "core/model/code.h"
#include "core/model/rank_facts.h"
#include "core/model/series.h"
#include "core/model/snapshot.h"
#include "core/model/traceback.h"
#include "core/model/value.h"

#include <map>
#include <string_view>

/// What a reader finds in one file. Facts hold no judgement, so new rules never need a new import.
namespace runsleuth {

enum class Severity : std::uint8_t { Plain, Warning, Error };

struct Problem {
    std::string message;
    std::int64_t line = 0;
    std::optional<std::int64_t> byte;
};

inline std::string describe(const Problem& problem) {
    if (problem.line > 0)
        return "line " + std::to_string(problem.line) + ": " + problem.message;
    return problem.byte ? "byte " + std::to_string(*problem.byte) + ": " + problem.message : problem.message;
}

/// A line kept for the rules to read. Of lines that differ only in their digits, the first and last few are kept.
struct NotedLine {
    std::string text; ///< Without colour.
    std::size_t bodyStart = 0;
    std::int64_t line = 0;
    std::int64_t time = unknown;
    std::optional<int> rank;
    std::int64_t progressBefore = 0;

    bool fromKernel = false;

    [[nodiscard]] std::string_view body() const {
        return std::string_view(text).substr(std::min(bodyStart, text.size()));
    }
};

struct Setting {
    std::string key;
    Value value;
    std::int64_t line = 0;
    Quotation written; ///< Only in a settings file.
};

struct Mark {
    enum class Kind : std::uint8_t { Launch, Resume, Checkpoint, Anomaly, Failure };

    Kind kind = Kind::Launch;
    Position at;
    std::int64_t progressBefore = 0;
    std::string label;
    std::string file;
};

/// How far the console showed training to have come.
struct Progress {
    std::int64_t count = 0;                  ///< How often a step, an epoch or a bar advanced.
    Position last;                           ///< Its step is never an epoch.
    std::optional<std::int64_t> stepInEpoch; ///< The last step as it was printed, which may start again in each epoch.
    std::optional<std::int64_t> totalSteps;  ///< What that step was printed as being out of.
    std::optional<double> epoch;
    std::optional<std::int64_t> totalEpochs;
    std::optional<std::int64_t> barCount;
    std::optional<std::int64_t> barTotal;
    std::int64_t barLine = 0;
    std::int64_t firstLine = 0;
};

/// An ending that a tracker recorded, as opposed to one read from console text.
struct Ending {
    bool failed = false;
    std::string text;
};

struct TextBlock {
    BlobId blob;
    std::int64_t firstLine = 1; ///< The line that its first byte belongs to.
};

struct TextIndex {
    std::vector<TextBlock> blocks;
    std::int64_t lineFeeds = 0;
    bool openLine = false; ///< The text does not end with a line feed.

    [[nodiscard]] std::int64_t lineCount() const { return lineFeeds + (openLine ? 1 : 0); }
};

struct FileFacts {
    std::string path;
    std::string format;  ///< Empty for a skipped file or folder.
    std::string skipped; ///< Why.
    std::vector<Problem> problems;
    std::int64_t earlierLines = 0; ///< Those of a launch that the library keeps apart. Set when a run is assembled.
    bool gone = false;             ///< No longer on disk; what was stored is kept.

    std::vector<Series> series;
    TextIndex text;
    std::vector<Traceback> tracebacks;
    std::vector<NotedLine> lines;
    std::vector<Setting> settings;
    std::vector<ScriptCommand> commands; ///< Of a launch script. They count only once one is known to be the run's.
    std::map<std::string, std::string> environment;
    std::map<std::string, std::string> packages;
    std::vector<Mark> marks;
    Progress progress;
    std::optional<Ending> ending;
    std::optional<FlightRecord> flight;
    std::vector<Snapshot> snapshots;
    double capacityBytes = 0; ///< Of one GPU.
    double peakBytes = 0;     ///< GPU memory that the file states outside any series.
    std::vector<int> ranks;
    std::vector<RankTrail> trails; ///< One for each of those.
    std::vector<RankExit> exits;
    std::vector<StackDump> stacks;
    std::int64_t firstTime = unknown;
    std::int64_t lastTime = unknown;
    bool zoneKnown = false; ///< Its times are UTC for certain. Otherwise they compare only with each other.

    /// `zoned` is for a time that states its zone, or that counts from 1970.
    void seeTime(std::int64_t time, bool zoned = false) {
        if (time == unknown || (isDated(lastTime) && !isDated(time)))
            return;
        const bool first = firstTime == unknown || isDated(time) != isDated(firstTime);
        zoneKnown = zoned && (first || zoneKnown);
        firstTime = first ? time : firstTime;
        lastTime = time;
    }
    /// Records a problem; past a few, a damaged file gets one line saying that there are more.
    void addProblem(Problem problem) {
        constexpr std::size_t most = 10;
        if (problems.size() == most)
            problem.message = "there are further problems from here on";
        if (problems.size() <= most)
            problems.push_back(std::move(problem));
    }
};

} // namespace runsleuth
