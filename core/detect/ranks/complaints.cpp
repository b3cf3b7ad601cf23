#include "core/detect/ranks/complaints.h"

#include "core/base/strings.h"

#include <utility>

namespace runsleuth {

namespace {
constexpr std::size_t longestQuote = 600;
} // namespace

Evidence Complaint::evidence(std::string why) const {
    return {.file = part->file->path,
            .line = exception->logLine,
            .text = shorten(exception->headline(), longestQuote),
            .why = std::move(why)};
}

std::optional<Complaint::Kind> complaintIn(const Exception& exception) {
    // A launcher's summary quotes the errors of all ranks.
    if (PatternTable::named("ranks/launcher-errors").foundIn(exception.shortType() + ": " + exception.message))
        return std::nullopt;
    if (PatternTable::named("ranks/out-of-step").foundIn(exception.message))
        return Complaint::Kind::OutOfStep;
    if (PatternTable::named("ranks/timed-out").foundIn(exception.message))
        return Complaint::Kind::TimedOut;
    if (PatternTable::named("ranks/lost-peer").foundIn(exception.message))
        return Complaint::Kind::LostPeer;
    return std::nullopt;
}

Complaints complaintsIn(const Scope& scope, const Roster& roster) {
    Complaints complaints;
    for (const Part& part : scope.parts()) {
        for (const Traceback& traceback : part.file->tracebacks) {
            if (!part.holds(traceback.firstLine) || trainedAfter(part, traceback.progressBefore))
                continue;
            for (int index = 0; std::cmp_less(index, traceback.exceptions.size()); ++index) {
                const Exception& exception = traceback.exceptions[index];
                if (const std::optional<Complaint::Kind> kind = complaintIn(exception))
                    complaints.push_back({.kind = *kind,
                                          .rank = roster.rankOf(part, traceback, index),
                                          .part = &part,
                                          .exception = &exception});
            }
        }
    }
    return complaints;
}

bool anyIs(const Complaints& complaints, Complaint::Kind kind) {
    return std::ranges::find(complaints, kind, &Complaint::kind) != complaints.end();
}

bool hasComplained(const Complaints& complaints, int rank) {
    return std::ranges::find(complaints, std::optional(rank), &Complaint::rank) != complaints.end();
}

} // namespace runsleuth
