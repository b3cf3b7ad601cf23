#pragma once

#include "core/base/byte_stream.h"
#include "core/ingest/console/styles.h"
#include "core/knowledge/knowledge_base.h"
#include "core/library/moves.h"
#include "core/library/turns.h"

#include <mutex>

namespace runsleuth {

/// Keeps the runs of one store up to date with their files, the readers and the rules.
class Keeper {
public:
    struct Imported {
        RunEntry entry;
        RunPtr run; ///< Null where it was not wanted.
    };
    /// A run comes with its history, for which other launches may have to be judged.
    enum class Wanted : std::uint8_t { Entry, RunIfChanged, Run };

    /// `sources` are the folders that the user gave as holding the code.
    Keeper(std::unique_ptr<Store> store, const KnowledgeBase& knowledge, const ConsoleStyles& styles,
           std::vector<std::filesystem::path> sources = {});

    Imported import(const RunSource& source, const Surroundings& surroundings, Wanted wanted, const Task& task,
                    const Turn& turn = {});
    /// For a run whose stored data is damaged: what is on disk becomes a new recording of it.
    RunPtr importAnew(const RunSource& source, const Task& task);
    /// Text that has no path is known by its content. Gives the run's id.
    std::int64_t importText(ByteStream& text, const std::string& name, const Task& task);

    /// One launch by its number, or the last for 0.
    RunPtr load(std::int64_t id, int launch, const Task& task);
    /// Brings the stored verdicts of all its launches up to date.
    void judge(std::int64_t id, const Task& task);
    /// Whether the present rules and readers gave its verdict.
    [[nodiscard]] bool isJudged(const RunEntry& entry) const { return entry.rulesVersion == m_version; }

    [[nodiscard]] Store& store() const { return *m_store; }

private:
    /// A run whose stored verdicts are up to date.
    struct Judged {
        RunEntry entry;
        Recording last;
        RunPtr run; ///< Of the last recording, where that had to be judged.
    };

    Judged judged(std::int64_t id, const Task& task);
    RunPtr judgeAgain(RunEntry& entry, const Recording& recording, const Task& task);
    RunPtr update(const std::optional<RunEntry>& known, const RunSource& source, const Surroundings& surroundings,
                  const Task& task, const Turn& turn);
    /// Judges each state, writes them, and gives the last. `isOnDisk` where that was just read from the run's files.
    RunPtr publish(RunEntry& entry, std::vector<Publication> publications, bool isOnDisk, const Task& task,
                   const Turn& turn = {});
    /// Whether the given folders have yet to be searched for its code.
    [[nodiscard]] bool awaitsSources(std::int64_t recording) const;
    [[nodiscard]] Run diagnosed(const RunEntry& entry, const Publication& state,
                                std::optional<std::size_t> attempt = {}) const;
    [[nodiscard]] Run diagnosedLaunch(const RunEntry& entry, const StoredLaunch& launch, bool isLastOfRecording) const;
    [[nodiscard]] RunPtr withHistory(Run run) const;
    /// Its own latest launch that completed, or else the most similar run that did.
    [[nodiscard]] std::optional<Run> lastRunThatWorked(const Run& run, const std::vector<StoredLaunch>& launches) const;
    [[nodiscard]] Recording nextRecording(const RunEntry& entry) const;

    std::unique_ptr<Store> m_store;
    const KnowledgeBase& m_knowledge;
    const ConsoleStyles& m_styles;
    std::string m_version;
    std::vector<std::filesystem::path> m_sources;
    mutable std::mutex m_mutex;
    std::set<std::int64_t> m_searched; ///< The recordings that `m_sources` have been searched for.
};

} // namespace runsleuth
