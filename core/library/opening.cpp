// From what a user gave to the runs that it holds.
#include "core/base/limits.h"
#include "core/base/paths.h"
#include "core/io/encoding.h"
#include "core/library/importer.h"
#include "core/library/keeper.h"
#include "core/library/library.h"
#include "core/library/naming.h"
#include "core/library/remote.h"
#include "core/library/transfer.h"
#include "core/patterns/table.h"
#include "core/platform/files.h"
#include "core/store/blob_pages.h"
#include "core/store/merge.h"
#include "core/verdict/diagnose.h"

#include <numeric>

namespace runsleuth {

namespace {

namespace fs = std::filesystem;

/// Runs are stored in turn, and now and then one waits for the disk. This many keep the cores busy meanwhile.
constexpr std::size_t mostRunsAtOnce = 8;

/// A larger run keeps the cores busy by itself, and several of them at once would take much memory. The runs of an
/// archive share its unpacking.
bool mayBeReadBesideOthers(const RunSource& source) {
    constexpr std::int64_t mostBytes = 2 * limits::mebibyte;
    return !source.archive && std::transform_reduce(source.files.begin(), source.files.end(), std::int64_t{0},
                                                    std::plus(), std::mem_fn(&Listed::size)) <= mostBytes;
}

RunSource locate(const std::string& target, const fs::path& cache, const Task& task) {
    std::error_code failure;
    const fs::path path = fs::canonical(target, failure);
    if (const auto remote = RemotePath::parse(target); failure && remote)
        return mirror(*remote, cache, task);
    if (failure)
        throw Error(target + ": " + failure.message());
    RunSource source{.key = {.name = toUtf8(path.filename().string()), .host = hostOf(path), .path = path},
                     .root = path};
    try {
        if (fs::is_directory(path)) {
            task.report("Looking through " + source.key.name, -1);
            source.files = listTree(LocalTree(path), task);
        } else if (fs::is_regular_file(path)) {
            source.root = path.parent_path();
            source.files = listFileAndCompanion(LocalTree(source.root), path.filename(), source.root.filename());
            // Either stream of a job opens the same run.
            source.key.name = toUtf8(source.files.back().path);
            source.key.path = source.root / source.files.back().path;
        } else {
            throw Error("neither a file nor a folder; to read a pipe, give `-` and send it to standard input");
        }
    } catch (const Error& error) {
        throw Error(target + ": " + error.what());
    }
    return source;
}

/// A folder's first run is then known by its own name and path, as it will be once it has neighbours.
RunSource withoutWrapping(RunSource source) {
    const std::size_t slash = source.files.empty() ? std::string::npos : source.files.front().path.find('/');
    if (slash == std::string::npos)
        return source;
    const std::string name = source.files.front().path.substr(0, slash);
    const auto isInside = [&](const Listed& file) {
        return file.path.starts_with(name + "/") && file.path != name + "/";
    };
    if (name == ".." || PatternTable::named("runs/parts").foundIn(name) || !std::ranges::all_of(source.files, isInside))
        return source;
    source.key.name = toUtf8(name);
    source.key.path = fs::path(source.key.path) / name;
    source.root /= name;
    for (Listed& file : source.files)
        file.path.erase(0, slash + 1);
    return source;
}

const RunEntry& chosenAmong(const std::vector<RunEntry>& runs) {
    return *std::ranges::max_element(runs, [](const RunEntry& a, const RunEntry& b) {
        const auto order = [](const RunEntry& run) { return std::pair(run.status == Status::Failed, run.loggedTime); };
        return order(a) == order(b) ? naturalLess(a.name, b.name) : order(a) < order(b);
    });
}

std::string asLastRead(const Error& trouble) {
    return std::string(trouble.what()) + ". This is the run as it was last read.";
}

/// `run` may be null where the hooks do not want it.
void take(Opened& opened, const RunEntry& entry, const RunPtr& run, const Library::Hooks& hooks) {
    opened.runs.push_back(entry);
    opened.run = run;
    if (hooks.onEntry)
        hooks.onEntry(entry);
    if (hooks.onRun)
        hooks.onRun(run);
}

} // namespace

/// The import of all that one path holds.
class Library::Importing {
    using Wanted = Keeper::Wanted;

public:
    Importing(Library& library, const std::string& target, const Task& task)
        : Importing(library, locate(target, library.m_cache, task), task) {}
    Importing(Library& library, RunSource whole, const Task& task)
        : m_library(library), m_task(task), m_whole(std::move(whole)), m_sources(splitRuns(m_whole, task)),
          m_surroundings{.path = m_whole.key.path} {
        for (const RunSource& source : m_sources)
            m_surroundings.runs.emplace(source.key.path, source.key.subRun);
    }

