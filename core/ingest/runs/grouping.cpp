#include "core/ingest/runs/grouping.h"

#include "core/base/numbers.h"
#include "core/base/paths.h"
#include "core/base/search.h"
#include "core/ingest/runs/links.h"
#include "core/ingest/runs/log_names.h"
#include "core/ingest/runs/own_files.h"
#include "core/patterns/table.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

namespace runsleuth {

namespace {

using Subfolders = std::map<std::string_view, ListedFiles>;
using Some = std::vector<const RunCandidate*>;

/// One console log can have a dated folder of metrics for each time that it was launched. More are a project's history.
constexpr std::size_t mostRelaunches = 8;

/// One folder, and what has been found under it so far.
struct Folder {
    std::string path;
    const ListedFiles& files;
    RunCandidates candidates;
    RunCandidate rest; ///< Its own records, and its subfolders that are only parts.
    bool hasHydraSettings = false;
};

Some among(const RunCandidates& candidates, const std::function<bool(const RunCandidate&)>& holds) {
    Some found;
    for (const RunCandidate& candidate : candidates)
        if (holds(candidate))
            found.push_back(&candidate);
    return found;
}

bool isSettings(const Listed* file) {
    return hasContent(file) && endsWithAny(file->path, {".json", ".yaml", ".yml", ".toml"}) &&
           !file->path.ends_with("error.json");
}

/// W&B and MLflow give each run a folder, and name it with the run's id.
std::optional<RunCandidate> trackedRunIn(const std::string& folder, std::string_view name, const ListedFiles& files) {
    constexpr std::size_t mlflowIdLength = 32;
    static const Pattern wandb(R"(^(?:offline-|dry)?run-\d{8}_\d{6}-(.+)$)");
    const auto parts = contains(name, "run-2") ? wandb.groups(name) : std::vector<std::string_view>();
    const bool isMlflow = name.size() == mlflowIdLength && name.find_first_not_of("0123456789abcdef") == name.npos &&
                          std::ranges::any_of(files, [](const Listed* file) {
                              return file->path.ends_with("/meta.yaml") || contains(file->path, "metrics/");
                          });
    if ((parts.empty() && !isMlflow) || std::ranges::none_of(files, hasContent))
        return std::nullopt;
    return RunCandidate{.folder = folder,
                        .lead = std::string(folderOf(folder)),
                        .records = isMlflow ? RunCandidate::Mlflow : RunCandidate::Wandb,
                        .tracker = isMlflow ? std::string() : std::string(parts[1]),
                        .files = files};
}

/// Takes the files of `output/` and `error/` for the folder's own, so that the two streams of a job meet.
void liftStreamFolders(const std::string& folder, Subfolders& subfolders, ListedFiles& own) {
    for (auto& [name, files] : subfolders) {
        const auto isThere = [&](const std::string& other) { return subfolders.contains(other); };
        if (!containsAny(name, {"out", "err", "logs"}) || std::ranges::none_of(otherStreamNames(name), isThere))
            continue;
        const std::size_t start = folder.size() + name.size() + 1;
        const auto lifted = std::ranges::stable_partition(
            files, [&](const Listed* file) { return contains(file->path.substr(start), "/"); });
        own.insert(own.end(), lifted.begin(), lifted.end());
        files.erase(lifted.begin(), lifted.end());
    }
}

/// Whether the one run in a subfolder is only a part of the run around it, as `tb/` and `rank3/` are.
bool isPart(std::string_view name, const RunCandidate& inside, const Subfolders& siblings) {
    // torchrun numbers the folders of ranks as Hydra numbers those of a sweep.
    if (parseInteger(name))
        return std::ranges::none_of(inside.files, isSettings) &&
               std::ranges::all_of(inside.consoles,
                                   [](const Listed* file) { return baseName(file->path).starts_with("std"); });
    // Ultralytics counts `train`, `train2`, `train3`.
    return PatternTable::named("runs/parts").foundIn(name) && !siblings.contains(std::string(name) + "2");
}

/// The process ids in the names of event files.
std::set<std::string_view> eventWriters(const ListedFiles& files) {
    static const Pattern name(R"(tfevents\.\d+\.(.+\.\d+)\.\d+(?:\.v2)?$)");
    std::set<std::string_view> writers;
    for (const Listed* file : files) {
        if (contains(file->path, "tfevents")) {
            const auto parts = name.groups(baseName(file->path));
            writers.insert(parts.empty() ? std::string_view() : parts[1]);
        }
    }
    return writers;
}

/// `add_scalars` and `add_hparams` make subfolders, which the process that writes the folder's own events fills.
bool isWrittenBy(const RunCandidate& inside, const std::set<std::string_view>& writers) {
    return !writers.empty() && inside.records == RunCandidate::Events &&
           std::ranges::includes(writers, eventWriters(inside.files));
}

/// With no other record of a launch for them to belong to.
bool isPileOfTables(const Folder& folder) {
    const auto isOneTable = [](const RunCandidate& each) {
        return each.records == RunCandidate::Table && !each.isWhole && !each.isRest;
    };
    return !folder.rest.has(~unsigned{RunCandidate::Table}) && std::ranges::all_of(folder.candidates, isOneTable);
}

class Grouper {
public:
    explicit Grouper(const Tree& tree) : m_tree(tree) {}

