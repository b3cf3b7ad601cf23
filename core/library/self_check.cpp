#include "core/library/self_check.h"

#include "core/base/strings.h"
#include "core/ingest/formats/read_file.h"
#include "core/io/stream.h"
#include "core/patterns/table.h"
#include "core/store/blob_pages.h"
#include "core/verdict/diagnose.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

void compile(const Conditions& conditions, std::vector<std::string>& faults) {
    for (const Condition& condition : conditions) {
        for (const Pattern& pattern : {condition.pattern, condition.value})
            if (!pattern.error().empty())
                faults.push_back("pattern: " + pattern.error());
        compile(condition.parts, faults);
    }
}

std::string faultOfRemedy(const Rule& remedy, const Conclusions& run, bool mustApply) {
    const bool offered = !run.diagnoses.empty() && std::ranges::any_of(remedy.fixes, [&](const FixRule& fix) {
        return std::ranges::count(run.diagnoses.front().fixes, fix.fix.id, &Fix::id) > 0;
    });
    if (offered == mustApply)
        return {};
    return mustApply ? "none of its fixes is offered" : "a fix of it is offered";
}

std::string faultOfSample(const Rule& rule, const std::string& sample, bool mustApply, const KnowledgeBase& knowledge,
                          const ConsoleStyles& styles) {
    const Records records = recordsOfTexts({{"sample.log", sample + "\n"}}, styles);
    if (rule.isRemedy())
        return faultOfRemedy(rule, diagnose(records, knowledge), mustApply);
    const std::vector<std::string> applied = rulesThatApply(records, knowledge);
    const Conclusions run = mustApply ? diagnose(records, knowledge) : Conclusions();
    if ((std::ranges::find(applied, rule.id) != applied.end()) != mustApply)
        return mustApply ? "the rule does not apply" : "the rule applies";
    if (mustApply && !rule.warning && run.cause() != rule.cause)
        return "the first diagnosis is " + (run.diagnoses.empty() ? "none" : run.diagnoses.front().rule);
    static const Pattern unfilled(R"(\{\w+\})");
    if (mustApply && !rule.isKnownIssue() && unfilled.foundIn(run.verdict) && !unfilled.foundIn(sample))
        return "a value is missing from: " + run.verdict;
    return {};
}

void checkRule(const Rule& rule, const KnowledgeBase& knowledge, const ConsoleStyles& styles, CheckResult& result) {
    std::vector<std::string> faults;
    for (const Conditions* conditions : {&rule.trigger, &rule.required, &rule.unless, &rule.supports, &rule.doubts})
        compile(*conditions, faults);
    for (const FixRule& fix : rule.fixes) {
        if (std::ranges::count(rule.willNotHelp, fix.fix.id, &WrongTurn::fixId) > 0)
            faults.push_back("fixes: `" + fix.fix.id + "` is also under what will not help");
        for (const Conditions* conditions : {&fix.when, &fix.unless, &fix.fits, &fix.harmful})
            compile(*conditions, faults);
        if (fix.change && fix.change->target == ChangeRule::Target::Lever &&
            builtInLevers().lever(fix.change->name) == nullptr)
            faults.push_back("fixes: `" + fix.change->name + "` is no lever");
    }
    if (rule.matches.empty())
        faults.emplace_back("matches: needs at least one sample");
    for (const auto* samples : {&rule.matches, &rule.ignores}) {
        for (std::size_t i = 0; i < samples->size(); ++i, ++result.samples)
            if (const std::string fault =
                    faultOfSample(rule, (*samples)[i], samples == &rule.matches, knowledge, styles);
                !fault.empty())
                faults.push_back(fmt::format("{}.{}: {}", samples == &rule.matches ? "matches" : "ignores", i, fault));
    }
    for (const std::string& fault : faults)
        result.problems.push_back(fmt::format("{}: rule {}.{}", rule.file, rule.id, fault));
}

