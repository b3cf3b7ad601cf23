#pragma once

#include "core/base/byte_stream.h"
#include "core/ingest/console/styles.h"
#include "core/knowledge/knowledge_base.h"
#include "core/model/comparison.h"

#include <filesystem>
#include <future>
#include <mutex>

namespace runsleuth {

class Keeper;
class Store;

/// Whether a run that cannot be stored is an error, or is still shown, with a notice.
enum class Keeping : std::uint8_t {
    Required,
    UnlessReadOnly,
    IfPossible, ///< Also where the library is damaged, or its disk is full.
};

struct LibraryOptions {
    std::filesystem::path file; ///< Empty to keep nothing.
    std::vector<std::filesystem::path> ruleFolders;
    std::vector<std::filesystem::path> sourceFolders; ///< Where the code of the runs that are opened may be read.
    std::filesystem::path styleFolder;
    std::filesystem::path cache;
    Keeping keeping = Keeping::Required;

    /// The user's own: `RUNSLEUTH_DB` or the default file, and the rules and styles in the config folder.
    static LibraryOptions ofUser();
};

/// What a path, an address or a name turned out to hold.
struct Opened {
    std::vector<RunEntry> runs;
    RunPtr run; ///< The latest that failed, else the latest.
    bool launchWasNamed = false;
    std::vector<std::string> notices;
};

/// A fix, and the launch whose failure it was offered for.
struct OfferedFix {
    RunPtr launch;
    Fix fix;
};

/// The face that the window and the commands call. Safe to use from any thread.
class Library {
public:
    struct Hooks {
        std::function<void(const RunEntry&)> onEntry;     ///< Each run that the target holds.
        std::function<void(const RunPtr&)> onRun;         ///< The same, whole, so that unchanged runs are loaded too.
        std::function<void(const RunPtr&)> onProvisional; ///< A first verdict, from the end of a large log.
        std::size_t part = 0;                             ///< Takes every `parts`th run, from this one.
        std::size_t parts = 1;
    };

    explicit Library(const LibraryOptions& options);
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();

    // Reading files, in opening.cpp.

    /// Imports or refreshes a folder, a file or `host:path`, or finds a run by its name or id. `RUN@N` is one launch.
    /// The runs of a library file are only put on show.
    Opened open(const std::string& target, const Task& task, const Hooks& hooks);
    Opened open(const std::string& target, const Task& task) { return open(target, task, Hooks()); }
    /// The same, but a library file is merged into this one.
    Opened import(const std::string& target, const Task& task, const Hooks& hooks);
    /// The same as `open`, but a target that holds several runs is refused.
    Opened openOnly(const std::string& target, const Task& task);
    RunPtr importText(ByteStream& text, const std::string& name, const Task& task);
    /// Its last launch, up to date with its files where they can still be reached. With `onlyIfChanged`, null where
    /// the entry still holds.
    RunPtr refresh(const RunEntry& entry, const Task& task, bool onlyIfChanged = false);
    /// Brings all that a path holds up to date, which may be nothing yet. Where `listing` still sums up its files, it
    /// reads none and gives nothing.
    std::optional<std::vector<RunEntry>> runsIfChanged(const std::string& path, std::string& listing, const Task& task);

    // What is stored, in library.cpp.

    /// One launch by its number, or the last.
    RunPtr load(std::int64_t id, int launch = 0);
    [[nodiscard]] std::optional<RunEntry> entry(std::int64_t id) const;
    /// By id, name or path, without reading any file.
    [[nodiscard]] RunEntry find(const std::string& name) const;
    /// With their stored verdicts, most recently opened first. It diagnoses none.
    [[nodiscard]] std::vector<RunEntry> runs() const;
    /// Judges again the runs that other rules or readers judged. Gives what kept some from it.
    std::vector<std::string> updateVerdicts(const Task& task);
    [[nodiscard]] bool isJudged(const RunEntry& entry) const;
    /// The run that succeeded and differs least.
    [[nodiscard]] std::optional<RunEntry> similarSuccess(const Run& run) const;
    /// What was recorded for this failure, on any run.
    [[nodiscard]] std::vector<FixOutcome> outcomesFor(const std::string& fingerprint) const;
    /// One for each of its launches.
    std::vector<Trial> trialsOf(const Run& run);
    void forget(const RunEntry& entry);

