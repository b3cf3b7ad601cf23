#include "core/detect/observed.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/series/profile.h"
#include "core/series/roles.h"

#include <cmath>

namespace runsleuth {

namespace {

/// A resumed run's counter starts high. With fewer advances than this, it says nothing of what this attempt did.
constexpr std::int64_t fewestAdvancesAfterResume = 5;

Curves::List withRole(const Records& records, const Scope& scope, Role role) {
    Curves::List found;
    for (const std::size_t index : seriesWithRole(records, role))
        if (isInScope(records, records.series[index], scope))
            found.push_back(&records.series[index]);
    return found;
}

/// Policy, value and adversarial losses wander by design, and so does any loss of reinforcement learning.
bool wanders(const Records& records, const Series& loss) {
    return PatternTable::named("series/wandering").foundIn(join(nameWords(loss.name), "_")) ||
           std::ranges::any_of(records.series, [](const Series& series) {
               return containsAny(lower(series.name), {"reward", "ep_rew", "epsilon"});
           });
}

/// The last step, or the last epoch where the loss goes by epochs or nothing counts steps.
std::pair<std::int64_t, Abscissa> lastCountOf(const Records& records, const Scope& scope) {
    std::int64_t step = unknown;
    std::int64_t epoch = unknown;
    for (const Part& part : scope.parts()) {
        const Progress& progress = part.file->progress;
        if (!part.holds(progress.last.line) || part.advances() == 0)
            continue;
        step = std::max(step, progress.last.step);
        if (progress.epoch && *progress.epoch == std::floor(*progress.epoch))
            epoch = std::max(epoch, static_cast<std::int64_t>(*progress.epoch));
    }
    const Curves::List losses = withRole(records, scope, Role::Loss);
    const Abscissa ofLoss = losses.empty() ? Abscissa::Order : abscissaOf(*losses.front());
    if (ofLoss == Abscissa::Step || ofLoss == Abscissa::Epoch) {
        std::int64_t& count = ofLoss == Abscissa::Step ? step : epoch;
        if (const std::vector<Point> tail = profileOf(records, *losses.front(), &scope).tail; !tail.empty())
            count = std::max(count, tail.back().at.step);
    }
    const bool byEpoch = epoch != unknown && (ofLoss == Abscissa::Epoch || step == unknown);
    return byEpoch ? std::pair(epoch, Abscissa::Epoch) : std::pair(step, Abscissa::Step);
}

/// Without the times that only add up, such as a `time` that counts from the start.
Curves::List stepTimesOf(const Records& records, const Scope& scope) {
    Curves::List times = withRole(records, scope, Role::StepTime);
    std::erase_if(times, [&](const Series* series) {
        const bool saysPerStep = containsAny(lower(series->name + series->unit), {"step", "it", "batch"});
        return !saysPerStep && isCumulative(profileOf(records, *series, &scope).tail);
    });
    return times;
}

bool resumedIn(const Part& part) {
    return std::ranges::any_of(part.file->marks, [&](const Mark& mark) {
        return mark.kind == Mark::Kind::Resume && part.holds(mark.at.line);
    });
}

} // namespace

Curves curvesOf(const Records& records, const Scope& scope) {
    Curves curves{.losses = withRole(records, scope, Role::Loss),
                  .validationLosses = withRole(records, scope, Role::ValidationLoss),
                  .gradientNorms = withRole(records, scope, Role::GradientNorm),
                  .lossScales = withRole(records, scope, Role::LossScale),
                  .stepTimes = stepTimesOf(records, scope),
                  .throughputs = withRole(records, scope, Role::Throughput)};
    if (!curves.losses.empty() && !wanders(records, *curves.losses.front()))
        curves.fallingLoss = profileOf(records, *curves.losses.front(), &scope).overview;
    return curves;
}

Reach reachOf(const Records& records, const Scope& scope) {
    if (scope.parts().empty())
        return {};
    const Part& main = *std::ranges::max_element(
        scope.parts(), {}, [](const Part& part) { return std::pair(part.advances(), part.endLine()); });
    const auto [count, counts] = lastCountOf(records, scope);
    Reach reach{.main = &main,
                .advances = main.advances(),
                .lastStep = count == unknown ? std::nullopt : std::optional(count),
                .counts = counts};
    reach.steps = counts == Abscissa::Step ? reach.lastStep.value_or(reach.advances) : std::max(count, reach.advances);
    if (const Progress& progress = main.file->progress; main.holds(progress.barLine))
        reach.steps = std::max(reach.steps, progress.barCount.value_or(0));
    if (resumedIn(main) && reach.advances < fewestAdvancesAfterResume)
        reach.steps = reach.advances;
    return reach;
}

bool finishedAStep(const AttemptFacts& attempt) {
    if (attempt.reach.steps != 1)
        return attempt.reach.steps > 1;
    return std::ranges::any_of(withRole(attempt.records, *attempt.scope, Role::Loss), [](const Series* loss) {
        return loss->counts == Abscissa::Step && loss->last.at.step >= 1;
    });
}

} // namespace runsleuth
