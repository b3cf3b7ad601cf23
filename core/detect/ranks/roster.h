#pragma once

#include "core/series/scope.h"

namespace runsleuth {

/// One of torchrun's entries, and where it is.
struct ListedExit {
    const Part* part = nullptr;
    const RankExit* exit = nullptr;

    /// Whether a signal ended it that neither the launcher nor the process itself can have sent.
    [[nodiscard]] bool wasStruckDown() const;
    /// `killed by SIGKILL`, `exited with 1`
    [[nodiscard]] std::string inWords() const;
    [[nodiscard]] Evidence evidence(std::string why = {}) const;
};

/// Who took part in an attempt: how many ranks, on which hosts, and how they ended.
///
/// A number before a line is not always the rank in the whole job. torchrun's `[default3]:` and its folders count
/// within a node, and where `srun` starts one torchrun on each node, its `1:` counts nodes.
class Roster {
public:
    Roster() = default;
    explicit Roster(const Scope& scope);

    /// One more than the highest rank that anything names.
    [[nodiscard]] int size() const { return m_size; }
    [[nodiscard]] bool mayHaveSeveralNodes() const { return m_severalNodes; }
    [[nodiscard]] const std::map<int, ListedExit>& exits() const { return m_exits; }
    /// Empty where nothing says.
    [[nodiscard]] std::string hostOf(int rank) const;
    /// Those that are known, each once.
    [[nodiscard]] std::vector<std::string> hostsOf(const std::vector<int>& ranks) const;

    /// These give the rank in the whole job, or nothing where that cannot be told.
    [[nodiscard]] std::optional<int> rankOf(const Sighting& sighting) const;
    [[nodiscard]] std::optional<int> rankOf(const Part& part, const Traceback& traceback, int exception) const;
    [[nodiscard]] std::optional<int> rankOf(const Part& part, const StackDump& stack) const;
    [[nodiscard]] std::optional<int> rankOf(const Part& part, const Series& series) const;
    /// For a number that was gathered from many lines, whose prefixes are not at hand.
    [[nodiscard]] std::optional<int> rankOf(const Part& part, std::optional<int> printed) const;

private:
    /// What the numbers in one file count.
    struct Numbering {
        std::set<int> firstRanks; ///< Of each node that writes to it.
        int labelledNodes = 0;    ///< How many there are, where `srun` labels them and not the ranks.
        int mostLocalRanks = 0;
    };

    [[nodiscard]] std::optional<int> rankOnLine(const Part& part, int printed, std::string_view prefix) const;
    void learnNumbering(const Scope& scope);
    void shareNumberingInFolders(const Scope& scope);
    void countRanks(const Scope& scope);
    void learnHostsAndProcesses(const Scope& scope);
    void learnFromNccl(const Scope& scope);
    void nameLocalhost(const Scope& scope);
    void learnFromSchedulers(const Scope& scope);

    int m_size = 0;
    bool m_severalNodes = false;
    bool m_seriesHaveRanks = false;
    std::map<const Part*, Numbering> m_numbering;
    std::map<int, ListedExit> m_exits;
    std::map<int, std::string> m_hosts;
    std::multimap<std::int64_t, int> m_ranksByPid;
};

/// A dump's rank is the number in its name, which may be something else if none of its groups has such a member.
bool isOfAKnownRank(const FlightRecord& record);
/// The noted line with that number; null where it was not kept.
const NotedLine* notedLineAt(const FileFacts& file, std::int64_t number);
/// Digits that a pattern matched, as a rank or a count.
int smallNumber(std::string_view digits);

} // namespace runsleuth