    [[nodiscard]] RunCandidates runsIn(const std::string& path, std::string_view name, const ListedFiles& files) const {
        if (std::optional<RunCandidate> tracked = trackedRunIn(path, name, files))
            return {std::move(*tracked)};
        Folder folder = gathered(path, files);
        if (!isOneRun(folder)) {
            if (isRunOfItsOwn(folder.rest))
                folder.candidates.push_back(std::exchange(folder.rest, {}));
            joinLinked(m_tree, path, folder.candidates);
            if (!isOneRun(folder))
                return std::move(folder.candidates);
        }
        return asOneRun(folder);
    }

private:
    [[nodiscard]] Folder gathered(const std::string& path, const ListedFiles& files) const {
        ListedFiles own;
        Subfolders subfolders;
        for (const Listed* file : files) {
            const std::string_view below = std::string_view(file->path).substr(path.size());
            const std::size_t slash = below.find('/');
            (slash == std::string_view::npos ? own : subfolders[below.substr(0, slash)]).push_back(file);
        }
        liftStreamFolders(path, subfolders, own);
        OwnFiles sorted = sortOwnFiles(m_tree, path, own);
        Folder folder{.path = path,
                      .files = files,
                      .candidates = std::move(sorted.launches),
                      .rest = std::move(sorted.rest),
                      .hasHydraSettings = subfolders.contains(".hydra")};
        const std::set<std::string_view> writers =
            subfolders.empty() ? std::set<std::string_view>() : eventWriters(own);
        for (const auto& [name, inside] : subfolders) {
            RunCandidates found = runsIn(path + std::string(name) + "/", name, inside);
            if (found.size() == 1)
                found.front().isPart = isPart(name, found.front(), subfolders) || isWrittenBy(found.front(), writers);
            if (found.empty() && name == ".hydra")
                folder.rest.files.insert(folder.rest.files.end(), inside.begin(), inside.end());
            for (RunCandidate& each : found) {
                // What stood apart in a folder of many runs is no part of the folder above.
                each.isPart = each.isPart && found.size() == 1;
                if (each.isPart && !each.isLaunch() && !each.has(RunCandidate::Wandb | RunCandidate::Mlflow))
                    folder.rest.absorb(each);
                else
                    folder.candidates.push_back(std::move(each));
            }
        }
        return folder;
    }

    /// Beside other runs, it takes more than a name to be one.
    [[nodiscard]] bool isRunOfItsOwn(RunCandidate& rest) const {
        std::ranges::stable_partition(
            rest.consoles, [](const Listed* file) { return !readLogName(baseName(file->path)).isErrorStream; });
        const auto launch = std::ranges::find_if(rest.consoles, [&](const Listed* file) {
            return readLogName(baseName(file->path)).namesTraining || glanceAt(m_tree, file).showsLaunch();
        });
        if (launch != rest.consoles.end()) {
            rest.lead = (*launch)->path;
            std::iter_swap(rest.consoles.begin(), launch);
            return true;
        }
        rest.consoles.clear();
        rest.records &= ~unsigned{RunCandidate::Console};
        rest.lead = folderOf(rest.folder);
        return rest.has(RunCandidate::Events | RunCandidate::TrainerState | RunCandidate::Mlflow);
    }

    [[nodiscard]] bool isOneRun(const Folder& folder) const {
        const RunCandidates& all = folder.candidates;
        if (all.size() < 2)
            return true;
        const auto count = [&](RunCandidate::Record kind) {
            return among(all, [&](const RunCandidate& each) { return each.has(kind); }).size();
        };
        const Some logs =
            among(all, [](const RunCandidate& each) { return each.has(RunCandidate::Console) && !each.isPart; });
        const Some jobs = among(all, &RunCandidate::isLaunch);
        const Some named = among(all, [](const RunCandidate& each) {
            return each.has(RunCandidate::Console) && !each.isPart && !each.isLaunch();
        });
        if (count(RunCandidate::Mlflow) > 1 || isPileOfTables(folder))
            return false;
        if (jobs.size() > 1 || named.size() > 1)
            return logs.size() >= std::max({jobs.size(), named.size(), count(RunCandidate::Wandb)}) &&
                   subfoldersAreParts(folder) && (areOneLaunch(folder, logs) || areResumes(folder, logs));
        return count(RunCandidate::Wandb) < 2 && subfoldersAreParts(folder) &&
               std::ranges::count_if(logs, &RunCandidate::isWhole) < 2;
    }

