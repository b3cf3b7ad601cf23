#include "widgets/models/rank_model.h"

#include "core/report/ranks.h"
#include "widgets/kit/look.h"
#include "widgets/kit/viewpoint.h"

#include <ranges>

namespace runsleuth {

namespace {

/// So many stacks can be read side by side.
constexpr std::size_t mostStacksOpen = 2;

} // namespace

TreeModel::Row RankModel::rowOf(const RankTrack& track, const std::string& name, const std::string& hosts) {
    const bool isBlamed = track.state < RankState::Failed;
    const Tone ofState = track.state == RankState::Unknown ? Tone::Faint : Tone::Plain;
    return {.cells = {{.text = qs(name), .tip = escaped(name), .bold = isBlamed},
                      {.text = qs(hosts), .tip = escaped(hosts)},
                      {.text = track.rank ? qs(inWords(track.state)) : "",
                       .tone = isBlamed ? Tone::Alarm : ofState,
                       .bold = isBlamed},
                      {.text = track.lastStep ? QString::number(*track.lastStep) : ""},
                      {.text = qs(stepTimeOf(track)), .tone = track.timesSlower ? Tone::Alarm : Tone::Plain},
                      {.text = qs(track.note).simplified(), .tip = escaped(track.note)}},
            .key = QVariant::fromValue(&track)};
}

/// Hosts come in the order of their first rank in the list. Where there is only one, it needs no row.
std::vector<TreeModel::Row> RankModel::rowsByHost(const RankReport& report, const std::vector<int>& ranks,
                                                  bool expanded) {
    std::vector<Row> hosts;
    std::map<std::string, std::size_t> known;
    for (const int rank : ranks) {
        const RankTrack& track = report.tracks[rank];
        const auto [place, added] = known.try_emplace(track.host, hosts.size());
        if (added)
            hosts.push_back({.cells = {{.text = track.host.empty() ? "Host not known" : qs(track.host),
                                        .tip = escaped(track.host)}},
                             .expanded = expanded});
        hosts[place->second].children.push_back(rowOf(track, std::to_string(rank), track.host));
    }
    return hosts.size() == 1 ? std::move(hosts.front().children) : hosts;
}

void RankModel::setReport(const RankReport& report, bool folded) {
    std::vector<Row> rows;
    std::vector<int> oddestFirst;
    for (const RankFold& fold : report.folds) {
        oddestFirst.insert(oddestFirst.end(), fold.ranks.begin(), fold.ranks.end());
        if (!folded)
            continue;
        rows.push_back(rowOf(report.tracks[fold.ranks.front()], ranksCell(fold.ranks), namedHosts(fold.hosts)));
        if (fold.ranks.size() > 1)
            rows.back().children = rowsByHost(report, fold.ranks, false);
    }
    if (!folded)
        rows = rowsByHost(report, oddestFirst, true);
    if (report.unlabelled)
        rows.push_back(rowOf(*report.unlabelled, "Lines with no rank", ""));
    setRows(std::move(rows));
}

TreeModel::Row StackModel::rowOf(const StackGroup& group, const std::string& lead) {
    const auto keyAt = [&](std::int64_t line) {
        return QVariant::fromValue(Viewpoint::Line{.file = group.file, .number = line});
    };
    Row row{
        .cells = {{.text = qs(lead + captionOf(group)), .bold = true}, {.text = qs(group.file), .tone = Tone::Faint}},
        .key = keyAt(group.line)};
    for (const Frame& frame : std::views::reverse(group.frames))
        row.children.push_back(
            {.cells = {{.text = qs(describe(frame)), .tone = frame.own ? Tone::Plain : Tone::Faint, .monospaced = true},
                       {.text = qs(frame.file), .tip = escaped(frame.file), .tone = Tone::Faint}},
             .key = keyAt(frame.logLine)});
    return row;
}

void StackModel::setReport(const RankReport& report) {
    std::vector<Row> rows;
    for (const StackGroup& group : report.stacks) {
        rows.push_back(rowOf(group, ""));
        rows.back().expanded = rows.size() < mostStacksOpen || &group == &report.stacks.back();
    }
    if (const StackGroup* issued = report.stuckCollectiveApart()) {
        rows.push_back(rowOf(*issued, "The stuck collective, as issued by: "));
        rows.back().expanded = true;
    }
    setRows(std::move(rows));
}

} // namespace runsleuth
