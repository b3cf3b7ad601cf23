#include "core/report/report.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/patterns/table.h"
#include "core/report/code_sections.h"
#include "core/report/memory_sections.h"
#include "core/report/opinion.h"
#include "core/report/run_sections.h"
#include "core/report/shareable.h"
#include "core/report/snapshots.h"
#include "core/report/tables.h"
#include "core/series/memory_tracks.h"
#include "core/series/roles.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <ranges>

namespace runsleuth {

namespace {

constexpr std::size_t longestLogLine = 500;
constexpr std::size_t longestCommand = 1500;
constexpr std::size_t longestSettings = 12'000;

Section changesSection(const Comparison& comparison) {
    Section section{.id = "changes", .title = "What changed"};
    section.paragraph(
        {{.text = fmt::format("A is {}, and B is this run. {}", comparison.a->entry.name, comparison.summary)}});
    std::vector<Difference> relevant;
    for (const Difference& difference : comparison.differences)
        if (relevant.size() < 8 &&
            (difference.relevance > 0 || (difference.relevance == 0 && difference.area == "config")))
            relevant.push_back(difference);
    if (!relevant.empty())
        section.table(rowsOf(relevant));
    return section;
}

Section environmentSection(const Shareable& subject) {
    const Run& run = *subject.run;
    Section section{.id = "environment", .title = "Environment"};
    std::vector<std::string> parts;
    for (const auto& [key, label] : {std::pair("python", "Python "),
                                     {"torch", "PyTorch "},
                                     {"cuda", "CUDA "},
                                     {"driver", "driver "},
                                     {"gpu", ""},
                                     {"gpu_count", "GPUs: "},
                                     {"os", ""}})
        if (const std::string fact = run.environment.fact(key); !fact.empty())
            parts.push_back(label + fact);
    for (const auto& [name, version] : run.environment.packages)
        if (name != "torch" && !version.empty() &&
            (subject.allowed || PatternTable::named("packages/training").foundIn(name)))
            parts.push_back(fmt::format("{} {}", name, version));
    for (const auto& [name, range] : run.environment.inferred)
        parts.push_back(fmt::format("{} {} (inferred)", name, range));
    section.paragraph({{.text = parts.empty() ? "Not recorded." : join(parts, ", ")}});
    if (const std::string command = run.environment.fact("command"); !command.empty())
        section.code(command);
    return section;
}

Section settingsSection(const Run& run) {
    Section section{.id = "environment", .title = "Settings", .folded = true};
    std::string text;
    for (const auto& [key, entry] : run.config)
        if (text.size() < longestSettings)
            text += key + ": " + entry.value.text + "\n";
    if (!text.empty())
        section.code(text + (text.size() < longestSettings ? "" : "... and more"));
    return section;
}

Section tracebackSection(const Run& run) {
    Section section{.id = "traceback", .title = "Traceback", .folded = true};
    for (const TracebackGroup& group : run.tracebacks | std::views::take(4)) {
        section.paragraph({{.text = captionOf(group)}});
        section.code(tracebackText(group, group.role != TracebackGroup::Role::Root));
    }
    return section;
}

/// What led up to the failure; the traceback has a section of its own.
Section logSection(const Shareable& subject) {
    const Run& run = *subject.run;
    Section section{.id = "log", .title = "Log excerpt", .folded = true};
    const FileFacts* file =
        run.file(run.failure && run.failure->line > 0 ? run.failure->file : run.attempts.back().file);
    if (file == nullptr || file->text.blocks.empty())
        return section;
    std::int64_t last = run.failure && run.failure->line > 0 ? run.failure->line + 5 : file->text.lineCount();
    if (!run.tracebacks.empty() && run.tracebacks.front().role == TracebackGroup::Role::Root &&
        run.tracebacks.front().file == file->path)
        last = run.tracebacks.front().traceback.firstLine;
    last = std::min(last, file->text.lineCount());
    const std::int64_t first = std::max<std::int64_t>(1, last - 39);
    std::vector<std::string> lines;
    for (const LogLine& line : run.pages->lines(file->text, first, static_cast<int>(last - first + 1)))
        lines.push_back(line.text);
    section.paragraph({{.text = fmt::format("{}, lines {} to {}", file->path, first, last)}});
    section.code(subject.allowed ? subject.allowed->appliedTo(join(lines, "\n")) : join(lines, "\n"));
    return section;
}

void addLine(Plot& plot, const RunPtr& run, std::size_t series, double scale, std::string label) {
    const auto clock = std::make_shared<Clock>(*run);
    const Curve curve(run, series, clock, Axis::Step, scale, Task());
    // One plot has one x, so a line that is counted in something else is left out.
    const std::string xLabel = axisLabelOf(curve.abscissa());
    if (!plot.lines.empty() && plot.xLabel != xLabel)
        return;
    if (plot.lines.empty() && run->failure && curve.abscissa() != run->failure->counts)
        plot.failureAt.reset();
    plot.xLabel = xLabel;
    plot.lines.push_back({.label = std::move(label),
                          .strokes = curve.strokes(curve.firstX, std::max(curve.lastX, curve.firstX + 1), 720)});
    std::ranges::transform(curve.nonFinite, std::back_inserter(plot.lines.back().nonFinite), &Sample::x);
}

/// Start-up, training and the host each have an x of their own, and so a plot.
void addMemoryPlots(Section& section, const RunPtr& run, const Plot& blank) {
    constexpr double gibibyte = 1U << 30U;
    static constexpr std::size_t mostLines = 8;
    const MemoryUse& memory = run->memory;
    const auto add = [&](Plot plot, std::vector<MemoryTrack> tracks, std::optional<bool> ofStartUp) {
        std::erase_if(tracks, [&](const MemoryTrack& track) { return ofStartUp && track.isStartUp != ofStartUp; });
        std::ranges::stable_sort(tracks, std::greater<>(),
                                 [&](const MemoryTrack& track) { return highestBytes(*run, track); });
        for (const MemoryTrack& track : tracks | std::views::take(mostLines))
            addLine(plot, run, track.series, track.bytesPerUnit / gibibyte,
                    (track.runningMaximum ? "max " : "") + nameOf(track.kind) + " " + ownerOf(*run, track));
        if (!plot.lines.empty())
            section.blocks.push_back({.kind = Block::Kind::Plot, .plot = std::move(plot)});
    };
    const auto capacity = memory.capacityBytes ? std::optional(*memory.capacityBytes / gibibyte) : std::nullopt;
    add({.title = "GPU memory at start-up (GiB)", .capacity = capacity}, memory.tracks, true);
    add({.title = "GPU memory (GiB)", .capacity = capacity, .failureAt = blank.failureAt}, memory.tracks, false);
    if (memory.host)
        add({.title = "Host memory (GiB)"}, memory.host->tracks, std::nullopt);
}

Section plotsSection(const RunPtr& run, const std::optional<Comparison>& comparison) {
    Section section{.id = "plots", .title = "Plots"};
    Plot blank;
    if (run->failure && run->failure->step)
        blank.failureAt = static_cast<double>(*run->failure->step);
    for (const Metric& metric : metricsOf(*run)) {
        if (!metric.leading)
            continue;
        Plot plot = blank;
        const std::string& unit = run->series[metric.series.front()].unit;
        plot.title = metric.label + (unit.empty() ? "" : " (" + unit + ")");
        for (const std::size_t series : metric.series | std::views::take(comparison ? 1 : 8))
            addLine(plot, run, series, 1, comparison ? "this run" : ownerOf(run->series[series]));
        for (const SeriesPair& pair : comparison ? comparison->series : std::vector<SeriesPair>())
            if (pair.b == metric.series.front())
                addLine(plot, comparison->a, pair.a, 1, comparison->a->entry.name);
        section.blocks.push_back({.kind = Block::Kind::Plot, .plot = std::move(plot)});
    }
    addMemoryPlots(section, run, blank);
    return section;
}

Page pageOf(const Shareable& subject, const ReportOptions& options) {
    const RunPtr& run = subject.run;
    const std::optional<Comparison>& comparison = subject.comparison;
    Page page{.title = run->diagnoses.empty() ? "Training run " + run->entry.name
                                              : titleOfCause(run->cause()) + " (" + run->entry.name + ")"};
    page.add(verdictSection(*run));
    page.add(evidenceSection(*run));
    page.add(sourceSection(*run));
    page.add(memorySection(*run, false));
    page.add(budgetSection(*run, false));
    if (comparison) {
        page.add(changesSection(*comparison));
        page.add(codeSection(*comparison));
    }
    page.add(triedSection(*run));
    for (Section& section : adviceSections(*run, false))
        page.add(std::move(section));
    page.add(opinionSection(*run, false));
    page.add(snapshotSection(*run, false));
    page.add(warningsSection(*run));
    page.add(problemsSection(*run));
    page.add(environmentSection(subject));
    if (options.format == ReportFormat::Html && !options.without.contains("plots"))
        page.add(plotsSection(run, comparison));
    page.add(tracebackSection(*run));
    page.add(logSection(subject));
    page.add(settingsSection(*run));
    std::erase_if(page.sections, [&](const Section& section) { return options.without.contains(section.id); });
    return page;
}

/// Comes after redaction, which needs to see values whole.
void shortenLines(Page& page) {
    for (Section& section : page.sections) {
        if (!isOneOf(section.id, {"log", "environment"}))
            continue;
        for (Block& block : section.blocks) {
            std::vector<std::string> lines;
            for (const std::string_view line : split(block.code, '\n'))
                lines.push_back(shorten(line, section.folded ? longestLogLine : longestCommand));
            block.code = join(lines, "\n");
        }
    }
}

/// Drops sections from the end, which is the order of their use to a maintainer, after first halving their code.
std::string fitted(Page& page) {
    std::vector<std::string> cut;
    for (;;) {
        std::string text = toMarkdown(page);
        if (!cut.empty())
            text += "\nCut to fit a comment: " + join(cut, ", ") + ".\n";
        if (text.size() < markdownLimit)
            return text;
        const auto last = page.sections.end() - 1;
        if (cut.empty() || cut.back() != lower(last->title))
            cut.push_back(lower(last->title));
        std::string& code = last->blocks.back().code;
        if (code.size() > 4000)
            code = shorten(code, code.size() / 4) + "\n" +
                   code.substr(code.find('\n', code.size() * 3 / 4) + 1).substr(0, code.size() / 4);
        else if (last->blocks.size() > 1)
            last->blocks.pop_back();
        else
            page.sections.erase(last);
    }
}

std::string jsonReport(const Shareable& subject, const ReportOptions& options, Redactor& redactor) {
    Document document = documentOf(*subject.run);
    if (subject.comparison && !options.without.contains("changes"))
        document["comparison"] = documentOf(*subject.comparison);
    const std::multimap<std::string, const char*> fieldsOf{{"environment", "environment"},
                                                           {"environment", "config"},
                                                           {"traceback", "tracebacks"},
                                                           {"warnings", "warnings"},
                                                           {"plots", "series"},
                                                           {"tried", "attempts"},
                                                           {"tried", "note"}};
    for (const auto& [section, field] : fieldsOf)
        if (options.without.contains(section))
            document[field].clear();
    if (options.without.contains("opinion"))
        document["opinion"] = nullptr;
    if (options.without.contains("evidence"))
        document["memory"]["snapshot"] = nullptr;
    for (Document& diagnosis : document["diagnoses"])
        for (const char* field : {"evidence", "fixes"})
            if (options.without.contains(field))
                diagnosis[field].clear();
    if (options.redact)
        redact(document, redactor);
    return textOf(document);
}

} // namespace

Report makeReport(const RunPtr& original, const ReportOptions& options) {
    const Shareable subject = shareableOf(*original, options.against, options.redact, options.withSource);
    Report report{.page = pageOf(subject, options)};
    Redactor redactor;
    if (options.redact) {
        redactor.learn(*original);
        if (options.against)
            redactor.learn(*options.against);
        report.page.forEachText([&](std::string& text) { redactor.learn(text); });
        report.page.forEachText([&](std::string& text) { text = redactor.apply(text); });
    }
    shortenLines(report.page);
    if (options.format == ReportFormat::Json)
        report.text = jsonReport(subject, options, redactor);
    else
        report.text = options.format == ReportFormat::Html ? toHtml(report.page) : fitted(report.page);
    report.replacements = redactor.replacements();
    return report;
}

} // namespace runsleuth
