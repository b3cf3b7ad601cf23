#include "core/report/ranks.h"

#include "core/report/document_values.h"

#include <nlohmann/json.hpp>

namespace runsleuth {

namespace {

Document eventOf(const RankEvent& event) {
    return {{"kind", nameOf(event.kind)},
            {"time", event.timeIsStated ? moment(event.at.time) : Document()},
            {"file", event.file},
            {"line", lineNumber(event.at.line)},
            {"text", event.text}};
}

Document gapOf(const RankGap& gap) {
    return {{"after_step", gap.from.step == unknown ? Document() : Document(gap.from.step)},
            {"from", moment(gap.from.time)},
            {"seconds", secondsBetween(gap.from.time, gap.to.time)}};
}

Document trackOf(const RankTrack& track) {
    const Evidence last = track.lastLine.value_or(Evidence());
    return {{"rank", known(track.rank)},
            {"host", known(track.host)},
            {"state", nameOf(track.state)},
            {"note", known(track.note)},
            {"last_step", known(track.lastStep)},
            {"last_time", moment(track.lastTime)},
            {"last_line", known(last.text)},
            {"file", known(last.file)},
            {"line", lineNumber(last.line)},
            {"step_seconds", known(track.stepSeconds)},
            {"times_slower", known(track.timesSlower)},
            {"gaps", listOf(track.gaps, gapOf)},
            {"events", listOf(track.events, eventOf)}};
}

Document waitOf(const WaitFold& fold) {
    const RankWait& wait = fold.wait;
    return {{"ranks", fold.ranks},
            {"waits_for", wait.waitsFor.empty() ? Document() : Document(wait.waitsFor)},
            {"perhaps_through_others", fold.mayBeIndirect},
            {"operation", wait.operation},
            {"group", known(wait.group)},
            {"issued_at", known(wait.site)}};
}

Document standingsOf(const CollectiveTable::Row& row) {
    Document groups = Document::array();
    for (const GroupStanding& cell : row.cells)
        if (!cell.text.empty())
            groups.push_back({{"group", cell.group}, {"standing", cell.text}, {"behind", cell.isBehind}});
    return {{"ranks", row.ranks}, {"groups", std::move(groups)}};
}

Document stackOf(const StackGroup& group) {
    const auto frameOf = [](const Frame& frame) {
        return Document{{"file", frame.file}, {"line", known(frame.line)}, {"function", known(frame.function)}};
    };
    return {{"ranks", group.ranks},
            {"other_pids", listOf(group.pids, [](std::int64_t pid) { return pid == 0 ? Document() : Document(pid); })},
            {"source", group.source},
            {"file", group.file},
            {"line", lineNumber(group.line)},
            {"frames", listOf(group.frames, frameOf)}};
}

} // namespace

Document documentOf(const RankReport& report) {
    return {{"schema", 1},
            {"generator", "runsleuth " RUNSLEUTH_VERSION},
            {"summary", report.headline},
            {"ranks", listOf(report.tracks, trackOf)},
            {"alike", listOf(report.folds, [](const RankFold& fold) { return Document(fold.ranks); })},
            {"waits", listOf(report.waits, waitOf)},
            {"collectives", listOf(report.collectives.rows, standingsOf)},
            {"stuck_collective", report.stuckCollective ? stackOf(*report.stuckCollective) : Document()},
            {"stacks", listOf(report.stacks, stackOf)}};
}

} // namespace runsleuth
