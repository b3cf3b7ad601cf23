#pragma once

#include "core/library/library.h"

namespace runsleuth::mcp {

/// The runs below some folders. They are read into a library that goes with the process, so that an agent neither
/// sees the user's other runs nor changes anything. The user's library only lends what they recorded.
class RunFinder {
public:
    /// From here on, the whole process reads no file outside the roots.
    RunFinder(const std::vector<std::string>& roots, const LibraryOptions& ofUser);

    /// Those below a path, or for an empty one below every root, the latest first.
    std::vector<RunEntry> runsBelow(const std::string& path, const Task& task);
    /// By a path that holds one run, or as `id=N`. Launch 0 is the latest.
    RunPtr open(const std::string& name, int launch, const Task& task);
    /// From the first root, or else whole.
    [[nodiscard]] std::string relativePathOf(const RunEntry& entry) const;

    [[nodiscard]] Library& library() { return m_scratch; }
    /// With a team's rules, or the user's library.
    [[nodiscard]] const std::vector<std::string>& problems() const { return m_problems; }

private:
    /// Throws Error unless it exists below a root.
    [[nodiscard]] std::filesystem::path located(const std::string& path) const;
    [[nodiscard]] RunPtr withWhatWasRecorded(const RunPtr& run) const;

    std::vector<std::filesystem::path> m_roots;
    Library m_scratch;
    std::unique_ptr<Library> m_ofUser; ///< Null where they have none.
    std::vector<std::string> m_problems;
};

} // namespace runsleuth::mcp
