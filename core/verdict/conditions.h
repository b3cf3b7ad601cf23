#pragma once

#include "core/detect/findings.h"
#include "core/knowledge/rule.h"
#include "core/verdict/incidents.h"

namespace runsleuth {

struct Scene;

/// What conditions are tested against.
struct Grounds {
    const AttemptFacts& attempt;
    const Endings& endings;
    const Findings& findings;
    const Scene* scene = nullptr;      ///< Null until the root is known.
    const MemoryUse* memory = nullptr; ///< Null until it is measured.
};

/// How an exception stands to the root of its traceback, nearest first.
enum class Distance : std::uint8_t { Root, Wrapper, SetAside };

/// What a condition that holds was matched by.
struct Match {
    Captures values;
    std::vector<Evidence> evidence;
    std::vector<std::string> assumed; ///< Versions and settings that are not recorded.
    std::optional<Onset> onset;       ///< The earliest among the findings that matched.
    Distance distance = Distance::Root;
    bool byException = false;
    bool byFinding = false;
    bool byKernel = false;

    void absorb(Match other);
};

/// Tests conditions against one attempt, with one incident taken as its failure.
class Examiner {
public:
    enum class Use : std::uint8_t {
        Trigger,     ///< Only lines after which training did not go on count.
        Requirement, ///< What is not recorded is taken to hold.
        Other,
    };

    /// `incident` is absent where there is no traceback, and `cause` is empty until one is chosen.
    Examiner(const Grounds& grounds, std::optional<Incident> incident, std::string cause = {});
    Examiner(const Examiner&) = delete;
    Examiner& operator=(const Examiner&) = delete;

    [[nodiscard]] std::optional<Match> test(const Condition& condition, Use use) const;
    [[nodiscard]] std::optional<Match> any(const Conditions& conditions, Use use) const;
    [[nodiscard]] std::optional<Match> all(const Conditions& conditions, Use use) const;

    [[nodiscard]] const std::optional<Incident>& incident() const { return m_incident; }
    [[nodiscard]] const AttemptFacts& attempt() const { return m_grounds.attempt; }
    [[nodiscard]] const Scope& scope() const { return *m_grounds.attempt.scope; }
    [[nodiscard]] const Haystack& exceptionTexts() const { return m_exceptionTexts; }
    [[nodiscard]] const Haystack& frameTexts() const { return m_frameTexts; }

private:
    struct Text {
        std::string text;
        const Exception* exception = nullptr;
        const Frame* frame = nullptr;
        Distance distance = Distance::Root;
    };

    [[nodiscard]] std::optional<Match> testAlone(const Condition& condition, Use use) const;
    [[nodiscard]] std::optional<Match> testException(const Pattern& pattern) const;
    [[nodiscard]] std::optional<Match> testFrames(const Pattern& pattern, const Frame* only) const;
    [[nodiscard]] std::optional<Match> testLine(const Pattern& pattern, Use use) const;
    [[nodiscard]] std::optional<Match> testFinding(std::string_view name) const;
    [[nodiscard]] std::optional<Match> testSetting(const Condition& condition, Use use) const;
    [[nodiscard]] std::optional<Match> testFact(const Condition& condition, Use use) const;

    Grounds m_grounds;
    std::optional<Incident> m_incident;
    std::string m_cause;
    std::vector<Text> m_exceptions;
    std::vector<Text> m_frames;
    Haystack m_exceptionTexts;
    Haystack m_frameTexts;
    std::string m_phase;
};

} // namespace runsleuth