    [[nodiscard]] std::filesystem::path path() const;
    [[nodiscard]] std::int64_t sizeInBytes() const;
    /// With the library itself, a team's rules or its console styles.
    [[nodiscard]] std::vector<std::string> problems() const;
    [[nodiscard]] const KnowledgeBase& knowledge() const { return m_knowledge; }
    [[nodiscard]] const ConsoleStyles& styles() const { return m_styles; }

    // What users record, in annotating.cpp. What takes a Run is about the launch that it shows.

    void rename(const RunEntry& entry, const std::string& name);
    void setTag(const RunEntry& entry, const std::string& tag, bool present);
    void setNote(const Run& run, const std::string& note);
    void setFigures(const Run& run, const EnteredFigures& figures);
    /// Replaces the launch's earlier one.
    void setOpinion(const Run& run, const Opinion& opinion);
    /// Nothing for `worked` takes the mark away.
    void recordOutcome(const Run& run, const Fix& fix, std::optional<bool> worked);
    /// Remembers the differences to a later launch or run as the fix that worked, for the last failure up to `failed`.
    OfferedFix recordFixedBy(const RunPtr& failed, const RunPtr& fixed);
    /// By its id, or by the number that it was last shown with. Unless a launch was named, any of the run's will do.
    OfferedFix findFix(const RunPtr& run, bool launchWasNamed, const std::string& name);
    /// These two only help later on, so a library that cannot be written is no error.
    void noteShown(const Run& run, const std::vector<Fix>& numbered);
    void noteOpened(const RunEntry& entry);

    // The user's source, in code_search.cpp.

    /// The run with its own text of the function that the other failed in, where that can still be had.
    [[nodiscard]] RunPtr withFunctionThatFailed(const RunPtr& run, const Run& other) const;
    /// With that function on both sides.
    [[nodiscard]] Comparison compared(const RunPtr& a, const RunPtr& b) const;

    // Between libraries, in transfer.cpp.

    /// Merges a run that was only on show, and gives it as it is kept.
    RunPtr keep(const RunEntry& entry, const Task& task);
    /// A file that exists is added to where it holds no other runs, and is refused otherwise.
    void exportRuns(const std::vector<RunEntry>& runs, const std::filesystem::path& file, const Task& task,
                    bool withSource = false);

private:
    class Importing;
    friend class RowReader;

    [[nodiscard]] Keeper& keeperOf(std::int64_t id) const;
    void requireWritable() const;
    /// The library's own store. Throws Error where the run is not in it, or it is read-only.
    [[nodiscard]] Store& writableStore(const RunEntry& entry) const;
    /// A store for runs that are only on show: an empty one, or a copy of a file.
    Keeper& addShelf(const std::filesystem::path& file = {});
    /// The shelf for what the library could not take, with what it has of that run. Throws the trouble where going on
    /// without the library is not allowed.
    Keeper& shelfInstead(const LibraryError& trouble, const std::optional<RunEntry>& known, const Task& task);
    [[nodiscard]] const Keeper* spareShelf() const;
    [[nodiscard]] RunEntry shown(RunEntry entry) const;
    /// Marks a run that is only on show, and adds the notice, if any.
    [[nodiscard]] RunPtr shown(const RunPtr& run, const std::string& notice = {}) const;
    Opened openLibraryFile(const std::string& file, bool merge, const Task& task, const Hooks& hooks);

    KnowledgeBase m_knowledge;
    std::future<void> m_readingAhead; ///< Of the knowledge, while the store opens and files are read.
    ConsoleStyles m_styles;
    std::filesystem::path m_cache;
    std::vector<std::filesystem::path> m_sources;
    Keeping m_keeping;
    std::string m_trouble; ///< Why the library is not in use.
    std::unique_ptr<Keeper> m_main;

    mutable std::recursive_mutex m_mutex;
    std::vector<std::unique_ptr<Keeper>> m_shelves;
    Keeper* m_spareShelf = nullptr;
};

/// Throws Error where the target is one of the files that the run was read from, or is a library.
void refuseToOverwrite(const Run& run, const std::filesystem::path& target);
/// The same for an export, which may be added to a library.
void refuseToOverwriteItsFiles(const Run& run, const std::filesystem::path& target);

} // namespace runsleuth
