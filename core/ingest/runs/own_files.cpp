#include "core/ingest/runs/own_files.h"

#include "core/base/paths.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/base/time.h"
#include "core/ingest/runs/data_sets.h"
#include "core/ingest/runs/log_names.h"
#include "core/patterns/pattern.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <unordered_map>

namespace runsleuth {

namespace {

/// The ranks of a job are started together, though a slow node may take minutes to print its first line.
constexpr double mostSecondsBetweenRanks = 600;
/// Enough logs to tell the ranks of one launch from a pile of launches.
constexpr std::size_t logsAskedForRanks = 8;

/// The files whose names point to the same launch.
struct Group {
    RunCandidate candidate;
    bool hasOutput = false;
    bool hasErrors = false;
    bool namesTraining = false;
};

bool isCompressed(const Listed* file) {
    return endsWithAny(file->path, {".gz", ".zst", ".xz", ".bz2"});
}

bool isOutputOfNohup(const Tree& tree, const Listed* file) {
    constexpr std::string_view banner = "nohup: ";
    if (baseName(file->path) == "nohup.out")
        return glanceAt(tree, file).showsLaunch();
    return tree.peek(file->path, 0, banner.size()) == banner;
}

std::string wandbIdOf(std::string_view name) {
    name.remove_suffix(std::string_view(".wandb").size());
    return std::string(name.starts_with("run-") ? name.substr(name.find('-') + 1) : name);
}

unsigned recordIn(const Tree& tree, const Listed* file) {
    const std::string_view name = baseName(file->path);
    if (contains(name, "tfevents"))
        return RunCandidate::Events;
    if (name == "trainer_state.json")
        return RunCandidate::TrainerState;
    if (name.ends_with(".db") && contains(name, "ml"))
        return RunCandidate::Mlflow;
    const bool isTable = endsWithAny(name, {".csv", ".tsv", ".jsonl", ".log.json"}) &&
                         (name.starts_with("metrics.") || glanceAt(tree, file).showsMetrics());
    return isTable ? unsigned{RunCandidate::Table} : 0U;
}

/// The first line without its numbers. Empty for all but a table of losses that is named for a launch, as `lr0.1.csv`
/// is and neither `val.csv` nor `rank1.csv`.
std::string columnsOfLaunchTable(const Tree& tree, const Listed* file) {
    static const Pattern ofAPart(
        R"((?i)(?:^|[^a-z])(?:val|valid|validation|test|eval|dev|epoch|step|part|gpu)(?:[^a-z]|$))");
    static const Pattern number(R"(-?\d[\d.]*(?:e[-+]?\d+)?)");
    const std::string_view name = baseName(file->path);
    if (!hasContent(file) || !endsWithAny(name, {".csv", ".tsv", ".jsonl"}) || ofAPart.foundIn(name))
        return {};
    if (const LogName read = readLogName(name); read.isGeneric || read.isOfRank || read.isAccessory || read.isRotated)
        return {};
    const Glance glance = glanceAt(tree, file);
    const std::string header = glance.showsMetrics() ? lower(glance.lines().front()) : "";
    return contains(header, "loss") && containsAny(header, {"step", "epoch", "iter"}) ? number.replaceAll(header, "")
                                                                                      : "";
}

class Sorter {
public:
    Sorter(const Tree& tree, const std::string& folder) : m_tree(tree), m_folder(folder) {
        m_own.rest = {.folder = folder, .isWhole = false, .isRest = true, .isPart = true};
    }

    OwnFiles sort(const ListedFiles& files) {
        ListedFiles others;
        for (const Listed* file : files) {
            const std::string_view name = baseName(file->path);
            const FileKind kind = file->skipped.empty() ? fileKindOf(name) : FileKind::Other;
            if (hasContent(file) && name.ends_with(".wandb"))
                addTracker(file, wandbIdOf(name));
            else if (kind == FileKind::Other || !addLog(file, kind, readLogName(name)))
                others.push_back(file);
        }
        const std::vector<bool> launched = whichWereLaunched();
        if (m_own.launches.empty() && m_own.rest.consoles.empty() &&
            std::ranges::find(launched, true) == launched.end())
            takePileOfTables(others);
        for (const Listed* file : others) {
            const std::optional<std::size_t> group = groupBeside(file);
            addRecord(group && launched[*group] ? m_groups[*group].candidate : m_own.rest, file);
        }
        for (std::size_t i = 0; i < m_groups.size(); ++i) {
            RunCandidate& candidate = m_groups[i].candidate;
            candidate.isJob = candidate.isJob || !candidate.job.empty();
            if (launched[i])
                m_own.launches.push_back(std::move(candidate));
            else
                addStray(candidate);
        }
        return std::move(m_own);
    }

private:
    void addTracker(const Listed* file, std::string id) {
        m_own.launches.push_back({.folder = m_folder,
                                  .lead = file->path,
                                  .isWhole = false,
                                  .records = RunCandidate::Wandb,
                                  .tracker = std::move(id),
                                  .files = {file}});
    }

    /// With no log around, tables with the same columns and names of their own are a launch each.
    void takePileOfTables(ListedFiles& files) {
        std::map<std::string, ListedFiles> byColumns;
        for (const Listed* file : files) {
            if (contains(baseName(file->path), "tfevents"))
                return;
            if (std::string columns = columnsOfLaunchTable(m_tree, file); !columns.empty())
                byColumns[std::move(columns)].push_back(file);
        }
        if (byColumns.empty())
            return;
        const ListedFiles& pile =
            std::ranges::max_element(byColumns, {}, [](const auto& alike) { return alike.second.size(); })->second;
        if (pile.size() < 2)
            return;
        for (const Listed* file : pile)
            m_own.launches.push_back({.folder = m_folder,
                                      .lead = file->path,
                                      .isWhole = false,
                                      .records = RunCandidate::Table,
                                      .files = {file}});
        const std::set<const Listed*> taken(pile.begin(), pile.end());
        std::erase_if(files, [&](const Listed* file) { return taken.contains(file); });
    }

