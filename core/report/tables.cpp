#include "core/report/tables.h"

#include "core/base/phrases.h"
#include "core/base/strings.h"
#include "core/base/time.h"
#include "core/model/how_far.h"
#include "core/report/code_sections.h"
#include "core/report/snapshots.h"
#include "core/series/compare.h"

#include <fmt/core.h>

#include <ranges>

namespace runsleuth {

Rows rowsOf(const std::vector<Difference>& differences) {
    Rows rows{{"What", "A", "B", "Why it is ranked here"}};
    for (const Difference& difference : differences)
        rows.push_back({difference.key, shownValue(difference, difference.a), shownValue(difference, difference.b),
                        difference.same ? "unchanged" : difference.why});
    return rows;
}

Rows rowsOf(const SweepGroup& group) {
    constexpr std::array outcomes{"passed", "out of memory", "failed otherwise", "set aside: GPU was shared",
                                  "no ending recorded"};
    Rows rows{{"Run", group.isByLength() ? "Length" : "Batch size", "Outcome", "Peak memory",
               group.isByLength() ? "Tokens/s" : "Samples/s", "Trained"}};
    for (const Trial& trial : group.trials) {
        const std::optional<std::int64_t> size = group.sizeOf(trial);
        const std::optional<double> speed = group.throughputOf(trial);
        std::string outcome = outcomes.at(static_cast<std::size_t>(trial.outcome));
        if (trial.outcome == Trial::Outcome::FailedOtherwise)
            outcome += " (" + trial.cause + ")";
        else if (trial.outcome == Trial::Outcome::Passed && trial.retriedAllocations)
            outcome += ", with allocation retries";
        rows.push_back({trial.name, size ? std::to_string(*size) : "not recorded", outcome,
                        trial.peakBytes ? readableBytes(*trial.peakBytes) : "", speed ? readableNumber(*speed) : "",
                        howFar(trial)});
    }
    return rows;
}

Rows rowsOf(const std::vector<FailureGroup>& groups) {
    const auto day = [](std::int64_t time) {
        return isDated(time) ? replaceAll(isoTime(time).substr(0, 16), "T", " ") : "";
    };
    Rows rows{{"Runs", "Cause", "First seen", "Last seen", "Example", "Its verdict"}};
    for (const FailureGroup& group : groups)
        rows.push_back({std::to_string(group.count), group.cause, day(group.firstSeen), day(group.lastSeen),
                        group.example.name, group.example.summary});
    return rows;
}

Rows rowsOf(const std::vector<Hotspot>& hotspots) {
    Rows rows{{"Failures", "Host", "GPU"}};
    for (const Hotspot& place : hotspots)
        rows.push_back({std::to_string(place.count), place.host.empty() ? "not recorded" : place.host, place.device});
    return rows;
}

std::string summaryOf(const Triage& triage) {
    std::vector<std::string> statuses;
    for (const auto& [status, count] : std::views::reverse(triage.byStatus))
        statuses.push_back(fmt::format("{} {}", count, nameOf(status)));
    std::vector<std::string> causes;
    causes.reserve(triage.byCause.size());
    for (const auto& [cause, count] : triage.byCause)
        causes.push_back(fmt::format("{} {}", count, cause));
    return counted(triage.runs, "run") + (statuses.empty() ? "" : ": " + join(statuses, ", ")) + "." +
           (causes.empty() ? "" : " By cause: " + join(causes, ", ") + ".");
}

Page comparisonPage(const Comparison& comparison, bool all) {
    Page page{.title = "runsleuth diagnosis of two runs"};
    Section answer;
    answer.paragraph(spansOf(comparison.summary, Span::Kind::Strong));
    for (const auto& [letter, run] : {std::pair("A", comparison.a), {"B", comparison.b}})
        answer.item(Spans{{.kind = Span::Kind::Faint, .text = fmt::format("{} is {}: ", letter, run->entry.name)}} +
                    spansOf(run->verdict));
    page.add(answer);

    constexpr std::size_t few = 15;
    std::vector<Difference> shown = comparison.differences;
    if (all)
        shown.insert(shown.end(), comparison.unchanged.begin(), comparison.unchanged.end());
    else
        shown.resize(std::min(shown.size(), few));
    Section changes{.title = "Differences, likeliest culprit first"};
    if (!shown.empty())
        changes.table(rowsOf(shown));
    if (shown.size() < comparison.differences.size())
        changes.paragraph(spansOf(fmt::format("`--all` shows {} more.", comparison.differences.size() - shown.size()),
                                  Span::Kind::Faint));
    page.add(changes);
    page.add(codeSection(comparison));

    Section curves{.title = "Metrics"};
    for (const SeriesPair& pair : comparison.series | std::views::take(all ? comparison.series.size() : 6))
        curves.item({{.text = pair.name + (pair.divergesAt ? fmt::format(": the curves part at {}", pair.place)
                                                           : ": the curves stay together")}});
    page.add(curves);
    page.add(snapshotChangesSection(comparison, !all));
    for (const auto& [title, lines] : {std::pair("Kinds of line only in A", &comparison.onlyInA),
                                       {"Kinds of line only in B", &comparison.onlyInB}}) {
        Section only{.title = title};
        for (const Evidence& line : *lines | std::views::take(all ? lines->size() : 4))
            only.code(shorten(line.text, 160));
        page.add(only);
    }
    return page;
}

Page sweepPage(const Sweep& sweep) {
    Page page{.title = "runsleuth diagnosis of a sweep"};
    for (const SweepGroup& group : sweep.groups) {
        Section section;
        section.paragraph({{.kind = Span::Kind::Strong, .text = group.headline},
                           {.kind = Span::Kind::Faint, .text = " (" + group.label + ")"}});
        if (const std::string_view rest = trim(std::string_view(group.summary).substr(group.headline.size()));
            !rest.empty())
            section.paragraph({{.text = std::string(rest)}});
        page.add(section);
        Section table;
        table.table(rowsOf(group));
        page.add(table);
    }
    return page;
}

Page triagePage(const Triage& triage) {
    Page page{.title = "runsleuth diagnosis of many runs"};
    Section summary;
    summary.paragraph({{.kind = Span::Kind::Strong, .text = summaryOf(triage)}});
    page.add(summary);
    Section groups{.title = "Failures, commonest first"};
    if (!triage.groups.empty())
        groups.table(rowsOf(triage.groups));
    page.add(groups);
    Section hardware{.title = "Where hardware failures land"};
    if (!triage.hotspots.empty())
        hardware.table(rowsOf(triage.hotspots));
    page.add(hardware);
    return page;
}

} // namespace runsleuth
