#include "core/library/transfer.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/base/time.h"
#include "core/ingest/formats/skip_list.h"
#include "core/library/library.h"
#include "core/platform/files.h"
#include "core/platform/permissions.h"
#include "core/store/merge.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t sqliteHeaderSize = 100;

bool holdsBytes(const fs::path& path) {
    std::error_code absent;
    return fs::is_regular_file(path, absent) && fs::file_size(path, absent) > 0;
}

/// Merging would send the other runs along unasked, and replacing the file would lose them.
void requireNoOtherRuns(const fs::path& file, const std::vector<RunEntry>& runs) {
    if (!isLibraryFile(file))
        throw Error(file.string() + ": the file exists and is no library, so it was left as it is");
    const std::unique_ptr<Store> existing = Store::temporary(0, file);
    std::set<std::int64_t> exportedAgain;
    for (const RunEntry& run : runs)
        if (const std::optional<RunEntry> same = counterpartOf(run, *existing))
            exportedAgain.insert(same->id);
    for (const RunEntry& run : existing->runs())
        if (!exportedAgain.contains(run.id))
            throw Error(
                fmt::format("{0}: it holds other runs, such as {1}, and was left as it is. Export to a new file; "
                            "`runsleuth import NEW --db {0}` then adds them to this one",
                            file.string(), run.name));
}

} // namespace

bool isLibraryFile(const fs::path& path) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored))
        return false;
    try {
        const std::string head = FileStream(path).readAt(0, sqliteHeaderSize);
        return path.extension() == ".runsleuth" || (head.starts_with("SQLite") && isOwnOutput(head));
    } catch (const Error&) {
        return false;
    }
}

void settleAnnotations(Keeper& keeper, const Task& task) {
    for (const std::int64_t id : keeper.store().runsWithLooseAnchors()) {
        try {
            keeper.judge(id, task);
        } catch (const LibraryError&) { // NOLINT(bugprone-empty-catch): it shows when that run is opened.
        }
    }
}

std::string withoutLibrary(const LibraryError& trouble) {
    return std::string(trouble.what()) + "; going on without it, so nothing is kept";
}

void refuseToOverwriteItsFiles(const Run& run, const fs::path& target) {
    std::error_code ignored;
    const fs::path root =
        fs::is_directory(run.entry.path, ignored) ? fs::path(run.entry.path) : fs::path(run.entry.path).parent_path();
    for (const FileFacts& file : run.files)
        if (file.skipped != "written by runsleuth" && file.skipped != "empty" &&
            !endsWithAny(file.path, {".html", ".runsleuth"}) && fs::equivalent(root / file.path, target, ignored))
            throw Error(target.string() + ": this is one of the run's own files");
}

void refuseToOverwrite(const Run& run, const fs::path& target) {
    if (holdsBytes(target) && isLibraryFile(target))
        throw Error(target.string() + ": this is a library, and was left as it is");
    refuseToOverwriteItsFiles(run, target);
}

RunPtr Library::keep(const RunEntry& entry, const Task& task) {
    requireWritable();
    Store& store = m_main->store();
    try {
        return load(mergeRun(keeperOf(entry.id).store(), entry, store, task));
    } catch (const LibraryError&) {
        store.giveSpaceBack();
        throw;
    }
}

void Library::exportRuns(const std::vector<RunEntry>& runs, const fs::path& file, const Task& task, bool withSource) {
    std::error_code failure;
    if (fs::equivalent(file, path(), failure))
        throw Error(file.string() + ": this is the library in use");
    if (fs::exists(file, failure) && !fs::is_regular_file(file, failure))
        throw Error(file.string() + ": not a regular file");
    const auto writeInto = [&](const fs::path& target) {
        Keeper keeper(Store::open(target), m_knowledge, m_styles);
        keeper.store().requireWritable();
        settleAnnotations(keeper, task);
        for (const RunEntry& run : runs) {
            // Loading brings it up to date, which also drops what older readers should not have kept.
            const RunEntry now = load(run.id)->entry;
            keeper.judge(mergeRun(keeperOf(now.id).store(), now, keeper.store(), task, withSource), task);
        }
        keeper.store().giveSpaceBack();
        keeper.store().seal();
    };
    if (holdsBytes(file)) {
        requireNoOtherRuns(file, runs);
        makePrivateUnlessShared(file);
        writeInto(file);
        return;
    }
    // Under its name, the file is whole or absent.
    const fs::path partial = fmt::format("{}.{}.part", file.string(), currentTime());
    try {
        createPrivateFile(partial);
        writeInto(partial);
        fs::rename(partial, file, failure);
        if (failure)
            throw Error(failure.message());
    } catch (const std::exception& error) {
        for (const char* suffix : {"", "-wal", "-shm", "-journal"})
            fs::remove(partial.string() + suffix, failure);
        task.throwIfCancelled();
        throw Error(file.string() + ": " + replaceAll(error.what(), partial.string() + ": ", ""));
    }
}

} // namespace runsleuth
