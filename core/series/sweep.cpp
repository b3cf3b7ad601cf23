#include "core/series/sweep.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/base/units.h"
#include "core/series/profile.h"
#include "core/series/roles.h"
#include "core/series/settings.h"
#include "core/series/sweep_analysis.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

using Outcome = Trial::Outcome;
using Variable = SweepGroup::Variable;

/// The share of the readings that compilation and warm-up slow down.
constexpr double warmUp = 0.25;
/// A model's name may be a long path.
constexpr std::size_t longestCondition = 40;

std::optional<double> typicalOf(const Run& run, const Attempt& attempt, const Series& series) {
    std::vector<Point> points = profileOf(run, series, nullptr).overview;
    std::erase_if(points, [&](const Point& point) {
        const bool isOfAnother =
            run.attempts.size() > 1 &&
            (series.source != attempt.file || point.at.line < attempt.firstLine || point.at.line > attempt.lastLine);
        // The first step is mostly compilation.
        return isOfAnother || (series.counts == Abscissa::Step && (point.at.step == 0 || point.at.step == 1));
    });
    const double value = medianOf(stretch(points, warmUp, 1));
    return value > 0 ? std::optional(value) : std::nullopt;
}

std::optional<double> samplesPerSecond(const Run& run, const Attempt& attempt) {
    for (const std::size_t index : seriesWithRole(run, Role::Throughput)) {
        const Series& series = run.series[index];
        const std::string name = join(nameWords(series.name), "_") + " " + series.unit;
        if (PatternTable::named("series/samples-per-second").foundIn(name))
            return typicalOf(run, attempt, series);
        if (const auto tokens = typicalOf(run, attempt, series);
            attempt.sequenceLength && tokens && PatternTable::named("series/tokens-per-second").foundIn(name))
            return *tokens / static_cast<double>(*attempt.sequenceLength);
    }
    // With accumulation, a logged time may be that of an update or of a batch.
    if (!attempt.batch.size || attempt.batch.accumulation > 1)
        return std::nullopt;
    for (const std::size_t index : seriesWithRole(run, Role::StepTime)) {
        const Series& series = run.series[index];
        const std::optional<double> unit = secondsPerUnit(series.unit);
        if (const auto time = unit ? typicalOf(run, attempt, series) : std::nullopt;
            time && unit && !isCumulative(profileOf(run, series, nullptr).tail))
            return static_cast<double>(*attempt.batch.size) / (*time * *unit);
    }
    return std::nullopt;
}

Outcome outcomeOf(const Attempt& attempt) {
    if (attempt.cause == "gpu-oom")
        return attempt.oom && attempt.oom->isCrowdedOut() ? Outcome::CrowdedOut : Outcome::OutOfMemory;
    if (attempt.status == Status::Failed)
        return Outcome::FailedOtherwise;
    return attempt.status == Status::Completed || attempt.steps >= stepsThatPass ? Outcome::Passed : Outcome::Unclear;
}

/// What the trials of a group have in common.
std::map<std::string, std::string> conditionsOf(const Trial& trial, Variable variable) {
    std::map<std::string, std::string> conditions = trial.conditions;
    if (variable == Variable::SequenceLength) {
        conditions.erase(trial.lengthKey);
        if (trial.batchSize)
            conditions["batch size"] = std::to_string(*trial.batchSize);
    }
    return conditions;
}

std::string labelOf(const std::map<std::string, std::string>& conditions) {
    std::vector<std::string> parts;
    parts.reserve(conditions.size());
    for (const auto& [key, value] : conditions)
        parts.push_back(key == "GPU" ? value : key + " " + shorten(value, longestCondition));
    return parts.empty() ? "All runs" : join(parts, ", ");
}

/// A run that died before it printed its GPU or model goes with those that agree in all that it did print.
std::vector<SweepGroup> grouped(std::vector<Trial> trials, Variable variable) {
    std::ranges::stable_sort(trials, std::greater<>(), [](const Trial& trial) { return trial.conditions.size(); });
    std::vector<SweepGroup> groups;
    std::vector<std::map<std::string, std::string>> shared;
    for (Trial& trial : trials) {
        auto conditions = conditionsOf(trial, variable);
        const auto agrees = [&](const auto& known) {
            return std::ranges::all_of(conditions, [&](const auto& condition) {
                return !known.contains(condition.first) || known.at(condition.first) == condition.second;
            });
        };
        const auto index = static_cast<std::size_t>(std::ranges::find_if(shared, agrees) - shared.begin());
        if (index == groups.size()) {
            groups.push_back({.label = labelOf(conditions), .variable = variable});
            shared.push_back(std::move(conditions));
        }
        groups[index].trials.push_back(std::move(trial));
    }
    return groups;
}

