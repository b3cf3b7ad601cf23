#include "core/ingest/console/stack_dumps.h"

#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/ingest/console/frames.h"
#include "core/patterns/table.h"

#include <algorithm>
#include <utility>

namespace runsleuth {

namespace {

using Source = StackDump::Source;

/// One for each process of a large job that shares a log.
constexpr std::size_t mostStacks = 4'096;
/// A dump is written at once, so one that has had no line for this long has ended, though its rank prints no more.
constexpr std::int64_t longestInterruption = 10'000;
constexpr std::int64_t linesBetweenSweeps = 256;
/// py-spy indents frames by four, and their variables by more.
constexpr std::string_view indentOfVariables = "        ";

/// What a line is to an open dump.
enum class Fit : std::uint8_t { Part, Foreign };

/// What kind of thread has these frames, which are outermost first. The last is the likeliest to be the main one.
enum class ThreadKind : std::uint8_t { Native, Side, Other, Main };

ThreadKind threadKindOf(const std::vector<Frame>& frames) {
    const auto outermost = std::ranges::find(frames, false, &Frame::native);
    if (outermost == frames.end())
        return ThreadKind::Native;
    if (outermost->function == "_bootstrap" && outermost->file.ends_with("threading.py"))
        return ThreadKind::Side;
    return isOneOf(outermost->function, {"<module>", "_run_module_as_main"}) ? ThreadKind::Main : ThreadKind::Other;
}

/// A loader's worker or a launcher, whose stack says nothing of where a rank is.
bool isHelperProcess(const StackDump& dump) {
    return std::ranges::any_of(dump.frames, [](const Frame& frame) {
        return isOneOf(frame.function, {"_worker_loop", "launch_agent"}) ||
               endsWithAny(frame.file, {"resource_tracker.py", "compile_worker/__main__.py", "launcher/launch.py",
                                        "launcher/runner.py", "commands/launch.py"});
    });
}

void close(StackDraft& draft, FileFacts& facts) {
    offerThread(draft.dump, std::move(draft.thread));
    addStackDump(std::move(draft.dump), facts);
}

void addFrame(StackDraft& draft, Frame frame, std::int64_t line) {
    frame.logLine = line;
    if (draft.thread.size() >= limits::frames)
        draft.thread.erase(draft.thread.begin() + (limits::frames / 2));
    draft.thread.push_back(std::move(frame));
}

bool isThreadHeading(std::string_view text) {
    return startsWithAny(text, {"Thread 0x", "Current thread 0x", "Stack ("}) &&
           text.ends_with("(most recent call first):");
}

Fit readFaultHandler(StackDraft& draft, std::string_view text, std::int64_t line) {
    if (isThreadHeading(text)) {
        offerThread(draft.dump, std::exchange(draft.thread, {}));
        // The main thread is listed last, so a heading after it begins another dump.
        return threadKindOf(draft.dump.frames) == ThreadKind::Main ? Fit::Foreign : Fit::Part;
    }
    if (std::optional<Frame> frame = parsePythonFrame(text); frame && !contains(text, ", in ")) {
        addFrame(draft, std::move(*frame), line);
        return Fit::Part;
    }
    const bool isFiller = text.empty() || startsWithAny(text, {"<no Python frame>", "Garbage-collecting", "..."});
    return isFiller ? Fit::Part : Fit::Foreign;
}

Fit readPySpy(StackDraft& draft, const LexedLine& line, std::string_view text) {
    static const Pattern frame(R"(^(\S.*?) \((\S[^()]*?)(?::(\d{1,8}))?\)$)");
    // Programs print `Process 3:` too, so only the next line tells that this is py-spy.
    if (draft.lastLine == draft.dump.line)
        return text.starts_with("Python v") ? Fit::Part : Fit::Foreign;
    if (text.starts_with("Thread ")) {
        offerThread(draft.dump, std::exchange(draft.thread, {}));
        return Fit::Part;
    }
    if (text.empty() || text.starts_with("Parent Process ") || line.body.starts_with(indentOfVariables))
        return Fit::Part;
    const auto parts = line.body.starts_with(" ") ? frame.groups(text) : std::vector<std::string_view>();
    if (parts.empty())
        return Fit::Foreign;
    addFrame(draft, stackFrame(parts[1], parts[2], parts[3]), line.number);
    return Fit::Part;
}

Fit readCollective(StackDraft& draft, std::string_view text, std::int64_t line) {
    static const Pattern frame(R"(^#\d+ (.+?) from (.+):(\d{1,8})$)");
    const auto parts = frame.groups(text);
    if (parts.empty())
        return Fit::Foreign;
    addFrame(draft, stackFrame(parts[1], parts[2], parts[3]), line);
    return Fit::Part;
}

Fit readInto(StackDraft& draft, const LexedLine& line) {
    const std::string_view text = trim(line.body);
    if (draft.dump.source == Source::FaultHandler)
        return readFaultHandler(draft, text, line.number);
    return draft.dump.source == Source::PySpy ? readPySpy(draft, line, text) : readCollective(draft, text, line.number);
}

std::optional<StackDraft> openedBy(const LexedLine& line, std::int64_t progress) {
    static const Pattern process(R"(^Process (\d{1,9}): \S)");
    const std::string_view text = trim(line.body);
    StackDraft draft{.dump = {.rank = line.rank, .line = line.number, .progressBefore = progress},
                     .lastLine = line.number,
                     .fatal = startsWithAny(text, {"Fatal Python error:", "Windows fatal exception:"})};
    if (draft.fatal || isThreadHeading(text))
        return draft;
    if (text.ends_with("Stack trace of the failed collective:")) {
        draft.dump.source = Source::Collective;
        return draft;
    }
    const auto parts = text.starts_with("Process ") ? process.groups(text) : std::vector<std::string_view>();
    if (parts.empty())
        return std::nullopt;
    draft.dump.source = Source::PySpy;
    draft.dump.pid = parseInteger(parts[1]).value_or(0);
    return draft;
}

std::string streamOf(const LexedLine& line) {
    return line.rank ? std::to_string(*line.rank) : std::string(line.label);
}

/// The watchdog writes its stack as one message, of which only the first line has the rank.
auto draftFor(std::map<std::string, StackDraft>& drafts, const LexedLine& line) {
    const auto endsJustBefore = [&](const auto& entry) {
        return entry.second.dump.source == Source::Collective && entry.second.lastLine + 1 == line.number;
    };
    const auto before = line.body.starts_with('#') ? std::ranges::find_if(drafts, endsJustBefore) : drafts.end();
    return before == drafts.end() ? drafts.find(streamOf(line)) : before;
}

} // namespace

const Cue stackDumpCue({"most recent call first", "Fatal Python error:", "Windows fatal exception:", "Process 0",
                        "of the failed collective:"});

Frame stackFrame(std::string_view function, std::string_view file, std::string_view line) {
    const bool native = line.empty() && !file.ends_with(".py");
    const std::optional<std::int64_t> number = parseInteger(line);
    return {.file = shorten(file, 1000),
            .line = number ? std::optional(static_cast<int>(*number)) : std::nullopt,
            .function = shorten(function, 300),
            .native = native,
            .own = !native && isOwnCode(file) && !PatternTable::named("ranks/shortened-libraries").foundIn(file)};
}

void addStackDump(StackDump dump, FileFacts& facts) {
    if (dump.frames.empty() || isHelperProcess(dump))
        return;
    // A later dump of a process replaces the earlier, and so does any later dump once training has gone on.
    const bool isIdentified = dump.rank || dump.pid != 0;
    std::erase_if(facts.stacks, [&](const StackDump& earlier) {
        return earlier.source == dump.source && earlier.rank == dump.rank && earlier.pid == dump.pid &&
               (isIdentified || earlier.progressBefore < dump.progressBefore);
    });
    if (facts.stacks.size() >= mostStacks)
        facts.stacks.erase(facts.stacks.begin(), facts.stacks.begin() + (mostStacks / 2));
    facts.stacks.push_back(std::move(dump));
}

void offerThread(StackDump& dump, std::vector<Frame> frames) {
    std::ranges::reverse(frames);
    if (threadKindOf(frames) > threadKindOf(dump.frames))
        dump.frames = std::move(frames);
}

bool StackReader::takes(const LexedLine& line, FileFacts& facts) {
    for (auto each = drafts.begin(); line.number % linesBetweenSweeps == 0 && each != drafts.end();) {
        const bool isStale = line.number - each->second.lastLine > longestInterruption;
        if (isStale)
            close(each->second, facts);
        each = isStale ? drafts.erase(each) : std::next(each);
    }
    if (const auto open = draftFor(drafts, line); open != drafts.end()) {
        if (readInto(open->second, line) == Fit::Part) {
            open->second.lastLine = line.number;
            return !open->second.fatal && !line.body.empty();
        }
        close(open->second, facts);
        drafts.erase(open);
    }
    std::optional<StackDraft> opened =
        line.cues.has(stackDumpCue) ? openedBy(line, facts.progress.count) : std::nullopt;
    if (!opened)
        return false;
    const bool isOnlyAHeading = opened->dump.source == Source::FaultHandler && !opened->fatal;
    drafts[streamOf(line)] = std::move(*opened);
    return isOnlyAHeading;
}

void StackReader::finish(FileFacts& facts) {
    for (auto& [stream, draft] : std::exchange(drafts, {}))
        close(draft, facts);
    std::ranges::stable_sort(facts.stacks, {}, &StackDump::line);
}

} // namespace runsleuth
