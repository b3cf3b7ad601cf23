#include "widgets/run/summary/mini_chart.h"

#include "core/base/phrases.h"
#include "core/series/ticks.h"
#include "widgets/kit/look.h"
#include "widgets/kit/value_tip.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>
#include <ranges>
#include <utility>

namespace runsleuth {

namespace {

constexpr int headerHeight = 32;
constexpr int axisWidth = 52;
constexpr int axisHeight = 21;
/// Pixels from one label to the next.
constexpr int tickSpacingAcross = 48;
constexpr int tickSpacingDown = 16;
constexpr int mostTicksDown = 5;
/// Of the range, so that a curve does not touch the edges.
constexpr double headroom = 0.06;
/// With fewer points than this each is drawn as a dot, and with more than the next they are averaged.
constexpr std::int64_t mostDots = 24;
constexpr std::int64_t fewestToSmooth = 300;
constexpr std::int64_t mostForAWidePen = 2000;
constexpr double smoothing = 0.5;
/// A wide pen costs by the point, and an averaged line looks the same with one point in so many pixels.
constexpr int pixelsPerSmoothPoint = 3;
constexpr int faintAlpha = 70;

/// Both ends stay.
std::vector<Sample> thinned(const std::vector<Sample>& samples, double leastGap) {
    std::vector<Sample> kept;
    for (const Sample& sample : samples)
        if (kept.empty() || sample.x - kept.back().x >= leastGap || &sample == &samples.back())
            kept.push_back(sample);
    return kept;
}

/// Null where there is none.
const Sample* nearestOf(const std::vector<Stroke>& strokes, double x) {
    const Sample* nearest = nullptr;
    for (const Stroke& stroke : strokes)
        for (const Sample& sample : stroke.samples)
            if (!stroke.abandoned && (nearest == nullptr || std::abs(sample.x - x) < std::abs(nearest->x - x)))
                nearest = &sample;
    return nearest;
}

void drawDot(QPainter& painter, QPointF centre, qreal radius, const QColor& fill, const QColor& outline = {}) {
    drawBox(painter, QRectF(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius)), fill, outline, radius);
}

} // namespace

MiniChart::MiniChart(const QString& title)
    : PlainButton("Chart of " + title), m_title(title), m_tip(new ValueTip(this)) {
    setMouseTracking(true);
}

void MiniChart::setContents(Contents contents) {
    m_contents = std::move(contents);
    if (!(m_contents.lastX > m_contents.firstX)) {
        m_contents.firstX -= 1;
        m_contents.lastX += 1;
    }
    fit();
    update();
}

void MiniChart::resizeEvent(QResizeEvent* /*event*/) {
    fit();
}

void MiniChart::fit() {
    m_strokes.clear();
    m_low = m_contents.isAmount ? 0 : notANumber;
    m_high = m_contents.limit.value_or(notANumber);
    for (const Line& line : m_contents.lines) {
        m_strokes.push_back(line.curve->strokes(m_contents.firstX, m_contents.lastX, std::max(width(), 1)));
        for (const Stroke& stroke : m_strokes.back())
            for (const Sample& sample : stroke.samples)
                if (std::isfinite(sample.y)) {
                    m_low = std::fmin(m_low, sample.y);
                    m_high = std::fmax(m_high, sample.y);
                }
    }
    const double margin = headroom * (m_high > m_low ? m_high - m_low : std::fmax(std::abs(m_high), 1));
    m_low -= m_contents.isAmount ? 0 : margin;
    m_high += margin;
}

QRectF MiniChart::plotArea() const {
    return rect().adjusted(axisWidth, headerHeight, -space::l, -axisHeight);
}

QPointF MiniChart::pixelOf(double x, double y) const {
    const QRectF area = plotArea();
    return {area.left() + (area.width() * ((x - m_contents.firstX) / (m_contents.lastX - m_contents.firstX))),
            area.bottom() - (area.height() * ((y - m_low) / (m_high - m_low)))};
}

void MiniChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    drawBox(painter, rect(), colour(Ink::Card), colour(m_cursor ? Ink::Edge : Ink::Border), cardRadius);
    if (hasFocus())
        drawFocusRing(painter, rect(), cardRadius);
    paintHeader(painter);
    if (m_contents.lines.empty())
        return;
    painter.setFont(fontOf(Type::Caption));
    paintAxes(painter);
    for (std::size_t index = 0; index < m_contents.lines.size(); ++index)
        paintLine(painter, index);
    paintMarks(painter);
}

