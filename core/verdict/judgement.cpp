#include "core/verdict/judgement.h"

#include <span>

namespace runsleuth {

namespace {

Brief briefOn(const Candidate* candidate, const Grounds& grounds, const Root& root) {
    Brief brief{.grounds = grounds, .scene = *grounds.scene, .failure = root.failure, .candidate = candidate};
    if (candidate != nullptr)
        brief.incident = candidate->incident;
    else if (root.incident() != nullptr)
        brief.incident = *root.incident();
    return brief;
}

std::vector<Advice> ruleAdviceForEach(std::span<const Candidate> candidates, const Grounds& grounds, const Root& root) {
    std::vector<Advice> advice;
    advice.reserve(candidates.size());
    for (const Candidate& candidate : candidates)
        advice.push_back(ruleAdvice(candidate, briefOn(&candidate, grounds, root)));
    return advice;
}

std::vector<Advice> adviceOn(const Causes& causes, const Grounds& grounds, const Outcome& outcome, const Root& root) {
    if (causes.ranked.empty() && outcome.status != Status::Failed)
        return {};
    if (causes.ranked.empty())
        return {fullAdvice(briefOn(nullptr, grounds, root), {})};
    const std::span<const Candidate> alternatives = std::span(causes.ranked).subspan(1);
    std::vector<Candidate> others(alternatives.begin(), alternatives.end());
    others.insert(others.end(), causes.seconding.begin(), causes.seconding.end());
    std::vector<Advice> advice = ruleAdviceForEach(alternatives, grounds, root);
    advice.insert(advice.begin(), fullAdvice(briefOn(&causes.ranked.front(), grounds, root), others));
    return advice;
}

} // namespace

Judgement judge(const AttemptFacts& attempt, const KnowledgeBase& knowledge, std::int64_t now) {
    const Outcome outcome = outcomeOf(attempt, knowledge, now);
    Root root = rootOf(attempt, outcome);
    const Scene scene = sceneOf(attempt, outcome, root, builtInLevers(), *knowledge.releases);
    root.failure.situation = scene.situation;
    const Measurements measurements = measure(attempt, outcome, root);
    const Grounds grounds{.attempt = attempt,
                          .endings = outcome.endings,
                          .findings = measurements.findings,
                          .scene = &scene,
                          .memory = &measurements.memory};
    const Causes causes = causesOf(grounds, outcome, root, knowledge);
    return {.outcome = outcome,
            .root = root,
            .scene = scene,
            .measurements = measurements,
            .causes = causes,
            .advice = adviceOn(causes, grounds, outcome, root),
            .warningAdvice = ruleAdviceForEach(causes.warnings, grounds, root)};
}

} // namespace runsleuth