    /// False for a file that is no console log, by its name.
    bool addLog(const Listed* file, FileKind kind, const LogName& name) {
        if (name.isAccessory)
            return false;
        const bool isDetached = hasContent(file) && !name.isJobOutput && !name.isOfRank && !name.isOfService &&
                                isOutputOfNohup(m_tree, file);
        if (name.isGeneric && !isDetached) {
            m_own.rest.files.push_back(file);
            const bool isSure = (kind == FileKind::Log && !isDataFolder(baseName(folderOf(m_folder)))) || name.isOfRank;
            if (hasContent(file) && (isSure || glanceAt(m_tree, file).showsLaunch())) {
                m_own.rest.consoles.push_back(file);
                m_own.rest.records |= RunCandidate::Console;
            }
            return true;
        }
        const auto [known, isNew] = m_index.try_emplace(name.job.empty() ? name.stem : name.job, m_groups.size());
        if (isNew)
            m_groups.push_back({.candidate = {.folder = m_folder, .isWhole = false, .records = RunCandidate::Console}});
        Group& group = m_groups[known->second];
        if (isNew || !(name.isErrorStream || name.isRotated))
            group.candidate.lead = file->path;
        group.candidate.isDetached = group.candidate.isDetached || isDetached;
        group.candidate.job = name.job;
        group.candidate.files.push_back(file);
        if (hasContent(file))
            group.candidate.consoles.push_back(file);
        if (kind == FileKind::Log) {
            group.candidate.isJob = group.candidate.isJob || name.isJobOutput;
            group.namesTraining = group.namesTraining || name.namesTraining || name.isOfRank || isCompressed(file);
            (name.isErrorStream ? group.hasErrors : group.hasOutput) |= hasContent(file);
        }
        return true;
    }

    /// A launch can die before it prints anything to tell it by, so one of a series vouches for the others.
    [[nodiscard]] std::vector<bool> whichWereLaunched() const {
        const auto shape = [](const Group& group) { return shapeOfName(baseName(group.candidate.lead)); };
        std::vector<bool> launched(m_groups.size());
        std::set<std::string> series;
        for (std::size_t i = 0; i < m_groups.size(); ++i) {
            const Group& group = m_groups[i];
            const ListedFiles& consoles = group.candidate.consoles;
            if (consoles.empty())
                continue;
            launched[i] =
                group.candidate.isLaunch() || group.namesTraining || (group.hasOutput && group.hasErrors) ||
                series.contains(shape(group)) ||
                std::ranges::any_of(consoles, [&](const Listed* file) { return glanceAt(m_tree, file).showsLaunch(); });
            if (launched[i] && !group.candidate.isJob)
                series.insert(shape(group));
        }
        for (std::size_t i = 0; i < m_groups.size(); ++i)
            if (!launched[i] && !m_groups[i].candidate.consoles.empty())
                launched[i] = series.contains(shape(m_groups[i]));
        return launched;
    }

    /// `lr3.csv`, `lr3_monitor.csv` and `gpu_4711203.csv` go with the logs of those names.
    [[nodiscard]] std::optional<std::size_t> groupBeside(const Listed* file) const {
        if (m_groups.empty() || !file->skipped.empty())
            return std::nullopt;
        const LogName name = readLogName(baseName(file->path));
        for (const std::string& key : {name.job, name.stem, name.stem.substr(0, name.stem.rfind(' '))})
            if (const auto found = m_index.find(key); found != m_index.end())
                return found->second;
        return std::nullopt;
    }

    void addRecord(RunCandidate& candidate, const Listed* file) const {
        candidate.files.push_back(file);
        const bool needsLook = !candidate.has(RunCandidate::Console | RunCandidate::Table) ||
                               !endsWithAny(file->path, {".csv", ".tsv", ".jsonl"});
        if (hasContent(file) && needsLook)
            candidate.records |= recordIn(m_tree, file);
    }

    void addStray(const RunCandidate& stray) {
        m_own.rest.files.insert(m_own.rest.files.end(), stray.files.begin(), stray.files.end());
    }

    const Tree& m_tree;
    const std::string& m_folder;
    OwnFiles m_own;
    std::vector<Group> m_groups;
    std::unordered_map<std::string, std::size_t> m_index; ///< By job or stem.
};

} // namespace

OwnFiles sortOwnFiles(const Tree& tree, const std::string& folder, const ListedFiles& files) {
    return Sorter(tree, folder).sort(files);
}

bool areRanksOfOneLaunch(const Tree& tree, const std::vector<const RunCandidate*>& logs) {
    std::set<std::string> seen;
    std::optional<std::int64_t> start;
    std::size_t asked = 0;
    std::size_t ranked = 0;
    for (const std::size_t index : spreadOver(logs.size(), logsAskedForRanks)) {
        std::set<std::string> ranks;
        for (const Listed* file : logs[index]->consoles | std::views::take(2)) {
            const Glance glance = glanceAt(tree, file);
            ranks.merge(glance.ranks());
            const std::optional<std::int64_t> time = glance.startTime();
            if (time && start && std::abs(secondsBetween(*start, *time)) > mostSecondsBetweenRanks)
                return false;
            start = start ? start : time;
        }
        ++asked;
        ranked += ranks.empty() ? 0 : 1;
        seen.merge(ranks);
        if (!ranks.empty()) // What is left was seen in another log.
            return false;
    }
    return ranked >= 2 && ranked * 2 > asked;
}

} // namespace runsleuth