bool varies(const SweepGroup& group) {
    std::set<std::int64_t> sizes;
    for (const Trial& trial : group.trials)
        if (const std::optional<std::int64_t> size = group.sizeOf(trial))
            sizes.insert(*size);
    return sizes.size() > 1;
}

/// By batch size, and by length where that varies at one batch size. A run of a grid is in one group of each kind.
std::vector<SweepGroup> groupsOf(std::vector<Trial> trials) {
    std::vector<Trial> ofKnownLength;
    std::ranges::copy_if(trials, std::back_inserter(ofKnownLength),
                         [](const Trial& trial) { return trial.sequenceLength.has_value(); });
    std::vector<SweepGroup> byLength = grouped(std::move(ofKnownLength), Variable::SequenceLength);
    std::erase_if(byLength, [](const SweepGroup& group) { return !varies(group); });
    std::set<std::tuple<std::int64_t, int, std::string>> shown;
    for (const SweepGroup& group : byLength)
        for (const Trial& trial : group.trials)
            shown.emplace(trial.runId, trial.launch, trial.name);

    std::vector<SweepGroup> groups = grouped(std::move(trials), Variable::BatchSize);
    std::erase_if(groups, [&](const SweepGroup& group) {
        return !varies(group) && std::ranges::all_of(group.trials, [&](const Trial& trial) {
            return shown.contains({trial.runId, trial.launch, trial.name});
        });
    });
    std::ranges::move(byLength, std::back_inserter(groups));
    return groups;
}

std::map<std::string, std::string> conditionsOf(const Run& run) {
    std::map<std::string, std::string> conditions;
    if (const std::string gpu = run.environment.fact("gpu"); !gpu.empty())
        conditions["GPU"] = gpu;
    for (const char* list : {"model", "precision", "sequence-length"})
        if (const auto setting = findSetting(run.config, list); setting != run.config.end())
            conditions[std::string(afterLast(setting->first, '.'))] = setting->second.value.text;
    for (const auto& [key, entry] : run.config)
        if (isOneOf(afterLast(key, '.'), {"fp16", "bf16", "gradient_checkpointing"}))
            conditions[std::string(afterLast(key, '.'))] = entry.value.text;
    return conditions;
}

} // namespace

std::vector<Trial> trialsOf(const Run& run) {
    const std::map<std::string, std::string> conditions = conditionsOf(run);
    const std::optional<CountSetting> length = findCount(run.config, "tokens-per-sample");
    std::vector<Trial> trials;
    trials.reserve(run.attempts.size());
    for (const Attempt& attempt : run.attempts) {
        Trial trial{.runId = run.entry.id,
                    .name = run.entry.name +
                            (run.attempts.size() > 1 ? fmt::format(" (attempt {})", trials.size() + 1) : ""),
                    .batchSize = attempt.batch.size ? attempt.batch.size : attempt.batch.global,
                    .globalBatch = attempt.batch.global,
                    .sequenceLength = attempt.sequenceLength,
                    .status = attempt.status,
                    .cause = attempt.cause,
                    .outcome = outcomeOf(attempt),
                    .peakBytes = attempt.peakBytes,
                    .samplesPerSecond = samplesPerSecond(run, attempt),
                    .retriedAllocations = attempt.retriedAllocations,
                    .steps = attempt.steps,
                    .counts = attempt.counts,
                    .capacityBytes = run.memory.capacityBytes,
                    .conditions = conditions};
        if (length && attempt.sequenceLength) {
            trial.lengthKey = afterLast(length->key, '.');
            trial.conditions[trial.lengthKey] = std::to_string(*attempt.sequenceLength);
        }
        trials.push_back(std::move(trial));
    }
    return trials;
}

Sweep sweepOf(std::vector<Trial> trials) {
    Sweep sweep{.groups = groupsOf(std::move(trials))};
    sweep.groups.resize(std::max<std::size_t>(sweep.groups.size(), 1));
    for (SweepGroup& group : sweep.groups)
        group = inWords(analysed(std::move(group)));
    std::ranges::stable_sort(sweep.groups, std::greater<>(),
                             [](const SweepGroup& group) { return group.trials.size(); });
    return sweep;
}

} // namespace runsleuth
