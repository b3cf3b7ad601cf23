#include "core/verdict/diagnose.h"

#include "core/series/roles.h"
#include "core/verdict/attempts.h"
#include "core/verdict/conclusions.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

RunEntry withVerdict(RunEntry entry, const Records& records, const Conclusions& conclusions, std::string rulesVersion) {
    const Failure failure = conclusions.failure.value_or(Failure());
    entry.status = conclusions.status;
    entry.cause = conclusions.cause();
    entry.summary = conclusions.verdict;
    entry.fingerprint = failure.fingerprint;
    entry.failedHost = failure.host;
    entry.failedDevice = failure.device;
    entry.pulse = conclusions.pulse;
    entry.rulesVersion = std::move(rulesVersion);
    entry.loggedTime = unknown;
    for (const FileFacts& file : records.files)
        if (isDated(file.lastTime))
            entry.loggedTime = std::max(entry.loggedTime, file.lastTime);
    return entry;
}

std::vector<Launch> launchesOf(const std::vector<Attempt>& attempts) {
    std::vector<Launch> launches;
    launches.reserve(attempts.size());
    for (const Attempt& attempt : attempts)
        launches.push_back({.number = static_cast<int>(launches.size()) + 1,
                            .status = attempt.status,
                            .cause = attempt.cause,
                            .summary = attempt.summary,
                            .fingerprint = attempt.fingerprint,
                            .file = attempt.file,
                            .firstLine = attempt.firstLine,
                            .steps = attempt.steps,
                            .counts = attempt.counts,
                            .batchSize = attempt.batch.size,
                            .peakBytes = attempt.peakBytes});
    return launches;
}

} // namespace

Records recordsOf(std::vector<FileFacts> files, std::shared_ptr<const Pages> pages) {
    std::vector<Series> series = mergeSeries(files);
    return {.files = std::move(files), .series = std::move(series), .pages = std::move(pages)};
}

Conclusions diagnose(const Records& records, const KnowledgeBase& knowledge, const Inquiry& inquiry) {
    const std::vector<AttemptFacts> all = attemptsOf(records, inquiry.entered, *knowledge.releases);
    const std::size_t last = inquiry.attempt.value_or(all.size() - 1);
    if (last >= all.size())
        throw Error(fmt::format("there is no attempt {}; the run has {}", last + 1, all.size()));
    const std::span<const AttemptFacts> attempts = std::span(all).first(last + 1);
    std::vector<Judgement> judgements;
    for (const AttemptFacts& attempt : attempts)
        judgements.push_back(judge(attempt, knowledge, inquiry.now));
    Conclusions conclusions = conclusionsOf(attempts, judgements, inquiry.project);
    conclusions.pulse = pulseOf(attempts.back(), conclusions, inquiry.written);
    return conclusions;
}

Run diagnosedRun(RunEntry entry, Records records, const KnowledgeBase& knowledge, const Inquiry& inquiry) {
    Conclusions conclusions = diagnose(records, knowledge, inquiry);
    RunEntry judged = withVerdict(std::move(entry), records, conclusions, knowledge.version);
    Run run{std::move(records), std::move(conclusions), std::move(judged)};
    run.launches = launchesOf(run.attempts);
    run.launch = run.launches.back().number;
    return run;
}

std::vector<std::string> rulesThatApply(const Records& records, const KnowledgeBase& knowledge) {
    const std::vector<AttemptFacts> attempts = attemptsOf(records, {}, *knowledge.releases);
    const Causes causes = judge(attempts.back(), knowledge, unknown).causes;
    std::vector<std::string> ids;
    for (const std::vector<Candidate>* shown : {&causes.ranked, &causes.warnings})
        for (const Candidate& candidate : *shown)
            ids.push_back(candidate.rule->id);
    for (const Dismissal& dismissal : causes.dismissed)
        if (dismissal.kind == Dismissal::Kind::Outranked)
            ids.push_back(dismissal.rule->id);
    return ids;
}

} // namespace runsleuth
