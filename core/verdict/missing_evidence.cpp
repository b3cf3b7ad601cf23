#include "core/verdict/missing_evidence.h"

#include "core/base/search.h"

namespace runsleuth {

namespace {

bool anyFile(const AttemptFacts& attempt, bool (*holds)(const FileFacts&)) {
    return std::ranges::any_of(attempt.scope->parts(), [&](const Part& part) { return holds(*part.file); });
}

std::string_view whatIsMissing(const Diagnosis& diagnosis, const AttemptFacts& attempt, const Root& root) {
    const bool isSure = diagnosis.confidence == Confidence::High;
    if (diagnosis.cause == "collective-timeout" &&
        !anyFile(attempt, [](const FileFacts& file) { return file.flight.has_value(); }))
        return "the flight recorder's dumps, which show the rank that the others waited for";
    if (diagnosis.cause == "gpu-oom" && attempt.memoryTracks.empty() && attempt.reach.advances > 0)
        return "GPU memory over time, which tells a leak from a peak";
    if (diagnosis.cause == "host-oom" && !isSure)
        return "the host's memory over time, and the signal that ended the job";
    if (diagnosis.cause == "native-crash" && !root.failure.frame)
        return "the Python stack at a crash";
    if (!isSure && !root.isPrimary())
        return "how the job ended, the time of each line, memory over time and the stack at a crash";
    if (isOneOf(diagnosis.cause, {"unknown", "api-change", "library-mismatch"}) && attempt.environment.packages.empty())
        return "the command and the versions of all packages";
    return {};
}

} // namespace

std::string suggestionToRecord(const Diagnosis& diagnosis, const AttemptFacts& attempt, const Root& root) {
    const std::string_view missing = whatIsMissing(diagnosis, attempt, root);
    if (missing.empty() || anyFile(attempt, [](const FileFacts& file) { return file.format == recordFormatName; }))
        return {};
    return "Start the next run with `runsleuth record -- COMMAND`. It keeps " + std::string(missing) + ".";
}

} // namespace runsleuth
