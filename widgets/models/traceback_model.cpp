#include "widgets/models/traceback_model.h"

#include "core/base/phrases.h"
#include "core/base/strings.h"
#include "core/report/run_sections.h"
#include "widgets/kit/look.h"
#include "widgets/kit/source_look.h"

#include <ranges>
#include <utility>

namespace runsleuth {

namespace {

using Item = TracebackModel::Item;
using Row = TreeModel::Row;
using Tone = TreeModel::Tone;

/// Nobody reads more, and a log can hold a different traceback for every step.
constexpr std::size_t mostGroups = 200;
/// More than the column shows. The whole text is shown for the selected row.
constexpr std::size_t longestMessage = 300;

Row rowOf(TreeModel::Cell name, const std::string& text, const Item& item) {
    return {.cells = {std::move(name), {.text = qs(shorten(firstLine(text), longestMessage)), .monospaced = true}},
            .key = QVariant::fromValue(item)};
}

std::vector<Row> sourceRows(const Excerpt& excerpt, Item item) {
    const Excerpt near = excerpt.nearItsFrame();
    const QStringList html = highlightedLines(excerpt);
    std::vector<Row> rows;
    item.isFrame = item.hasSource = false;
    for (int index = 0; index < std::ssize(near.lines); ++index) {
        item.sourceHtml = html.value(index);
        item.sourceLine = near.firstLine + index;
        item.isFailingLine = item.sourceLine == near.frameLine;
        rows.push_back(
            {.cells = {{.text = qs(near.lines[index]), .monospaced = true}}, .key = QVariant::fromValue(item)});
    }
    return rows;
}

Row frameRow(const Frame& frame, const Exception& exception, const std::string& file, const Code& code) {
    const Excerpt* excerpt = code.excerptOf(frame);
    const Item item{.line = {file, frame.logLine},
                    .fullText = qs(printable(frame.file + "\n" + frame.source)),
                    .isFrame = true,
                    .hasSource = excerpt != nullptr,
                    .onDisk = excerpt == nullptr ? "" : excerpt->onDisk,
                    .sourceLine = frame.line.value_or(0)};
    Row row = rowOf({.text = qs(describe(frame)),
                     .tip = escaped(frame.file),
                     .tone = frame.own ? Tone::Link : Tone::Faint,
                     .bold = &frame == exception.deepestOwnFrame()},
                    frame.source, item);
    if (excerpt != nullptr) {
        row.children = sourceRows(*excerpt, item);
        row.expanded = &frame == exception.deepestOwnFrame();
    }
    for (const Local& local : frame.locals)
        row.children.push_back(rowOf({.text = qs(local.name)}, local.value,
                                     {.line = {file, local.logLine}, .fullText = qs(printable(local.value))}));
    return row;
}

/// Own frames and the one that raised stand alone. Each stretch of others is folded into one row.
std::vector<Row> frameRows(const Exception& exception, const std::string& file, const Code& code) {
    std::vector<Row> rows;
    std::vector<Row> stretch;
    std::set<std::string> packages;
    const auto foldStretch = [&] {
        if (stretch.empty())
            return;
        const std::string caption =
            counted(std::ssize(stretch), "frame") + " in " + join({packages.begin(), packages.end()}, ", ");
        rows.push_back({.cells = {{.text = qs(caption), .tone = Tone::Faint}}, .children = std::exchange(stretch, {})});
        packages.clear();
    };
    for (const Frame& frame : exception.frames) {
        if (frame.own || &frame == exception.raisingFrame()) {
            foldStretch();
            rows.push_back(frameRow(frame, exception, file, code));
        } else {
            stretch.push_back(frameRow(frame, exception, file, code));
            packages.insert(frame.native ? "C++" : packageOf(frame));
        }
    }
    foldStretch();
    return rows;
}

Row exceptionRow(const TracebackGroup& group, int index, const Code& code) {
    constexpr std::array links{"", "caused by ", "while handling ", "from a worker: ", "member: "};
    const Exception& exception = group.traceback.exceptions[index];
    const bool isRoot = index == group.root && group.role == TracebackGroup::Role::Root;
    const std::string name = links.at(static_cast<std::size_t>(exception.link)) +
                             (exception.type.empty() ? "stack" : exception.shortType()) + (isRoot ? "  ◀ root" : "");
    Row row = rowOf({.text = qs(name), .tone = isRoot ? Tone::Alarm : Tone::Plain, .bold = true}, exception.message,
                    {.line = {group.file, exception.logLine}, .fullText = qs(printable(exception.message))});
    row.expanded = true;
    row.children = frameRows(exception, group.file, code);
    for (const int child : group.traceback.childrenOf(index))
        row.children.push_back(exceptionRow(group, child, code));
    return row;
}

} // namespace

void TracebackModel::setGroups(const std::vector<TracebackGroup>& groups, const Code& code) {
    std::vector<Row> rows;
    for (const TracebackGroup& group : groups | std::views::take(mostGroups)) {
        const bool isRoot = group.role == TracebackGroup::Role::Root;
        Row row = rowOf({.text = qs(captionOf(group)), .tone = isRoot ? Tone::Alarm : Tone::Faint, .bold = true},
                        group.traceback.exceptions[group.root].headline(),
                        {.fullText = qs(printable(tracebackText(group, true)))});
        row.expanded = isRoot || rows.empty();
        row.children.push_back(exceptionRow(group, group.traceback.top(), code));
        rows.push_back(std::move(row));
    }
    if (groups.size() > mostGroups)
        rows.push_back({.cells = {{.text = QString("%1 more are in the log").arg(groups.size() - mostGroups)}}});
    setRows(std::move(rows));
}

} // namespace runsleuth
