#include "core/report/memory_documents.h"

#include "core/base/numbers.h"
#include "core/report/document_values.h"
#include "core/report/memory_sections.h"
#include "core/report/numbered_fixes.h"

#include <nlohmann/json.hpp>

namespace runsleuth {

namespace {

Document bytes(std::optional<double> size) {
    const std::optional<std::int64_t> whole = size ? wholeNumber(std::round(*size)) : std::nullopt;
    return whole ? Document(*whole) : known(size);
}

template <typename T, typename Convert>
Document ifKnown(const std::optional<T>& value, const Convert& convert) {
    return value ? convert(*value) : Document();
}

Document leakOf(const Leak& leak) {
    const bool bySteps = leak.per == Abscissa::Step;
    return {{"bytes_per_step", bySteps ? bytes(leak.bytesPerStep) : Document()},
            {"full_at_step", bySteps ? known(leak.fullAtStep) : Document()}};
}

Document oomOf(const OomFigures& oom) {
    constexpr std::array requests{"tensor", "program", "cache", "share"};
    return {
        {"wanted_bytes", bytes(oom.wanted)},         {"request", requests.at(static_cast<std::size_t>(oom.request))},
        {"shortfall_bytes", bytes(oom.shortfall())}, {"free_bytes", bytes(oom.free)},
        {"allocated_bytes", bytes(oom.allocated)},   {"cached_bytes", bytes(oom.cached)},
        {"process_bytes", bytes(oom.process)},       {"other_bytes", bytes(oom.others)},
        {"limit_bytes", bytes(oom.limit)},           {"device", known(oom.device)}};
}

Document devicesOf(const DeviceSpread& spread) {
    Document peaks = Document::array();
    for (const DevicePeak& peak : spread.peaks)
        peaks.push_back({{"name", peak.owner}, {"peak_bytes", bytes(peak.bytes)}});
    return {{"measure", nameOf(spread.kind)}, {"peaks", peaks}};
}

Document hostOf(const HostMemory& host) {
    return {{"peak_bytes", bytes(host.peakBytes)}, {"measure", nameOf(host.kind)}, {"summary", host.summary}};
}

Document estimateOf(const MemoryBudget& budget, const TrainingSetup& setup) {
    Document inputs = Document::array();
    for (const SetupInput& input : setup.inputs)
        inputs.push_back({{"name", input.name}, {"value", input.value}, {"assumed", input.isAssumed}});
    return {{"weights_bytes", bytes(budget.fixed.weights)},
            {"gradients_bytes", bytes(budget.fixed.gradients)},
            {"optimizer_bytes", bytes(budget.fixed.optimizer)},
            {"fixed_bytes", bytes(budget.fixed.total())},
            {"activations_bytes", bytes(budget.restBytes)},
            {"measured_bytes", bytes(budget.measuredBytes)},
            {"measure", known(budget.measure)},
            {"pending_bytes", bytes(budget.pendingBytes)},
            {"inputs", inputs}};
}

Document planOf(const OomPlan& plan, const Run& run) {
    constexpr std::array bounds{"about", "at-most", "at-least"};
    Document steps = Document::array();
    int number = 0;
    for (const Fix& fix : numberedFixes(run, false)) {
        ++number;
        if (const std::optional<Saving>& saving = fix.saving)
            steps.push_back(
                {{"fix", number},
                 {"title", fix.title},
                 {"setting", fix.change ? Document(fix.change->name) : Document()},
                 {"saving_bytes", bytes(saving->bytes)},
                 {"bound", saving->bytes ? Document(bounds.at(static_cast<std::size_t>(saving->bound))) : Document()},
                 {"enough", known(sufficesFor(*saving, plan))},
                 {"cost", saving->cost}});
    }
    return {{"kind", plan.kind},
            {"needed_bytes", bytes(plan.neededBytes)},
            {"no_batch_will_do", plan.noBatchWillDo},
            {"in_use", plan.inUse},
            {"steps", steps}};
}

Document trialOf(const Trial& trial) {
    return {{"name", trial.name},
            {"batch_size", known(trial.batchSize)},
            {"global_batch", known(trial.globalBatch)},
            {"sequence_length", known(trial.sequenceLength)},
            {"status", nameOf(trial.status)},
            {"cause", known(trial.cause)},
            {"outcome", nameOf(trial.outcome)},
            {"peak_bytes", bytes(trial.peakBytes)},
            {"samples_per_second", known(trial.samplesPerSecond)},
            {"allocation_retries", trial.retriedAllocations},
            {"steps", trial.steps}};
}

Document fitOf(const MemoryFit& fit) {
    return {{"fixed_bytes", bytes(fit.fixedBytes)},
            {"bytes_per_sample", bytes(fit.bytesPerSample)},
            {"bytes_per_square", fit.bytesPerSquare}};
}

Document adviceOf(const Recommendation& advice, const SweepGroup& group) {
    const auto trial =
        std::ranges::find_if(group.trials, [&](const Trial& each) { return group.sizeOf(each) == advice.size; });
    const Trial tried = trial == group.trials.end() ? group.trials.front() : *trial;
    return {{"batch_size", group.isByLength() ? known(tried.batchSize) : Document(advice.size)},
            {"sequence_length", known(tried.sequenceLength)},
            {"accumulation", advice.accumulation},
            {"replaces", group.isByLength() ? known(tried.batchSize) : Document(advice.replaces)},
            {"global_batch", known(advice.globalBatch)},
            {"headroom_bytes", bytes(advice.headroomBytes)}};
}

} // namespace

Document memoryDocumentOf(const Run& run) {
    const MemoryUse& memory = run.memory;
    return {{"peak_bytes", bytes(memory.peakBytes)},
            {"peak_at", known(memory.peakPlace)},
            {"capacity_bytes", bytes(memory.capacityBytes)},
            {"start_up_bytes", bytes(memory.startUpBytes)},
            {"pattern", known(memory.pattern)},
            {"summary", known(memory.summary)},
            {"leak", ifKnown(memory.leak, leakOf)},
            {"oom", ifKnown(memory.oom, oomOf)},
            {"allocation_retries", memory.retries.has_value()},
            {"devices", ifKnown(memory.spread, devicesOf)},
            {"host", ifKnown(memory.host, hostOf)},
            {"estimate", memory.budget ? estimateOf(*memory.budget, memory.setup) : Document()},
            {"no_estimate", known(memory.whyNoBudget)},
            {"plan", memory.plan ? planOf(*memory.plan, run) : Document()}};
}

Document documentOf(const SweepGroup& group) {
    const auto& prediction = group.prediction;
    const auto advice = [&](const Recommendation& each) { return adviceOf(each, group); };
    Document trials = Document::array();
    for (const Trial& trial : group.trials)
        trials.push_back(trialOf(trial));
    return {{"label", group.label},
            {"variable", group.isByLength() ? "sequence_length" : "batch_size"},
            {"runs", trials},
            {"largest_passed", known(group.largestPassed)},
            {"smallest_oom", known(group.smallestOom)},
            {"cliff", known(group.cliff)},
            {"predicted_max", prediction ? Document(prediction->largest) : Document()},
            {"predicted_range", prediction ? Document::array({prediction->low, prediction->high}) : Document()},
            {"capacity_bytes", bytes(group.capacityBytes)},
            {"fit", ifKnown(group.fit, fitOf)},
            {"recommended", ifKnown(group.recommendation, advice)},
            {"same_global_batch", ifKnown(group.sameGlobalBatch, advice)},
            {"next_to_try", known(group.nextToTry)},
            {"batch_size_matters", group.isByLength() ? Document() : known(group.batchSizeMatters)},
            {"summary", group.summary}};
}

} // namespace runsleuth
