#include "core/library/library.h"

#include "core/library/history.h"
#include "core/library/keeper.h"
#include "core/library/naming.h"
#include "core/library/remote.h"
#include "core/library/transfer.h"
#include "core/platform/folders.h"
#include "core/series/sweep.h"
#include "core/store/merge.h"

#include <fmt/core.h>

namespace runsleuth {

namespace fs = std::filesystem;

LibraryOptions LibraryOptions::ofUser() {
    const std::string chosen = environmentVariable("RUNSLEUTH_DB");
    return {.file = chosen.empty() ? defaultLibrary() : fs::path(chosen),
            .ruleFolders = {configFolder() / "rules"},
            .styleFolder = configFolder() / "console",
            .cache = cacheFolder()};
}

Library::Library(const LibraryOptions& options)
    : m_knowledge(KnowledgeBase::load(options.ruleFolders)),
      m_readingAhead(std::async(&KnowledgeBase::readAhead, &m_knowledge)),
      m_styles(ConsoleStyles::load(options.styleFolder)), m_cache(options.cache), m_sources(options.sourceFolders),
      m_keeping(options.keeping) {
    try {
        m_main = std::make_unique<Keeper>(options.file.empty() ? Store::temporary() : Store::open(options.file),
                                          m_knowledge, m_styles, m_sources);
        settleAnnotations(*m_main, Task());
    } catch (const LibraryError& error) {
        if (m_keeping != Keeping::IfPossible)
            throw;
        m_trouble = withoutLibrary(error);
        m_main = std::make_unique<Keeper>(Store::temporary(), m_knowledge, m_styles, m_sources);
    }
}

Library::~Library() = default;

Keeper& Library::keeperOf(std::int64_t id) const {
    const std::scoped_lock lock(m_mutex);
    const std::int64_t shelf = id / Store::idRange;
    return shelf >= 1 && shelf <= std::ssize(m_shelves) ? *m_shelves[shelf - 1] : *m_main;
}

Keeper& Library::addShelf(const fs::path& file) {
    const std::scoped_lock lock(m_mutex);
    const std::int64_t firstId = (std::ssize(m_shelves) + 1) * Store::idRange;
    return *m_shelves.emplace_back(
        std::make_unique<Keeper>(Store::temporary(firstId, file), m_knowledge, m_styles, m_sources));
}

Keeper& Library::shelfInstead(const LibraryError& trouble, const std::optional<RunEntry>& known, const Task& task) {
    Store& store = m_main->store();
    if (!store.isReadOnly())
        store.giveSpaceBack();
    if (m_keeping == Keeping::Required || (m_keeping == Keeping::UnlessReadOnly && !store.isReadOnly()))
        throw trouble;
    const std::scoped_lock lock(m_mutex);
    if (m_spareShelf == nullptr)
        m_spareShelf = &addShelf();
    try {
        if (known)
            mergeRun(store, *known, m_spareShelf->store(), task);
    } catch (const LibraryError&) { // NOLINT(bugprone-empty-catch): the run is then shown without its history.
    }
    return *m_spareShelf;
}

const Keeper* Library::spareShelf() const {
    const std::scoped_lock lock(m_mutex);
    return m_spareShelf;
}

RunEntry Library::shown(RunEntry entry) const {
    entry.isKept = &keeperOf(entry.id) == m_main.get();
    return entry;
}

RunPtr Library::shown(const RunPtr& run, const std::string& notice) const {
    if (notice.empty() && shown(run->entry).isKept)
        return run;
    auto marked = std::make_shared<Run>(*run);
    marked->entry = shown(run->entry);
    if (!notice.empty())
        marked->notices.push_back(notice);
    return marked;
}

RunPtr Library::load(std::int64_t id, int launch) {
    const Task task;
    Keeper& keeper = keeperOf(id);
    try {
        return shown(keeper.load(id, launch, task));
    } catch (const DamagedRun& damage) {
        throw DamagedRun(damage, entry(id).value_or(RunEntry()).name);
    } catch (const LibraryError& trouble) {
        // Its verdict was out of date, and the new one could not be written.
        const std::optional<RunEntry> known = keeper.store().run(id);
        if (&keeper != m_main.get() || !known)
            throw;
        Keeper& shelf = shelfInstead(trouble, known, task);
        const std::optional<RunEntry> copy = counterpartOf(*known, shelf.store());
        if (!copy)
            throw;
        return shown(shelf.load(copy->id, launch, task));
    }
}

std::optional<RunEntry> Library::entry(std::int64_t id) const {
    const std::optional<RunEntry> found = keeperOf(id).store().run(id);
    return found ? std::optional(shown(*found)) : std::nullopt;
}

RunEntry Library::find(const std::string& name) const {
    return storedRunMeant(name, m_main->store());
}

std::vector<RunEntry> Library::runs() const {
    return m_main->store().runs();
}

bool Library::isJudged(const RunEntry& entry) const {
    return m_main->isJudged(entry);
}

std::vector<std::string> Library::updateVerdicts(const Task& task) {
    std::vector<RunEntry> stale = runs();
    std::erase_if(stale, [&](const RunEntry& run) { return isJudged(run); });
    std::vector<std::string> troubles;
    for (std::size_t i = 0; i < stale.size(); ++i) {
        task.report("Applying new rules", static_cast<double>(i) / static_cast<double>(stale.size()));
        try {
            m_main->judge(stale[i].id, task);
        } catch (const DamagedRun& damage) {
            troubles.emplace_back(DamagedRun(damage, stale[i].name).what());
        } catch (const LibraryError& error) {
            troubles.push_back(std::string(error.what()) + "; so some verdicts are those of earlier rules");
            break;
        }
    }
    return troubles;
}

std::optional<RunEntry> Library::similarSuccess(const Run& run) const {
    return mostSimilarSuccess(run, m_main->store());
}

std::vector<FixOutcome> Library::outcomesFor(const std::string& fingerprint) const {
    return m_main->store().outcomesFor(fingerprint);
}

std::vector<Trial> Library::trialsOf(const Run& run) {
    // A launch brings the earlier ones of its recording with it.
    std::vector<Trial> trials = runsleuth::trialsOf(run);
    for (int launch = run.launch - static_cast<int>(trials.size()); launch > 0;) {
        const std::vector<Trial> earlier = runsleuth::trialsOf(*load(run.entry.id, launch));
        trials.insert(trials.begin(), earlier.begin(), earlier.end());
        launch -= static_cast<int>(earlier.size());
    }
    int number = 0;
    for (Trial& trial : trials) {
        trial.launch = ++number;
        if (trials.size() > 1)
            trial.name = fmt::format("{} (attempt {})", run.entry.name, number);
    }
    return trials;
}

void Library::forget(const RunEntry& entry) {
    writableStore(entry).forget(entry.id);
    std::error_code ignored;
    if (const std::optional<RemotePath> remote = remotePathOf(entry))
        fs::remove_all(mirrorFolder(*remote, m_cache), ignored);
}

void Library::requireWritable() const {
    m_main->store().requireWritable();
}

Store& Library::writableStore(const RunEntry& entry) const {
    requireWritable();
    if (!shown(entry).isKept)
        throw Error(entry.name + ": it is only on show, and not in the library; import it first");
    return m_main->store();
}

fs::path Library::path() const {
    return m_main->store().path();
}

std::int64_t Library::sizeInBytes() const {
    return m_main->store().sizeInBytes();
}

std::vector<std::string> Library::problems() const {
    std::vector<std::string> all = m_knowledge.problems;
    all.insert(all.end(), m_styles.problems.begin(), m_styles.problems.end());
    if (!m_trouble.empty())
        all.insert(all.begin(), m_trouble);
    return all;
}

} // namespace runsleuth