void MiniChart::paintHeader(QPainter& painter) const {
    QRect room(space::m, space::xs, width() - space::m - space::l, headerHeight - space::xs - 2);
    const auto write = [&](const QString& text, Type type, Ink ink, Qt::Alignment side) {
        painter.setFont(fontOf(type));
        painter.setPen(colour(ink));
        const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideMiddle, room.width());
        painter.drawText(room, static_cast<int>(side | Qt::AlignVCenter), shown);
        const int used = painter.fontMetrics().horizontalAdvance(shown) + space::xs + 1;
        room.adjust(side == Qt::AlignLeft ? used : 0, 0, side == Qt::AlignLeft ? 0 : -used, 0);
    };
    write(m_title, Type::Strong, Ink::Text, Qt::AlignLeft);
    write(m_contents.unit, Type::Caption, Ink::Muted, Qt::AlignLeft);
    for (const Line& line : m_contents.lines | std::views::reverse) {
        const Series& series = line.curve->series();
        const double last = (m_contents.isAmount ? series.max.value_or(series.last) : series.last).value * line.scale;
        const QString value = qs(readableNumber(last));
        if (fontMetrics().horizontalAdvance(line.label + value) + space::xl > room.width())
            break;
        write(value, Type::Strong, std::isfinite(last) ? Ink::Text : Ink::Danger, Qt::AlignRight);
        write(line.label, Type::Caption, Ink::Muted, Qt::AlignRight);
        if (m_contents.lines.size() > 1)
            drawDot(painter, QPointF(room.right() - 2, QRectF(room).center().y()), 3, line.colour);
        room.adjust(0, 0, -space::l, 0);
    }
}

void MiniChart::paintAxes(QPainter& painter) const {
    const QRectF area = plotArea();
    const int lineHeight = painter.fontMetrics().height();
    painter.setPen(colour(Ink::Muted));
    const int down = std::clamp(static_cast<int>(area.height()) / tickSpacingDown, 2, mostTicksDown);
    if (std::isfinite(m_high - m_low))
        for (const AxisTick& tick : ticksBetween(m_low, m_high, TickKind::Number, down)) {
            const int y = qRound(pixelOf(0, tick.value).y());
            painter.fillRect(QRectF(area.left(), y, area.width(), 1), colour(Ink::Inset));
            painter.drawText(QRectF(0, y - lineHeight, axisWidth - space::xs - 2, 2 * lineHeight),
                             Qt::AlignRight | Qt::AlignVCenter, qs(tick.label));
        }
    painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), colour(Ink::Border));
    const Abscissa counts = m_contents.lines.front().curve->abscissa();
    if (counts == Abscissa::Step || counts == Abscissa::Epoch)
        painter.drawText(QRectF(space::m, area.bottom() + 3, axisWidth, lineHeight), Qt::AlignLeft, qs(nameOf(counts)));
    for (const AxisTick& tick : ticksBetween(m_contents.firstX, m_contents.lastX,
                                             counts == Abscissa::Time ? TickKind::Duration : TickKind::Count,
                                             std::max(static_cast<int>(area.width()) / tickSpacingAcross, 2))) {
        const double labelWidth = painter.fontMetrics().horizontalAdvance(qs(tick.label)) + 1;
        const double left = std::min(pixelOf(tick.value, 0).x() - (labelWidth / 2), width() - space::xs - labelWidth);
        painter.drawText(QRectF(std::max(left, area.left() - 2), area.bottom() + 3, labelWidth, lineHeight),
                         Qt::AlignLeft, qs(tick.label));
    }
}

