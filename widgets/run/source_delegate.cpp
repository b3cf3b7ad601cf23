#include "widgets/run/source_delegate.h"

#include "widgets/kit/look.h"
#include "widgets/kit/source_look.h"
#include "widgets/models/traceback_model.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>
#include <QTextDocument>

namespace runsleuth {

namespace {

/// Faint enough for the colours to stay readable.
constexpr int selectionTint = 60;

} // namespace

void SourceDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const auto item = TreeModel::keyOf<TracebackModel::Item>(index);
    if (item.sourceHtml.isEmpty()) {
        m_usual->paint(painter, option, index);
        return;
    }
    painter->fillRect(option.rect, option.palette.window());
    if (item.isFailingLine)
        painter->fillRect(option.rect, failingLineColour());
    if (option.state.testFlag(QStyle::State_Selected))
        painter->fillRect(option.rect, translucent(option.palette.highlight().color(), selectionTint));
    QTextDocument line;
    line.setDefaultFont(monospace());
    line.setDocumentMargin(0);
    line.setHtml("<span style='white-space:pre'>" + item.sourceHtml + "</span>");
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette = option.palette;
    painter->save();
    painter->setClipRect(option.rect);
    painter->translate(option.rect.left(), option.rect.top() + ((option.rect.height() - line.size().height()) / 2));
    line.documentLayout()->draw(painter, context);
    painter->restore();
}

QSize SourceDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    // A line of source spans the columns, and must not widen the first.
    const QSize size = m_usual->sizeHint(option, index);
    return TreeModel::keyOf<TracebackModel::Item>(index).sourceHtml.isEmpty() ? size : QSize(0, size.height());
}

} // namespace runsleuth
