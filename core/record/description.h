#pragma once

#include "core/platform/supervision.h"
#include "core/record/python.h"

namespace runsleuth {

/// What `record.json` says of a launch. The reader is in core/ingest/formats/record_reader.cpp.
struct Description {
    std::vector<std::string> command;
    std::string folder;
    std::string host;
    std::string system;
    Variables variables;
    std::int64_t started = 0;
    std::optional<std::int64_t> timeLimit; ///< When the scheduler will end it.
    std::string commit;
    std::optional<bool> hasUncommittedChanges;
    std::optional<Installation> python;
    std::optional<JobEnd> end;
    std::int64_t ended = 0;
    std::optional<std::int64_t> killsForMemory; ///< On the whole machine, while it ran.
};

/// Replaces the file at one stroke. Throws Error.
void write(const Description& description, const std::filesystem::path& file);

/// Of the repository around the working folder. These may take seconds on a network file system.
std::string presentCommit();
std::optional<bool> hasUncommittedChanges();
/// Slurm says in a variable from 23.02; before that, it is asked.
std::optional<std::int64_t> slurmTimeLimit(const Variables& variables);

} // namespace runsleuth