void checkStack(const Stack& stack, const KnowledgeBase& knowledge, const ConsoleStyles& styles, CheckResult& result) {
    const auto report = [&](const std::string& fault) {
        result.problems.push_back(fmt::format("{}: stack {}.{}", stack.file, stack.id, fault));
    };
    if (stack.signs && !stack.signs->error().empty())
        report("signs: " + stack.signs->error());
    for (const std::string& id : stack.buildsOn)
        if (builtInLevers().stack(id) == nullptr)
            report("builds_on: `" + id + "` is no stack");
    ++result.samples;
    const bool isFrame = trim(stack.sample).starts_with("File \"");
    const std::string log =
        isFrame ? "Traceback (most recent call last):\n" + stack.sample + "\n"
                : stack.sample + "\nTraceback (most recent call last):\n  File \"a.py\", line 1, in f\n";
    const Conclusions run = diagnose(recordsOfTexts({{"sample.log", log + "RuntimeError: x\n"}}, styles), knowledge);
    if (!run.failure || std::ranges::count(run.failure->situation.stacks, stack.id) == 0)
        report("sample: the stack is not recognised");
}

void checkLever(const Lever& lever, CheckResult& result) {
    if (!lever.feature)
        return;
    for (const std::optional<Pattern>& pattern : {lever.feature->frames, lever.feature->messages})
        if (pattern && !pattern->error().empty())
            result.problems.push_back(fmt::format("lever {}: {}", lever.id, pattern->error()));
}

/// A sample's step for points that have none is null, or their number.
bool endsAt(const Series& series, std::optional<double> step) {
    if (series.last.at.step == unknown)
        return !step || *step == static_cast<double>(series.count);
    return step == static_cast<double>(series.last.at.step);
}

void checkStyle(const ConsoleStyle& style, const ConsoleStyles& styles, CheckResult& result) {
    for (const ConsoleStyle::Sample& sample : style.samples) {
        ++result.samples;
        const Records run = recordsOfTexts({{"sample.log", sample.text + "\n"}}, styles);
        for (const auto& [name, last] : sample.last) {
            const std::vector<Series>& all = run.files.front().series;
            const auto series = std::ranges::find(all, name, &Series::name);
            if (series == all.end())
                result.problems.push_back(
                    fmt::format("console style {}: a sample gives no series {}", style.name, name));
            else if (!endsAt(*series, last.first) || series->last.value != last.second)
                result.problems.push_back(fmt::format("console style {}: a sample gives {} = {}{}", style.name, name,
                                                      series->last.value, atPlace(*series, series->last.at)));
        }
    }
}

} // namespace

Records recordsOfTexts(const std::vector<std::pair<std::string, std::string>>& files, const ConsoleStyles& styles) {
    MemoryBulk bulk;
    const Task task;
    std::vector<FileFacts> facts;
    for (const auto& [path, text] : files) {
        MemoryStream stream(text);
        std::ranges::move(readStream(stream, path, {.sink = bulk, .styles = styles, .task = task}),
                          std::back_inserter(facts));
    }
    return recordsOf(std::move(facts), bulk.pages());
}

CheckResult checkKnowledge(const KnowledgeBase& knowledge, const ConsoleStyles& styles) {
    CheckResult result{.problems = knowledge.problems};
    result.problems.insert(result.problems.end(), styles.problems.begin(), styles.problems.end());
    for (const auto& [name, table] : PatternTable::all())
        for (const PatternTable::Entry& entry : table.entries)
            if (!entry.pattern.error().empty())
                result.problems.push_back(name + ": " + entry.pattern.error());
    try {
        knowledge.releases->check();
    } catch (const Error& error) {
        result.problems.push_back(knowledge.releases->origin() + ": " + error.what());
    }
    std::ranges::move(builtInProblems(), std::back_inserter(result.problems));
    for (const Rule* rule : knowledge.allRules())
        checkRule(*rule, knowledge, styles, result);
    for (const Rule* remedy : allBuiltInRemedies())
        checkRule(*remedy, knowledge, styles, result);
    for (const Lever& lever : builtInLevers().levers)
        checkLever(lever, result);
    for (const Stack& stack : builtInLevers().stacks)
        checkStack(stack, knowledge, styles, result);
    for (const ConsoleStyle& style : styles.styles)
        checkStyle(style, styles, result);
    return result;
}

} // namespace runsleuth
