#pragma once

#include "core/detect/observed.h"
#include "core/knowledge/knowledge_base.h"
#include "core/verdict/incidents.h"
#include "core/verdict/last_words.h"

/// The second stage: whether an attempt failed. No later stage changes that.
namespace runsleuth {

struct Outcome {
    /// What shows that it failed, surest first.
    enum class Sign : std::uint8_t {
        Traceback,
        Ending,    ///< An exit status, or the scheduler's word.
        HangDump,  ///< Flight-recorder dumps of ranks that wait.
        FatalLine, ///< One that a rule marks as fatal.
        LastWord,  ///< The log stops at a line that a rule knows, or that calls itself an error.
        KernelLog, ///< Which may be about another job.
        None,
    };

    Status status = Status::Incomplete;
    Sign sign = Sign::None;
    std::optional<Evidence> evidence; ///< Of the sign, or else of completion.
    Endings endings;
    Incidents incidents;
    Roster roster;
    Complaints complaints;
    Hang hang;
    std::optional<LastTrouble> trouble;  ///< What an incomplete attempt stops at.
    std::optional<double> secondsSilent; ///< Since the last dated record.

    /// Whether something says that the process ended in failure, as opposed to suggesting it.
    [[nodiscard]] bool isSureFailure() const { return sign <= Sign::FatalLine; }
};

Outcome outcomeOf(const AttemptFacts& attempt, const KnowledgeBase& knowledge, std::int64_t now);

} // namespace runsleuth