    /// Subfolders with names of their own are runs, unless they hold the metrics of the folder's one console log.
    static bool subfoldersAreParts(const Folder& folder) {
        const Some folders = among(
            folder.candidates, [](const RunCandidate& each) { return (each.isWhole || each.isRest) && !each.isPart; });
        const auto hasConsole = [](const RunCandidate* each) { return each->has(RunCandidate::Console); };
        if (folders.size() < 2 || std::ranges::all_of(folders, hasConsole))
            return true;
        const bool hasOwnRecord = folder.rest.has(RunCandidate::Console | RunCandidate::TrainerState) ||
                                  folders.size() < folder.candidates.size();
        if (!hasOwnRecord || std::ranges::any_of(folders, hasConsole))
            return false;
        std::set<unsigned> kinds;
        for (const RunCandidate* each : folders)
            kinds.insert(each->records);
        const auto stamped = [](const RunCandidate* each) { return isStamped(baseName(each->lead)); };
        return kinds.size() == folders.size() ||
               (folders.size() <= mostRelaunches && std::ranges::all_of(folders, stamped));
    }

    /// Several logs that one launch wrote.
    [[nodiscard]] bool areOneLaunch(const Folder& folder, const Some& logs) const {
        std::set<std::string> jobs;
        for (const RunCandidate* log : logs) {
            const std::string_view below = std::string_view(log->lead).substr(folder.path.size());
            if (contains(below, "/") || (log->isWhole && std::ranges::any_of(log->files, isSettings)))
                return false;
            if (log->isJob)
                jobs.insert(log->job.empty() ? log->lead : log->job.substr(0, log->job.find('_')));
        }
        const bool areFiles = std::ranges::none_of(logs, &RunCandidate::isWhole);
        return jobs.size() < 2 &&
               ((folder.hasHydraSettings && areFiles && jobs.empty()) || areRanksOfOneLaunch(m_tree, logs));
    }

    /// Launches of one name, beside a checkpoint, of which each but the first says that it went on from one.
    [[nodiscard]] bool areResumes(const Folder& folder, const Some& logs) const {
        const auto isCheckpoint = [](const Listed* file) {
            return file->skipped == "a checkpoint" || file->path.ends_with("trainer_state.json");
        };
        if (std::ranges::none_of(folder.files, isCheckpoint))
            return false;
        const std::string shape = shapeOfName(logs.front()->lead);
        std::size_t fresh = 0;
        return std::ranges::all_of(logs, [&](const RunCandidate* log) {
            if (shapeOfName(log->lead) != shape || !(log->isJob || isStamped(baseName(log->lead))))
                return false;
            const auto resumes = [&](const Listed* file) { return glanceAt(m_tree, file).resumes(); };
            return std::ranges::any_of(log->consoles, resumes) || ++fresh == 1;
        });
    }

    static RunCandidates asOneRun(Folder& folder) {
        const RunCandidates& all = folder.candidates;
        const bool hasSettings = std::ranges::any_of(folder.rest.files, isSettings);
        // A folder that only wraps another adds nothing to the run.
        if (all.size() == 1 && all.front().isWhole && !all.front().isPart && folder.rest.records == 0 && !hasSettings)
            return std::move(folder.candidates);
        RunCandidate run{.folder = folder.path, .lead = std::string(folderOf(folder.path))};
        run.absorb(folder.rest);
        for (const RunCandidate& each : all)
            run.absorb(each);
        // A launch that Hydra set up, and that then logged nothing to tell it by.
        if (run.records == 0 && folder.hasHydraSettings)
            for (const Listed* file : folder.rest.files)
                if (hasContent(file) && file->path.ends_with(".log"))
                    run.absorb({.records = RunCandidate::Console, .consoles = {file}});
        run.files = folder.files;
        return run.records == 0 ? RunCandidates() : RunCandidates{std::move(run)};
    }

    const Tree& m_tree;
};

} // namespace

RunCandidates groupIntoRuns(const Tree& tree, const std::string& rootName, const ListedFiles& files) {
    return Grouper(tree).runsIn("", rootName, files);
}

} // namespace runsleuth
