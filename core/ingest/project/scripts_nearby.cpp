#include "core/ingest/project/scripts_nearby.h"

#include "core/base/paths.h"
#include "core/ingest/formats/launch_script.h"
#include "core/ingest/project/remembered.h"

#include <algorithm>
#include <array>
#include <set>

namespace runsleuth {

namespace {

using Commands = std::vector<ScriptCommand>;

constexpr std::array scriptFolders{"", "scripts/", "slurm/", "jobs/", "sbatch/"};

Commands commandsOf(const CodePlace& place, const std::string& name) {
    static Remembered<Commands> remembered;
    const std::optional<std::filesystem::path> path = place.locate(name);
    if (!path)
        return {};
    return remembered.of(*path, name, [&] { return launchesIn(place.read(name).value_or(TextFile()).text, name); });
}

std::int64_t timeOfChange(const std::filesystem::path& path) {
    return statusOf(path).value_or(FileStatus{.modified = unknown}).modified;
}

/// A script that is edited and submitted in turns is older than all of its jobs, and has the values of only one.
bool startedOthers(const ScriptCommand& command, std::int64_t changed, const CodePlace& folder,
                   const std::set<std::string>& logs) {
    return std::ranges::any_of(folder.namesIn(""), [&](const std::string& name) {
        return !logs.contains(name) && writesTo(command, name) && timeOfChange(folder.root / name) >= changed;
    });
}

} // namespace

std::vector<ScriptCommand> commandsNearby(const CodeSearch& search, const std::vector<CodePlace>& places) {
    const auto own =
        std::ranges::find_if(places, [](const CodePlace& each) { return each.kind != CodePlace::Kind::Given; });
    std::set<std::string> logs;
    for (const FileFacts* file : search.files) {
        if (!file->commands.empty())
            return {};
        if (file->format == "console" && folderOf(file->path).empty())
            logs.insert(file->path);
    }
    const auto isWrittenBy = [&](const ScriptCommand& command) {
        return std::ranges::any_of(logs, [&](const std::string& log) { return writesTo(command, log); });
    };
    // A run with a folder of its own has its script there, and its log may have the name of every other run's.
    std::error_code failure;
    if (logs.empty() || own == places.end() || search.wasRelaunched ||
        std::filesystem::is_directory(search.run, failure))
        return {};
    Commands found;
    for (auto place = own; place != places.end(); ++place) {
        for (const std::string folder : scriptFolders) {
            for (const std::string& name : place->namesIn(folder)) {
                Commands commands = isNamedLikeScript(name) ? commandsOf(*place, folder + name) : Commands();
                std::erase_if(commands, std::not_fn(isWrittenBy));
                const std::int64_t changed = commands.empty() ? unknown : timeOfChange(place->root / folder / name);
                if (!commands.empty() &&
                    (changed > search.began || startedOthers(commands.front(), changed, *own, logs)))
                    return {};
                found.insert(found.end(), commands.begin(), commands.end());
            }
        }
    }
    return found;
}

} // namespace runsleuth
