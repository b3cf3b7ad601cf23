#include "widgets/run/traceback_view.h"

#include "core/report/page.h"
#include "widgets/kit/look.h"
#include "widgets/models/traceback_model.h"
#include "widgets/run/source_delegate.h"

#include <QAbstractButton>
#include <QLabel>
#include <QPlainTextEdit>
#include <QVBoxLayout>

namespace runsleuth {

namespace {

using Item = TracebackModel::Item;

/// Leaves the messages room beside a long path.
constexpr int narrowestFrameColumn = 220;
constexpr int widestFrameColumn = 400;

QString rootText(const std::vector<TracebackGroup>& groups) {
    const auto root = std::ranges::find(groups, TracebackGroup::Role::Root, &TracebackGroup::role);
    if (root == groups.end())
        return {};
    const Exception& exception = root->traceback.exceptions[root->root];
    return qs(printable(exception.type + ": " + exception.message));
}

} // namespace

TracebackView::TracebackView(const Requests& requests)
    : m_requests(requests), m_model(new TracebackModel), m_tree(new TreeView("Tracebacks", m_model)),
      m_detail(new QPlainTextEdit),
      m_openInEditor(button("Open in editor", "Open the file as it is now, at the selected line",
                            [this] {
                                const Item item = TreeModel::keyOf<Item>(m_tree->currentIndex());
                                m_requests.openInEditor(item.onDisk, item.sourceLine);
                            })),
      m_empty(emptyLabel("<b>This run has no traceback.</b><br>A killed process prints none. For a crash in native "
                         "code, set <code>PYTHONFAULTHANDLER=1</code>.")) {
    m_tree->setIndentation(14);
    m_tree->setToolTip("Click a frame to open it on its source, if that is kept. Enter goes to its line in the log");
    m_tree->setItemDelegate(new SourceDelegate(m_tree->itemDelegate(), m_tree));
    m_detail->setReadOnly(true);
    m_detail->setFont(monospace());
    m_detail->setAccessibleName("Full text of the selected row");
    m_detail->setMaximumHeight(7 * m_detail->fontMetrics().lineSpacing());
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_tree, 1);
    auto* below = new QHBoxLayout;
    below->addWidget(m_detail, 1);
    below->addWidget(m_openInEditor, 0, Qt::AlignTop);
    layout->addLayout(below);
    layout->addWidget(m_empty, 1);
    connect(m_tree->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) { select(index); });
    connect(m_tree, &TreeView::activated, this, [this](const QModelIndex& index) { goTo(index); });
    connect(m_tree, &TreeView::clicked, this, [this](const QModelIndex& index) {
        const Item item = TreeModel::keyOf<Item>(index);
        if (item.hasSource)
            m_tree->setExpanded(index.siblingAtColumn(0), !m_tree->isExpanded(index.siblingAtColumn(0)));
        else if (index.column() == 0 && item.isFrame)
            goTo(index);
    });
}

void TracebackView::select(const QModelIndex& index) {
    const Item item = TreeModel::keyOf<Item>(index);
    m_detail->setPlainText(item.fullText);
    m_openInEditor->setEnabled(!item.onDisk.empty());
}

void TracebackView::layOutSource(const QModelIndex& parent) {
    for (int row = 0; row < m_tree->model()->rowCount(parent); ++row) {
        const QModelIndex index = m_tree->model()->index(row, 0, parent);
        const Item item = TreeModel::keyOf<Item>(index);
        if (!item.sourceHtml.isEmpty())
            m_tree->setFirstColumnSpanned(row, parent, true);
        if (item.hasSource && m_tree->isExpanded(index) && !m_tree->currentIndex().isValid())
            m_tree->selectionModel()->setCurrentIndex(index, QItemSelectionModel::NoUpdate);
        layOutSource(index);
    }
}

void TracebackView::goTo(const QModelIndex& index) {
    if (const Viewpoint::Line line = TreeModel::keyOf<Item>(index).line; line.number > 0)
        m_requests.showLine(m_run, line.file, line.number);
}

void TracebackView::showRun(const RunPtr& run, bool grown) {
    const auto endOf = [](const TracebackGroup& group) {
        return std::tuple(group.traceback.lastLine, group.copies, group.role);
    };
    const bool same = grown && m_run && std::ranges::equal(m_run->tracebacks, run->tracebacks, {}, endOf, endOf) &&
                      m_run->code == run->code;
    m_run = run;
    if (same)
        return;
    m_model->setGroups(run->tracebacks, run->code);
    m_openInEditor->setEnabled(false);
    m_openInEditor->setVisible(!run->code.excerpts.empty());
    layOutSource({});
    m_tree->fitColumn(0, narrowestFrameColumn, widestFrameColumn);
    m_detail->setPlainText(rootText(run->tracebacks));
    m_tree->setVisible(!run->tracebacks.empty());
    m_detail->setVisible(!run->tracebacks.empty());
    m_empty->setVisible(run->tracebacks.empty());
}

} // namespace runsleuth
