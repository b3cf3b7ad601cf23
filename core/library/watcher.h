#pragma once

#include "core/library/library.h"
#include "core/library/watched_run.h"

#include <list>

namespace runsleuth {

/// What one look found.
struct News {
    struct Trouble {
        std::string place;
        std::string message; ///< Empty where it can be read again.
    };

    /// The latest launch of the run in focus, where its files or its state have changed.
    RunPtr focused;
    std::vector<WatchEvent> events;
    std::vector<RunEntry> grown;   ///< Those of which something new was read.
    std::vector<Trouble> troubles; ///< Each as it begins, and as it ends.
};

/// Keeps runs up to date while their jobs write, through restarts too, and tells what befalls them. It polls, since
/// network file systems and other hosts send no events. It has no clock or thread: call `look` every `tick`, from one
/// thread at a time.
class Watcher {
public:
    static constexpr std::chrono::milliseconds tick{500};

    explicit Watcher(Library& library, std::optional<double> stallAfter = {});

    /// A folder or file, `host:path`, or a run's name or id. Runs that appear under it later are watched too. Throws
    /// Error where it is none of these, or cannot be reached.
    void add(const std::string& target, std::int64_t now, const Task& task);
    /// Adds those of the library's runs that may be alive, and lets go of those that no longer are.
    void keepWatchingLive(const std::vector<RunEntry>& runs, std::int64_t now);
    /// The one run that the user is looking at: it is checked oftener, and comes whole with the news. Null for none.
    void focusOn(const RunPtr& run, std::int64_t now);

    /// Checks the places that are due.
    News look(std::int64_t now, const Task& task);
    /// Whether every run has ended or is gone, and all is told.
    [[nodiscard]] bool isAllOver() const;

private:
    /// A path that may hold any runs, or one run of the library.
    struct Place {
        std::string path;
        std::string listing;
        std::vector<RunEntry> entries; ///< As the library last gave them.
        std::map<std::int64_t, WatchedRun> runs;
        std::int64_t due = unknown;
        std::int64_t addedAt = 0;
        bool inTrouble = false;
        bool isFocus = false;
    };

    Place& addRun(const RunEntry& entry, std::int64_t now, std::int64_t newsSince);
    void check(Place& place, std::int64_t now, const Task& task, News& news);
    /// True where its files had changed. `whole` is then the run, for a place that is one.
    bool read(Place& place, const Task& task, RunPtr& whole);
    void judge(Place& place, std::int64_t now, const RunPtr& whole, News& news);

    Library& m_library;
    std::optional<double> m_stallAfter;
    std::list<Place> m_places;
};

} // namespace runsleuth
