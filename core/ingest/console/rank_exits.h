#pragma once

#include "core/ingest/console/lexed_line.h"

namespace runsleuth {

extern const Cue rankExitCue;

/// Reads how torchrun's workers ended, and which of them it stopped itself. The digest would keep too few of these
/// lines, since those of all ranks differ only in their numbers.
struct ExitReader {
    /// By the prefix that tells apart the launchers that share a file.
    std::map<std::string, RankExit> drafts;
    /// By that prefix and the process id.
    std::map<std::string, RankExit::Handling> handled;

    /// For a line with `rankExitCue`.
    void read(const LexedLine& line, FileFacts& facts);
};

} // namespace runsleuth
