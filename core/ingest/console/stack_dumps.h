#pragma once

#include "core/ingest/console/lexed_line.h"

namespace runsleuth {

extern const Cue stackDumpCue;

/// The dump of one process, while its lines are still coming.
struct StackDraft {
    StackDump dump;            ///< With the frames of the likeliest main thread so far.
    std::vector<Frame> thread; ///< The one being listed, innermost call first.
    std::int64_t lastLine = 0;
    bool fatal = false; ///< The process crashed, so this is a traceback too.
};

/// Reads the stacks that faulthandler, `py-spy dump` and NCCL's watchdog print.
struct StackReader {
    std::map<std::string, StackDraft> drafts; ///< By stream.

    [[nodiscard]] bool wants(const LexedLine& line) const { return !drafts.empty() || line.cues.has(stackDumpCue); }
    /// True where the line is part of a stack, and nothing else. Such a stack is no sign of failure.
    bool takes(const LexedLine& line, FileFacts& facts);
    void finish(FileFacts& facts);
};

/// One with no line, in a file that is not Python's, is native.
Frame stackFrame(std::string_view function, std::string_view file, std::string_view line);
/// Adds a dump, unless it is empty or of a loader's worker or a launcher.
void addStackDump(StackDump dump, FileFacts& facts);
/// Makes a thread's frames those of the dump, where it is likelier to be the main one. They are innermost first.
void offerThread(StackDump& dump, std::vector<Frame> frames);

} // namespace runsleuth
