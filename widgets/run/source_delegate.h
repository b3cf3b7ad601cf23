#pragma once

#include <QStyledItemDelegate>

namespace runsleuth {

/// Draws a traceback's lines of source in their colours, and leaves every other row to `usual`.
class SourceDelegate final : public QStyledItemDelegate {
public:
    SourceDelegate(QAbstractItemDelegate* usual, QObject* parent) : QStyledItemDelegate(parent), m_usual(usual) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    QAbstractItemDelegate* m_usual;
};

} // namespace runsleuth
