#include "widgets/kit/look.h"

#include "core/model/palette.h"
#include "core/report/page.h"
#include "widgets/kit/flat_style.h"
#include "widgets/kit/wrapped_label.h"

#include <QAbstractItemView>
#include <QLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QToolButton>

namespace runsleuth {

namespace {

class RoomyRows final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(0, space::s);
    }

protected:
    /// The selection is only a wash, so a cell keeps the colour that says what it means.
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->palette.setBrush(QPalette::HighlightedText, option->palette.text());
    }
};

} // namespace

QColor lineColour(std::size_t index) {
    return {seriesColour(index)};
}

QColor alarm() {
    return colour(Ink::Danger);
}

QColor faint() {
    return colour(Ink::Muted);
}

Ink inkOf(Status status, bool diagnosed) {
    if (status == Status::Failed)
        return Ink::Danger;
    if (diagnosed)
        return Ink::Warning;
    return status == Status::Completed ? Ink::Good : Ink::Muted;
}

QColor colourOf(Status status, bool diagnosed) {
    return colour(inkOf(status, diagnosed));
}

QIcon iconOf(Status status, bool diagnosed) {
    const Icon undiagnosed = status == Status::Completed ? Icon::Completed : Icon::Incomplete;
    const Icon unfailed = diagnosed ? Icon::Warning : undiagnosed;
    return icon(status == Status::Failed ? Icon::Failed : unfailed, inkOf(status, diagnosed));
}

QString escaped(std::string_view text) {
    return "<span>" + qs(escapeHtml(text)) + "</span>";
}

QString withCode(std::string_view text) {
    // A translucent grey suits both themes.
    const QString code = QString("<code style=\"font-family:'%1'; font-size:%2pt; background:rgba(128,138,160,0.16)\">")
                             .arg(monospace().family())
                             .arg(monospace().pointSizeF());
    return "<span>" + qs(toHtml(spansOf(text))).replace("<code>", code) + "</span>";
}

QString linkTo(const QString& address, const QString& html) {
    return "<a href=\"" + address.toHtmlEscaped() + "\" style='text-decoration:none'>" + html + "</a>";
}

QLabel* richLabel(const QString& html) {
    auto* label = new WrappedLabel;
    label->setTextFormat(Qt::RichText);
    label->setText(html);
    label->setTextInteractionFlags(html.contains("<a href") ? Qt::TextBrowserInteraction : Qt::TextSelectableByMouse);
    // A word without a break must not widen the window.
    label->setMinimumWidth(60);
    return label;
}

QLabel* textLabel(const QString& html, Type type, Ink ink) {
    QLabel* label = richLabel(html);
    label->setFont(fontOf(type));
    if (ink == Ink::Muted) {
        label->setForegroundRole(QPalette::PlaceholderText);
    } else if (ink == Ink::Accent) {
        label->setForegroundRole(QPalette::Link);
    } else if (ink != Ink::Text) {
        QPalette palette;
        palette.setColor(QPalette::WindowText, colour(ink));
        label->setPalette(palette);
        label->setForegroundRole(QPalette::WindowText);
    }
    return label;
}

QString inked(const QString& html, Ink ink) {
    return "<span style='color:" + colour(ink).name() + "'>" + html + "</span>";
}

QLabel* headingLabel(const QString& plain, double scale) {
    QLabel* label = richLabel(plain.toHtmlEscaped());
    QFont font = label->font();
    font.setWeight(QFont::DemiBold);
    font.setPointSizeF(font.pointSizeF() * scale);
    label->setFont(font);
    return label;
}

QLabel* emptyLabel(const QString& html) {
    QLabel* label = richLabel(html);
    label->setAlignment(Qt::AlignCenter);
    label->setMargin(space::xxl);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QAbstractButton* button(const QString& text, const QString& tip, const std::function<void()>& onClick) {
    auto* result = new QPushButton(text);
    result->setObjectName(QString(text).remove('&'));
    result->setToolTip(tip);
    result->setAutoDefault(false);
    QObject::connect(result, &QPushButton::clicked, result, onClick);
    return result;
}

QAbstractButton* button(Icon symbol, const QString& text, const QString& tip, const std::function<void()>& onClick,
                        Emphasis emphasis) {
    QAbstractButton* result = button(text, tip, onClick);
    result->setIcon(icon(symbol, emphasis == Emphasis::Primary ? Ink::OnAccent : Ink::Muted));
    setEmphasis(result, emphasis);
    return result;
}

void setEmphasis(QAbstractButton* button, Emphasis emphasis) {
    button->setProperty(primaryProperty, emphasis == Emphasis::Primary);
    button->setProperty("flat", emphasis == Emphasis::Quiet);
    button->update();
}

QAbstractButton* iconButton(Icon symbol, const QString& name, const std::function<void()>& onClick) {
    auto* result = new QToolButton;
    result->setIcon(icon(symbol));
    result->setAutoRaise(true);
    result->setObjectName(name);
    result->setAccessibleName(name);
    result->setToolTip(name);
    QObject::connect(result, &QToolButton::clicked, result, onClick);
    return result;
}

QLineEdit* filterField(const QString& name) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setPlaceholderText(name);
    field->setClearButtonEnabled(true);
    field->addAction(icon(Icon::Search), QLineEdit::LeadingPosition);
    return field;
}

void padRows(QAbstractItemView* view) {
    view->setItemDelegate(new RoomyRows(view));
}

QWidget* divider(Qt::Orientation orientation) {
    auto* line = new QWidget;
    line->setBackgroundRole(QPalette::Midlight);
    line->setAutoFillBackground(true);
    if (orientation == Qt::Horizontal)
        line->setFixedHeight(1);
    else
        line->setFixedWidth(1);
    return line;
}

void clearLayout(QLayout* layout) {
    while (QLayoutItem* item = layout->takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
        if (QLayout* inner = item->layout())
            clearLayout(inner);
        delete item;
    }
}

} // namespace runsleuth