    Opened importAll(const Hooks& hooks) {
        const bool many = m_sources.size() > 1;
        if (!many && hooks.onProvisional)
            glance(hooks);
        Opened opened;
        const Task quiet([&](const std::string&, double) { m_task.throwIfCancelled(); });
        const Wanted wanted = hooks.onRun || !many ? Wanted::Run : Wanted::Entry;
        const auto takeResultOf = [&](const auto& importing) {
            Keeper::Imported imported;
            try {
                imported = importing();
            } catch (const LibraryError&) {
                throw;
            } catch (const Error& error) {
                opened.notices.emplace_back(error.what());
                return;
            }
            take(opened, imported.entry, imported.run, hooks);
        };
        JobsInTurn<Keeper::Imported> jobs;
        const auto finishJobs = [&](std::size_t mostLeft) {
            while (jobs.size() > mostLeft)
                takeResultOf([&] { return jobs.take(); });
        };
        Keeper& keeper = *m_library.m_main;
        for (std::size_t i = hooks.part; i < m_sources.size(); i += hooks.parts) {
            const RunSource& source = m_sources[i];
            if (many)
                m_task.report("Reading " + source.key.name,
                              static_cast<double>(i) / static_cast<double>(m_sources.size()));
            const bool besideOthers = many && mayBeReadBesideOthers(source) && !storedAt(keeper, source.key);
            finishJobs(besideOthers ? mostRunsAtOnce - 1 : 0);
            if (besideOthers)
                jobs.start([&](const Turn& turn) { return importOne(keeper, source, wanted, quiet, turn); });
            else
                takeResultOf([&] { return importOne(keeper, source, wanted, many ? quiet : m_task); });
        }
        finishJobs(0);
        if (std::string leftOut = logsLeftOut(m_whole, m_sources); !leftOut.empty())
            opened.notices.push_back(std::move(leftOut));
        if (!m_trouble.empty())
            opened.notices.push_back(m_trouble);
        return opened;
    }

    /// Its run is null where nothing has changed.
    Keeper::Imported refresh(const RunEntry& entry) {
        Keeper& keeper = m_library.keeperOf(entry.id);
        for (const RunSource& source : m_sources)
            if (source.key.path == entry.path && source.key.subRun == entry.subRun && source.key.host == entry.host)
                return withNotice(importOne(keeper, source, Wanted::RunIfChanged, m_task));
        // Its files now make up other runs, one of which takes it over.
        if (&keeper == m_library.m_main.get())
            importAll({});
        return {.entry = m_library.entry(entry.id).value_or(entry)};
    }

private:
    void glance(const Hooks& hooks) const {
        if (m_library.m_main->store().runAt(m_whole.key))
            return;
        MemoryBulk bulk;
        std::vector<FileFacts> ends = readEnds(m_whole, bulk, m_library.m_styles, m_task);
        if (ends.empty())
            return;
        Run run = diagnosedRun(m_whole.key, recordsOf(std::move(ends), bulk.pages()), m_library.m_knowledge, {});
        run.provisional = true;
        hooks.onProvisional(std::make_shared<Run>(std::move(run)));
    }

    Keeper::Imported importOne(Keeper& keeper, const RunSource& source, Wanted wanted, const Task& task,
                               const Turn& turn = {}) {
        try {
            return importInto(keeper, source, wanted, task, turn);
        } catch (const LibraryError& trouble) {
            if (&keeper != m_library.m_main.get())
                throw;
            turn.await();
            Keeper& shelf = m_library.shelfInstead(trouble, storedAt(keeper, source.key), task);
            m_trouble = withoutLibrary(trouble);
            return importInto(shelf, source, wanted, task, turn);
        }
    }

    Keeper::Imported importInto(Keeper& keeper, const RunSource& source, Wanted wanted, const Task& task,
                                const Turn& turn) const {
        Keeper::Imported imported;
        try {
            imported = keeper.import(source, m_surroundings, wanted, task, turn);
        } catch (const DamagedRun& damage) {
            imported.run = m_library.shown(keeper.importAnew(source, task),
                                           std::string(damage.what()) + ". The run was read again from its files.");
        }
        if (!imported.run)
            return {.entry = m_library.shown(imported.entry)};
        const RunPtr run = m_library.shown(imported.run);
        return {.entry = run->entry, .run = run};
    }

    static std::optional<RunEntry> storedAt(const Keeper& keeper, const RunEntry& key) {
        try {
            return keeper.store().runAt(key);
        } catch (const LibraryError&) {
            return std::nullopt;
        }
    }

    [[nodiscard]] Keeper::Imported withNotice(Keeper::Imported imported) const {
        if (imported.run)
            imported.run = m_library.shown(imported.run, m_trouble);
        return imported;
    }

