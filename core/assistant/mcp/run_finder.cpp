#include "core/assistant/mcp/run_finder.h"

#include "core/base/numbers.h"
#include "core/base/paths.h"
#include "core/library/library_file.h"
#include "core/platform/confinement.h"
#include "core/verdict/advice/track_record.h"

#include <fmt/core.h>

namespace runsleuth::mcp {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view idPrefix = "id=";

LibraryOptions keepingNothing(LibraryOptions options) {
    options.file.clear();
    return options;
}

} // namespace

RunFinder::RunFinder(const std::vector<std::string>& roots, const LibraryOptions& ofUser)
    : m_scratch(keepingNothing(ofUser)), m_problems(m_scratch.problems()) {
    for (const std::string& root : roots)
        m_roots.push_back(fs::canonical(root));
    if (std::error_code absent; fs::exists(ofUser.file, absent)) {
        LibraryOptions options = ofUser;
        options.keeping = Keeping::IfPossible;
        m_ofUser = std::make_unique<Library>(options);
        m_problems = m_ofUser->problems();
    }
    confineReadingTo(m_roots);
}

fs::path RunFinder::located(const std::string& path) const {
    // One message for what is absent and what is outside, so that nothing is learnt of the outside.
    for (const fs::path& base : m_roots) {
        std::error_code failure;
        const fs::path real = fs::canonical(base / path, failure);
        if (failure || std::ranges::none_of(m_roots, [&](const fs::path& root) { return isWithin(real, root); }))
            continue;
        if (isLibraryFile(real))
            throw Error("that is a library, whose runs may be from anywhere; give the path of a run");
        return real;
    }
    throw Error("no such file or folder below this server's roots; find_runs lists the runs that it may read");
}

std::vector<RunEntry> RunFinder::runsBelow(const std::string& path, const Task& task) {
    std::map<std::int64_t, RunEntry> found;
    for (const fs::path& folder : path.empty() ? m_roots : std::vector{located(path)}) {
        try {
            m_scratch.open(folder, task, {.onEntry = [&](const RunEntry& entry) { found[entry.id] = entry; }});
        } catch (const LibraryError&) {
            throw;
        } catch (const Error&) {
            if (!path.empty()) // A root need not hold a run yet.
                throw;
        }
    }
    std::vector<RunEntry> runs;
    std::ranges::transform(found, std::back_inserter(runs), [](const auto& each) { return each.second; });
    std::ranges::stable_sort(runs, [](const RunEntry& a, const RunEntry& b) {
        return a.loggedTime == b.loggedTime ? naturalLess(b.name, a.name) : a.loggedTime > b.loggedTime;
    });
    return runs;
}

RunPtr RunFinder::open(const std::string& name, int launch, const Task& task) {
    RunPtr run;
    if (const auto id = name.starts_with(idPrefix) ? parseInteger(name.substr(idPrefix.size())) : std::nullopt) {
        const std::optional<RunEntry> entry = m_scratch.entry(*id);
        if (!entry)
            throw Error("no run has that id; ids last as long as this server does, and find_runs gives them");
        run = m_scratch.refresh(*entry, task);
    } else {
        const Opened opened = m_scratch.open(located(name), task);
        if (opened.runs.size() != 1)
            throw Error(fmt::format("that path holds {} runs; find_runs lists them", opened.runs.size()));
        run = opened.run;
    }
    return withWhatWasRecorded(launch == 0 ? run : m_scratch.load(run->entry.id, launch));
}

RunPtr RunFinder::withWhatWasRecorded(const RunPtr& run) const {
    if (!m_ofUser || run->diagnoses.empty())
        return run;
    auto known = std::make_shared<Run>(*run);
    known->outcomes = m_ofUser->outcomesFor(run->entry.fingerprint);
    for (FixOutcome& outcome : known->outcomes)
        outcome.runName = "an earlier run";
    known->diagnoses.front() = withOutcomes(std::move(known->diagnoses.front()), known->outcomes);
    return known;
}

std::string RunFinder::relativePathOf(const RunEntry& entry) const {
    return isWithin(entry.path, m_roots.front()) ? fs::path(entry.path).lexically_relative(m_roots.front()).string()
                                                 : entry.path;
}

} // namespace runsleuth::mcp
