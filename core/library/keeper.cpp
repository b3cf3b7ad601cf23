#include "core/library/keeper.h"

#include "core/base/phrases.h"
#include "core/base/running_hash.h"
#include "core/base/time.h"
#include "core/ingest/formats/read_file.h"
#include "core/library/code_search.h"
#include "core/library/history.h"
#include "core/library/importer.h"
#include "core/library/project.h"
#include "core/library/restarts.h"
#include "core/platform/host.h"
#include "core/series/run_outline.h"
#include "core/store/segment_writer.h"
#include "core/verdict/advice/release_adviser.h"
#include "core/verdict/diagnose.h"

#include <fmt/core.h>

#include <future>

namespace runsleuth {

namespace {

class HashedStream final : public ByteStream {
public:
    explicit HashedStream(ByteStream& inner) : m_inner(inner) {}
    std::string_view next() override {
        const std::string_view bytes = m_inner.next();
        hash.add(bytes);
        return bytes;
    }

    RunningHash hash;

private:
    ByteStream& m_inner;
};

std::vector<FileFacts> factsOf(const StoredFiles& files) {
    std::vector<FileFacts> all;
    for (const StoredFile& file : files) {
        if (file.leftBehind) {
            all.push_back({.path = file.path, .skipped = "from an earlier launch"});
            continue;
        }
        all.insert(all.end(), file.facts.begin(), file.facts.end());
        all.back().earlierLines = file.earlierLines;
    }
    return all;
}

WriteTimes writeTimesOf(const StoredFiles& files) {
    WriteTimes times;
    for (const StoredFile& file : files)
        if (const bool isPacked = !file.onDisk.empty() && file.inode.empty();
            file.modified > 0 && !file.leftBehind && !isPacked)
            times[file.path] = file.modified;
    return times;
}

bool hasChanged(const StoredFiles& files) {
    return std::ranges::any_of(files, &StoredFile::changed);
}

/// Whether packing them takes longer than starting a thread.
bool isWorthAThread(const StoredFiles& files) {
    constexpr std::int64_t fewestBytes = std::int64_t{1} << 20U;
    return std::ranges::any_of(files, [](const StoredFile& file) { return file.changed && file.size >= fewestBytes; });
}

} // namespace

Keeper::Keeper(std::unique_ptr<Store> store, const KnowledgeBase& knowledge, const ConsoleStyles& styles,
               std::vector<std::filesystem::path> sources)
    : m_store(std::move(store)), m_knowledge(knowledge), m_styles(styles),
      m_version(knowledge.version + "/" + versionOfReaders(styles)), m_sources(std::move(sources)) {}

Keeper::Imported Keeper::import(const RunSource& source, const Surroundings& surroundings, Wanted wanted,
                                const Task& task, const Turn& turn) {
    const std::string listing = listingOf(source, m_styles);
    const auto whole = [](const RunPtr& run) { return Imported{.entry = run->entry, .run = run}; };
    return untilNotOvertaken([&]() -> Imported {
        const std::optional<RunEntry> known = m_store->runAt(source.key);
        if (known && known->listing == listing)
            return wanted == Wanted::Run || !isJudged(*known) ? whole(load(known->id, 0, task))
                                                              : Imported{.entry = *known};
        const RunPtr run = update(known, source, surroundings, task, turn);
        const std::optional<RunEntry> entry = wanted == Wanted::Entry ? m_store->run(run->entry.id) : std::nullopt;
        return entry ? Imported{.entry = *entry} : whole(withHistory(*run));
    });
}

RunPtr Keeper::update(const std::optional<RunEntry>& known, const RunSource& source, const Surroundings& surroundings,
                      const Task& task, const Turn& turn) {
    std::optional<Judged> stored = known ? std::optional(judged(known->id, task)) : std::nullopt;
    const StoredFiles storedFiles = stored ? m_store->files(stored->last.id) : StoredFiles();
    SegmentWriter writer(*m_store);
    const auto checkpointOf = [&](const std::string& path) { return m_store->checkpoint(stored->last.id, path); };
    StoredFiles onDisk =
        readListedFiles(source, storedFiles, checkpointOf, {.sink = writer, .styles = m_styles, .task = task});
    if (!stored)
        requireSomethingRead(addressOf(source.key), onDisk);
    writer.flush();

    const auto pages = m_store->pages();
    const auto reconciledWith = [&](const StoredFiles& files) {
        const std::vector<StoredLaunch> launches = m_store->launches(stored->entry.id);
        if (launches.empty())
            throw Overtaken(stored->entry.name + ": the run was removed while it was being read");
        return reconcile(files, launches.back().launch, onDisk, Likeness(*pages, *pages));
    };
    std::optional<Reconciled> reconciled = stored ? std::optional(reconciledWith(storedFiles)) : std::nullopt;
    if (!reconciled || reconciled->restart) {
        if (const std::optional<FormerPlace> former = findFormerPlace(*m_store, source, onDisk, surroundings, task)) {
            turn.await();
            m_store->move(former->run, former->recording, source.key);
            for (StoredFile& file : onDisk)
                file.changed = true;
            stored = judged(former->run.id, task);
            reconciled = reconciledWith(m_store->files(stored->last.id));
        }
    }

    RunEntry entry = stored ? stored->entry : source.key;
    entry.listing = hasUnreadable(onDisk) ? "" : listingOf(source, m_styles);
    std::vector<Publication> states;
    if (reconciled && (!reconciled->restart || hasChanged(reconciled->files)))
        states.push_back(
            {.recording = stored->last, .files = std::move(reconciled->files), .renames = reconciled->renames});
    if (!reconciled || reconciled->restart)
        states.push_back(
            {.recording = nextRecording(entry), .files = std::move(reconciled ? *reconciled->restart : onDisk)});
    return publish(entry, std::move(states), true, task, turn);
}

RunPtr Keeper::importAnew(const RunSource& source, const Task& task) {
    return untilNotOvertaken([&] {
        RunEntry entry = m_store->runAt(source.key).value_or(source.key);
        SegmentWriter writer(*m_store);
        StoredFiles files = readListedFiles(source, {}, {}, {.sink = writer, .styles = m_styles, .task = task});
        requireSomethingRead(addressOf(source.key), files);
        writer.flush();
        entry.listing = listingOf(source, m_styles);
        return withHistory(
            *publish(entry, {{.recording = nextRecording(entry), .files = std::move(files)}}, true, task));
    });
}

std::int64_t Keeper::importText(ByteStream& text, const std::string& name, const Task& task) {
    constexpr std::size_t hashInName = 6;
    SegmentWriter writer(*m_store);
    HashedStream hashed(text);
    const StoredFiles files{{.path = name,
                             .readersVersion = versionOfReaders(m_styles),
                             .facts = readStream(hashed, name, {.sink = writer, .styles = m_styles, .task = task})}};
    requireSomethingRead(name, files);
    writer.flush();
    RunEntry entry{.name = name + " " + hashed.hash.hex().substr(0, hashInName), .subRun = hashed.hash.hex()};
    std::vector<Publication> states{{.recording = nextRecording(entry), .files = files}};
    m_store->publish(entry, states);
    return entry.id;
}

Recording Keeper::nextRecording(const RunEntry& entry) const {
    // Another machine's clock may be ahead of ours.
    const std::vector<Recording> earlier = entry.id == 0 ? std::vector<Recording>() : m_store->recordings(entry.id);
    return {.uuid = newUuid(), .began = std::max(currentTime(), earlier.empty() ? 0 : earlier.back().began + 1)};
}

RunPtr Keeper::publish(RunEntry& entry, std::vector<Publication> publications, bool isOnDisk, const Task& task,
                       const Turn& turn) {
    if (entry.project.empty())
        entry.project = projectOf(entry);
    if (Publication& last = publications.back(); isOnDisk || !m_sources.empty()) {
        const Code known = last.recording.id == 0 ? Code() : m_store->code(last.recording.id);
        if (Code code = findCode(codeSearchFor(entry, last.files, isOnDisk, m_sources), known); code != known)
            last.code = std::move(code);
    }
    std::shared_ptr<Run> run;
    for (Publication& state : publications) {
        auto packing = std::async(isWorthAThread(state.files) ? std::launch::async : std::launch::deferred,
                                  &Publication::pack, &state);
        state.judged = run = std::make_shared<Run>(diagnosed(entry, state));
        state.outline = outlineOf(*run);
        state.recording.judgedWith = m_version;
        packing.get();
    }
    turn.await();
    task.throwIfCancelled();
    m_store->publish(entry, publications);
    run->entry.id = entry.id;
    run->recording = publications.back().recording.id;
    if (const std::scoped_lock lock(m_mutex); !m_sources.empty())
        m_searched.insert(run->recording);
    return run;
}

bool Keeper::awaitsSources(std::int64_t recording) const {
    const std::scoped_lock lock(m_mutex);
    return !m_sources.empty() && !m_searched.contains(recording);
}

Keeper::Judged Keeper::judged(std::int64_t id, const Task& task) {
    const std::optional<RunEntry> entry = m_store->run(id);
    if (!entry)
        throw Error(fmt::format("run {} is no longer in the library", id));
    const std::vector<Recording> recordings = m_store->recordings(id);
    if (recordings.empty())
        throw DamagedRun("the launches of " + entry->name + " are missing from it");
    Judged result{.entry = *entry, .last = recordings.back()};
    for (const Recording& recording : recordings) {
        const bool isLast = &recording == &recordings.back();
        try {
            const bool holds = recording.judgedWith == m_version && !awaitsSources(recording.id);
            const RunPtr run = holds ? nullptr : judgeAgain(result.entry, recording, task);
            result.run = isLast ? run : nullptr;
        } catch (const DamagedRun&) {
            if (isLast) // An earlier one keeps its old verdict, and says what is wrong when it is opened.
                throw;
        }
    }
    return result;
}

void Keeper::judge(std::int64_t id, const Task& task) {
    untilNotOvertaken([&] { judged(id, task); });
}

RunPtr Keeper::judgeAgain(RunEntry& entry, const Recording& recording, const Task& task) {
    StoredFiles files = m_store->files(recording.id);
    SegmentWriter writer(*m_store);
    dropCredentials(files);
    rereadStoredLogs(files, *m_store->pages(), {.sink = writer, .styles = m_styles, .task = task});
    writer.flush();
    return publish(entry, {{.recording = recording, .files = std::move(files)}}, false, task);
}

RunPtr Keeper::load(std::int64_t id, int launch, const Task& task) {
    return untilNotOvertaken([&] {
        const Judged stored = judged(id, task);
        if (stored.run && launch == 0)
            return withHistory(*stored.run);
        const std::vector<StoredLaunch> launches = m_store->launches(id);
        const std::size_t number = launch == 0 ? launches.size() : static_cast<std::size_t>(launch);
        if (number == 0 || number > launches.size())
            throw Error(fmt::format("{}: it has no launch {}; it was launched {}", stored.entry.name, launch,
                                    counted(std::ssize(launches), "time")));
        const bool isLast = number == launches.size() || launches[number].recording != launches[number - 1].recording;
        return withHistory(diagnosedLaunch(stored.entry, launches[number - 1], isLast));
    });
}

Run Keeper::diagnosedLaunch(const RunEntry& entry, const StoredLaunch& launch, bool isLastOfRecording) const {
    return diagnosed(entry, {.recording = {.id = launch.recording}, .files = m_store->files(launch.recording)},
                     isLastOfRecording ? std::nullopt : std::optional<std::size_t>(launch.ordinal));
}

Run Keeper::diagnosed(const RunEntry& entry, const Publication& state, std::optional<std::size_t> attempt) const {
    Inquiry inquiry{
        .attempt = attempt, .now = currentTime(), .written = writeTimesOf(state.files), .project = entry.project};
    if (state.recording.id != 0)
        inquiry.entered = figuresAmong(m_store->annotations(state.recording.id), state.renames);
    Records records = recordsOf(factsOf(state.files), m_store->pages());
    if (state.code || state.recording.id != 0)
        records.code = state.code ? *state.code : m_store->code(state.recording.id);
    Run run = diagnosedRun(entry, std::move(records), m_knowledge, inquiry);
    run.recording = state.recording.id;
    return run;
}

RunPtr Keeper::withHistory(Run run) const {
    const std::vector<StoredLaunch> launches = m_store->launches(run.entry.id);
    run.entry.launchCount = std::ssize(launches);
    addHistory(run, launches, *m_store);
    if (const std::optional<std::size_t> failed = launchGotPast(run)) {
        try {
            const bool isLast = launches.at(*failed + 1).recording != launches[*failed].recording;
            run.recovery =
                recoveryFrom(diagnosedLaunch(run.entry, launches[*failed], isLast), run.launches[*failed], run);
        } catch (const DamagedRun& damage) {
            run.notices.push_back(fmt::format("Launch {} cannot be compared: {}", *failed + 1, damage.what()));
        }
    }
    if (!run.diagnoses.empty() && pointsToVersions(run.diagnoses.front()))
        if (const std::optional<Run> worked = lastRunThatWorked(run, launches))
            addVersionsThatWorked(run, *worked, *m_knowledge.releases);
    return std::make_shared<const Run>(std::move(run));
}

std::optional<Run> Keeper::lastRunThatWorked(const Run& run, const std::vector<StoredLaunch>& launches) const {
    const auto diagnosedAt = [this](const RunEntry& entry, const std::vector<StoredLaunch>& all, std::size_t index) {
        Run worked = diagnosedLaunch(entry, all.at(index),
                                     index + 1 == all.size() || all[index + 1].recording != all[index].recording);
        worked.launch = static_cast<int>(index) + 1;
        return worked;
    };
    try {
        for (auto index = static_cast<std::size_t>(run.launch - 1); index-- > 0;)
            if (launches[index].launch.status == Status::Completed && launches[index].launch.cause.empty())
                return diagnosedAt(run.entry, launches, index);
        const std::optional<RunEntry> other = mostSimilarSuccess(run, *m_store);
        const std::vector<StoredLaunch> theirs = other ? m_store->launches(other->id) : std::vector<StoredLaunch>();
        return other && !theirs.empty() ? std::optional(diagnosedAt(*other, theirs, theirs.size() - 1)) : std::nullopt;
    } catch (const DamagedRun&) {
        return std::nullopt; // That run says so when it is opened; this one's advice stands without it.
    }
}

} // namespace runsleuth