    Library& m_library;
    const Task& m_task;
    RunSource m_whole;
    std::vector<RunSource> m_sources;
    Surroundings m_surroundings;
    std::string m_trouble; ///< Why the library did not take a run.
};

Opened Library::open(const std::string& target, const Task& task, const Hooks& hooks) {
    Opened opened;
    const auto takeOnly = [&](const RunPtr& run) { take(opened, run->entry, run, hooks); };
    if (target == "-") {
        FileStream input({});
        takeOnly(importText(input, "standard input", task));
        return opened;
    }
    const Meaning meaning = meaningOf(target, m_main->store());
    if (meaning.run) {
        takeOnly(refresh(*meaning.run, task));
    } else if (isLibraryFile(meaning.path)) {
        opened = openLibraryFile(meaning.path, false, task, hooks);
    } else {
        std::optional<Importing> importing;
        try {
            importing.emplace(*this, meaning.path, task);
        } catch (const Error& error) {
            // What was imported from a host still opens while the host is out of reach.
            const std::vector<RunEntry> known = runs();
            const auto remote = RemotePath::parse(meaning.path);
            const auto stored =
                std::ranges::find(known, remote ? remote->host + ":" + remote->path : meaning.path, addressOf);
            if (stored == known.end())
                throw;
            takeOnly(shown(load(stored->id), asLastRead(error)));
        }
        if (importing)
            opened = importing->importAll(hooks);
        if (opened.runs.empty() && hooks.parts == 1)
            throw Error(opened.notices.empty() ? target + ": holds no runs" : opened.notices.front());
    }
    opened.launchWasNamed = meaning.launch > 0;
    if (opened.launchWasNamed && opened.runs.size() > 1)
        refuseAsAmbiguous(target, opened.runs);
    if (!opened.runs.empty() && (opened.runs.size() > 1 || !opened.run || opened.launchWasNamed))
        opened.run = load(chosenAmong(opened.runs).id, meaning.launch);
    return opened;
}

Opened Library::import(const std::string& target, const Task& task, const Hooks& hooks) {
    requireWritable();
    return isLibraryFile(target) ? openLibraryFile(target, true, task, hooks) : open(target, task, hooks);
}

Opened Library::openOnly(const std::string& target, const Task& task) {
    Opened opened = open(target, task);
    if (opened.runs.empty())
        throw Error(target + ": holds no runs");
    if (opened.runs.size() > 1)
        refuseAsAmbiguous(target, opened.runs);
    return opened;
}

Opened Library::openLibraryFile(const std::string& file, bool merge, const Task& task, const Hooks& hooks) {
    std::error_code absent;
    if (fs::equivalent(file, path(), absent))
        throw Error(file + ": this is the library in use");
    Opened opened;
    try {
        Keeper& shelf = addShelf(file);
        settleAnnotations(shelf, task);
        std::vector<RunEntry> received = shelf.store().runs();
        std::ranges::sort(received, {}, &RunEntry::id);
        for (const RunEntry& entry : received) {
            task.report("Reading " + entry.name,
                        static_cast<double>(opened.runs.size()) / static_cast<double>(received.size()));
            const RunPtr run = merge ? keep(entry, task) : load(entry.id);
            take(opened, run->entry, run, hooks);
        }
    } catch (const DamagedRun& damage) {
        throw Error(file + ": " + damage.what());
    }
    return opened;
}

RunPtr Library::importText(ByteStream& text, const std::string& name, const Task& task) {
    // A stream can be read only once, so it is safe in a store of its own before the library is tried.
    Keeper reading(Store::temporary(), m_knowledge, m_styles);
    const RunEntry entry = *reading.store().run(reading.importText(text, name, task));
    try {
        return m_main->load(mergeRun(reading.store(), entry, m_main->store(), task), 0, task);
    } catch (const LibraryError& trouble) {
        Store& shelf = shelfInstead(trouble, std::nullopt, task).store();
        return shown(load(mergeRun(reading.store(), entry, shelf, task)), withoutLibrary(trouble));
    }
}

RunPtr Library::refresh(const RunEntry& entry, const Task& task, bool onlyIfChanged) {
    // It may have been moved, or brought up to date by another program.
    Keeper::Imported now{.entry = this->entry(entry.id).value_or(entry)};
    // A library from someone else may name any host, so only those that the user has opened are contacted.
    const std::optional<RemotePath> remote = remotePathOf(now.entry);
    const bool isReachable = remote ? wasVisited(*remote, m_cache) : isOnThisMachine(now.entry);
    const bool wasReceived = !now.entry.isKept && &keeperOf(entry.id) != spareShelf();
    try {
        if (isReachable && now.entry.isAtItsPath && !wasReceived)
            now = Importing(*this, addressOf(now.entry), task).refresh(now.entry);
    } catch (const LibraryError&) {
        throw;
    } catch (const Error& error) {
        if (onlyIfChanged)
            throw;
        return shown(load(entry.id), asLastRead(error));
    }
    if (now.run || (onlyIfChanged && now.entry.revision == entry.revision))
        return now.run;
    return load(now.entry.id);
}

std::optional<std::vector<RunEntry>> Library::runsIfChanged(const std::string& path, std::string& listing,
                                                            const Task& task) {
    RunSource whole = locate(path, m_cache, task);
    std::string present = listingOf(whole, m_styles);
    if (present == listing)
        return std::nullopt;
    std::vector<RunEntry> runs = Importing(*this, withoutWrapping(std::move(whole)), task).importAll({}).runs;
    listing = std::move(present);
    return runs;
}

} // namespace runsleuth
