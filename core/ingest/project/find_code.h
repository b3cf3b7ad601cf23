#pragma once

#include "core/model/facts.h"

#include <filesystem>

/// Reading what lies around a run of the code that it ran, as text only.
namespace runsleuth {

/// All that may be looked at for one run.
struct CodeSearch {
    std::filesystem::path run; ///< Its folder or file. Empty where that is not on this machine.
    std::vector<std::filesystem::path> given;
    std::vector<const FileFacts*> files;
    std::map<std::string, std::filesystem::path> archives; ///< By their paths within the run.
    std::int64_t began = unknown;                          ///< By this machine's clock, as is the next.
    std::int64_t lastWrote = unknown;
    bool wasRelaunched = false; ///< Into the same logs, so that `began` is an earlier launch's.
};

/// `known` is what was found before. Its excerpts stay whatever has become of their files.
Code findCode(const CodeSearch& search, const Code& known);

/// The function of another run's excerpt as this run had it: from its own copy of the file, from the file itself where
/// that has not changed since, or else from its commit. `isOwnFolder` is false where the two runs share theirs.
std::optional<Excerpt> findCounterpart(const CodeSearch& search, const Excerpt& theirs, const std::string& commit,
                                       bool isOwnFolder);

} // namespace runsleuth
