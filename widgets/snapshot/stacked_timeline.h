#pragma once

#include "widgets/snapshot/bands.h"

#include <QImage>
#include <QWidget>

namespace runsleuth {

/// Allocated memory over a trace, stacked by call site, with a cursor and a legend that reads the bands at it.
class StackedTimeline final : public QWidget {
public:
    StackedTimeline();
    void setTrace(TraceIndexPtr index, std::optional<std::int64_t> refusedAt);
    void setMoments(std::int64_t cursor, std::optional<std::int64_t> mark);
    [[nodiscard]] QSize minimumSizeHint() const override;

    std::function<void(std::int64_t event)> onCursor;
    std::function<void(std::int64_t event)> onMark;

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void changeEvent(QEvent* event) override;

    [[nodiscard]] QRect plotArea() const;
    [[nodiscard]] double eventAt(double x) const;
    [[nodiscard]] double xOf(double event) const;
    /// The moment that is drawn there, which is the fullest of those that share the pixel.
    [[nodiscard]] std::int64_t momentAt(double x) const;
    void showRange(double from, double width);
    void zoom(double factor, double around);
    void stepCursor(double pixels);

    void drawBands();
    void paintAxes(QPainter& painter) const;
    void paintMoment(QPainter& painter, std::int64_t event, const QPen& pen, const QString& label) const;
    void paintLegend(QPainter& painter) const;

    TraceIndexPtr m_index;
    std::optional<std::int64_t> m_refusedAt;
    std::int64_t m_cursor = 0;
    std::optional<std::int64_t> m_mark;
    double m_from = 0;
    double m_width = 1;
    double m_draggedEvent = 0;
    std::vector<TraceIndex::Levels> m_columns;
    double m_topBytes = 1;
    QImage m_bands; ///< Null when it has to be drawn again.
};

} // namespace runsleuth