void MiniChart::paintLine(QPainter& painter, std::size_t index) const {
    const Line& line = m_contents.lines[index];
    const std::int64_t count = line.curve->series().count;
    const bool isSmoothed = m_contents.isNoisy && count >= fewestToSmooth;
    const auto trace = [&](const std::vector<Sample>& samples, const QColor& ink, qreal weight) {
        painter.setPen(QPen(ink, weight, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        QPolygonF points;
        for (const Sample& sample : samples) {
            if (std::isfinite(sample.y))
                points << pixelOf(sample.x, sample.y);
            else
                painter.drawPolyline(std::exchange(points, {}));
            if (count <= mostDots && !points.isEmpty())
                drawDot(painter, points.back(), 2.5, ink);
        }
        painter.drawPolyline(points);
    };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(plotArea().adjusted(-space::xs, -space::xs, space::xs, space::xs));
    // A pen of more than a pixel takes far longer over a dense curve.
    const qreal weight = !isSmoothed && count <= mostForAWidePen ? 1.6 : 1;
    for (const Stroke& stroke : m_strokes[index]) {
        const QColor ink = stroke.abandoned ? colour(Ink::Muted) : line.colour;
        trace(stroke.samples, isSmoothed || stroke.abandoned ? translucent(ink, faintAlpha) : ink, weight);
    }
    if (isSmoothed) {
        const double stepsPerPixel = (m_contents.lastX - m_contents.firstX) / plotArea().width();
        trace(thinned(line.curve->smoothed(smoothing), pixelsPerSmoothPoint * stepsPerPixel), line.colour, 1.6);
    }
    for (const Sample& sample : line.curve->nonFinite)
        painter.fillRect(QRectF(pixelOf(sample.x, 0).x() - 1, plotArea().top() - 2, 3, 3), colour(Ink::Danger));
    painter.restore();
}

void MiniChart::paintMarks(QPainter& painter) const {
    const QRectF area = plotArea();
    if (m_contents.limit) {
        const int y = qRound(pixelOf(0, *m_contents.limit).y());
        painter.setPen(QPen(colour(Ink::Muted), 1, Qt::DotLine));
        painter.drawLine(QLineF(area.left(), y, area.right(), y));
    }
    if (m_contents.best)
        drawDot(painter, pixelOf(m_contents.best->x, m_contents.best->y), 4, colour(Ink::Good), colour(Ink::Card));
    if (m_contents.failureAt) {
        const double x = std::round(pixelOf(*m_contents.failureAt, 0).x());
        painter.fillRect(QRectF(x - 1, area.top() - 2, 2, area.height() + 2), colour(Ink::Danger));
        QRectF label(0, 0, painter.fontMetrics().horizontalAdvance(m_contents.failureLabel) + space::s,
                     painter.fontMetrics().height());
        // In the half that the first curve has left free there.
        const Sample* beside = nearestOf(m_strokes.front(), *m_contents.failureAt);
        const bool curveIsHigh = beside != nullptr && pixelOf(0, beside->y).y() < area.center().y();
        label.moveTop(curveIsHigh ? area.bottom() - label.height() - 2 : area.top());
        label.moveLeft(x - label.width() - 3 < area.left() ? x + 3 : x - label.width() - 3);
        drawBox(painter, label, tint(Ink::Danger), {}, space::xs);
        painter.setPen(colour(Ink::Danger));
        painter.drawText(label, Qt::AlignCenter, m_contents.failureLabel);
    }
    if (m_cursor)
        painter.fillRect(QRectF(std::round(pixelOf(*m_cursor, 0).x()), area.top(), 1, area.height()),
                         colour(Ink::Edge));
}

void MiniChart::mouseMoveEvent(QMouseEvent* event) {
    QAbstractButton::mouseMoveEvent(event);
    const double share = (event->position().x() - plotArea().left()) / plotArea().width();
    const double x = std::lerp(m_contents.firstX, m_contents.lastX, share);
    const Sample* first = m_strokes.empty() ? nullptr : nearestOf(m_strokes.front(), x);
    if (first == nullptr)
        return;
    const Abscissa counts = m_contents.lines.front().curve->abscissa();
    const auto placeText = [counts](double at) {
        if (counts == Abscissa::Time)
            return qs(readableDuration(at));
        return qs(counts == Abscissa::Order ? "reading" : nameOf(counts)) + " " + QString::number(at, 'f', 0);
    };
    std::vector<ValueTip::Row> rows;
    for (std::size_t index = 0; index < m_strokes.size(); ++index)
        if (const Sample* sample = nearestOf(m_strokes[index], first->x)) {
            const Line& line = m_contents.lines[index];
            rows.push_back({line.colour,
                            qs(line.curve->series().name) + (sample->x == first->x ? "" : ", " + placeText(sample->x)),
                            (qs(readableNumber(sample->y)) + " " + m_contents.unit).trimmed()});
        }
    m_cursor = first->x;
    m_tip->showAt(event->pos(), placeText(first->x), std::move(rows), "Click for the full chart");
    update();
}

void MiniChart::leaveEvent(QEvent* /*event*/) {
    m_cursor.reset();
    update();
}

} // namespace runsleuth
