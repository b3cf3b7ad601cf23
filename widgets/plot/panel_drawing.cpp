#include "widgets/plot/panel_drawing.h"

#include "core/base/phrases.h"
#include "widgets/kit/look.h"
#include "widgets/plot/plot_style.h"

namespace runsleuth {

namespace {

/// A line with no more points than this shows each as a dot, and is not smoothed.
constexpr int mostDottedPoints = 60;
/// QCustomPlot refuses a range that reaches 1e250.
constexpr double largestDrawable = 1e240;
/// Room below and above the values: shares of their span, of the highest, and on a log scale a factor.
constexpr double roomBelow = 0.08;
constexpr double roomAbove = 0.1;
constexpr double roomAboveFromZero = 0.12;
constexpr double logarithmicRoom = 1.3;
/// Gives a line that stays at zero an axis.
constexpr double smallestSpan = 1e-9;

struct Extent {
    bool positiveOnly = false;
    double low = notANumber;
    double high = notANumber;

    void include(double value) {
        if (positiveOnly && value <= 0)
            return;
        low = std::fmin(low, value);
        high = std::fmax(high, value);
    }
    [[nodiscard]] QCPRange padded(bool fromZero) const {
        if (positiveOnly)
            return {low / logarithmicRoom, std::min(high * logarithmicRoom, largestDrawable)};
        if (fromZero)
            return {0, high * (1 + roomAboveFromZero)};
        const double span = high > low ? high - low : std::max(std::abs(high), smallestSpan);
        return {std::max(low - (roomBelow * span), -largestDrawable),
                std::min(high + (roomAbove * span), largestDrawable)};
    }
};

} // namespace

PanelDrawing::PanelDrawing(const Panel& panel, QCPAxisRect* axes, double smoothing) : m_panel(panel), m_axes(axes) {
    std::map<int, std::vector<Panel::Line>> bands;
    for (const Panel::Line& line : panel.lines)
        if (line.band >= 0)
            bands[line.band].push_back(line);
    for (const auto& entry : bands)
        addBand(entry.second, smoothing);
    for (const Panel::Line& line : panel.lines)
        if (line.band < 0)
            addLine(line, smoothing, panel.lines.size() > 1 || panel.fromZero);
    addNonFinite();
    for (const Panel::Level& level : panel.levels)
        addRule(axes, level.value, level.label, level.isLimit ? alarm() : faint(), false, 0);
}

QCPGraph* PanelDrawing::addGraph(const QColor& colour) {
    QCPGraph* graph = m_axes->parentPlot()->addGraph(m_axes->axis(QCPAxis::atBottom), m_axes->axis(QCPAxis::atLeft));
    graph->setPen(QPen(colour, 1));
    graph->setAdaptiveSampling(false);
    return graph;
}

void PanelDrawing::addLine(const Panel::Line& line, double smoothing, bool named) {
    const QColor colour = lineColour(line.colour);
    const bool smooth = smoothing > 0 && line.curve->series().count > mostDottedPoints;
    const Drawn drawn{.line = line,
                      .raw = addGraph(translucent(colour, smooth ? 125 : 255)),
                      .abandoned = new QCPCurve(m_axes->axis(QCPAxis::atBottom), m_axes->axis(QCPAxis::atLeft))};
    drawn.abandoned->setPen(translucent(faint(), 110));
    drawn.abandoned->setAntialiased(false);
    drawn.raw->setObjectName("raw");
    if (line.dashed)
        drawn.raw->setPen(QPen(colour, 1, Qt::DashLine));
    QCPGraph* inLegend = drawn.raw;
    if (smooth) {
        inLegend = addGraph(isDark() ? colour.lighter(125) : colour.darker(125));
        inLegend->setAdaptiveSampling(true);
        for (const Sample& sample : line.curve->smoothed(smoothing))
            inLegend->addData(sample.x, sample.y);
    }
    if (named && !line.label.isEmpty())
        addToLegend(m_axes, inLegend, line.label);
    m_lines.push_back(drawn);
}

void PanelDrawing::addBand(const std::vector<Panel::Line>& lines, double smoothing) {
    const QColor colour = lineColour(lines.front().colour);
    DrawnBand band{.low = addGraph(translucent(colour, 170)), .high = addGraph(translucent(colour, 170))};
    band.high->setBrush(translucent(colour, 80));
    band.high->setChannelFillGraph(band.low);
    for (QCPGraph* edge : {band.low, band.high}) {
        edge->setAntialiased(false);
        edge->setAntialiasedFill(false);
    }
    for (const Panel::Line& line : lines)
        band.curves.push_back(line.curve);
    const QString what = lines.front().label.contains(',') ? lines.front().label.section(',', 0, -2) + ", " : "";
    addToLegend(
        m_axes, band.high,
        what + QString("range of %1 %2").arg(lines.size()).arg(lines.front().curve->series().rank ? "ranks" : "GPUs"));
    std::size_t colourIndex = lines.front().colour;
    for (const std::size_t outlier : outliersOf(band.curves)) {
        Panel::Line line = lines[outlier];
        line.colour = ++colourIndex;
        line.label = line.label.section(',', -1).trimmed() + " (outlier)";
        addLine(line, smoothing, true);
    }
    m_bands.push_back(std::move(band));
}

void PanelDrawing::addNonFinite() {
    QVector<double> places;
    for (const Panel::Line& line : m_panel.lines)
        for (const Sample& sample : line.curve->nonFinite)
            places << sample.x;
    if (places.isEmpty())
        return;
    QCPGraph* crosses = m_axes->parentPlot()->addGraph(m_axes->axis(QCPAxis::atBottom), m_axes->axis(QCPAxis::atRight));
    crosses->setLineStyle(QCPGraph::lsNone);
    crosses->setScatterStyle({QCPScatterStyle::ssCross, alarm(), 6});
    crosses->setData(places, QVector<double>(places.size(), alongTheTop));
    addToLegend(m_axes, crosses, "NaN or infinite");
}

void PanelDrawing::draw(double from, double to, int columns, bool fitY) {
    QCPAxis* yAxis = m_axes->axis(QCPAxis::atLeft);
    Extent extent{.positiveOnly = yAxis->scaleType() == QCPAxis::stLogarithmic};
    const auto shown = [&](double x, double y) {
        if (x >= from && x <= to)
            extent.include(y);
        return extent.positiveOnly && y <= 0 ? notANumber : y;
    };
    for (const Drawn& drawn : m_lines) {
        QVector<QCPGraphData> kept;
        QVector<QCPCurveData> dropped;
        for (const Stroke& stroke : drawn.line.curve->strokes(from, to, columns)) {
            for (const Sample& sample : stroke.samples) {
                if (stroke.abandoned)
                    dropped.append({static_cast<double>(dropped.size()), sample.x, shown(sample.x, sample.y)});
                else
                    kept.append({sample.x, shown(sample.x, sample.y)});
            }
            if (stroke.abandoned)
                dropped.append({static_cast<double>(dropped.size()), notANumber, notANumber});
        }
        drawn.raw->data()->set(kept, true);
        drawn.abandoned->data()->set(dropped, true);
        // Smoothing the edges of a dense zigzag costs much and shows nothing.
        drawn.raw->setAntialiased(kept.size() < columns / 2);
        drawn.raw->setScatterStyle(kept.size() <= mostDottedPoints ? QCPScatterStyle(QCPScatterStyle::ssDisc, 4)
                                                                   : QCPScatterStyle());
    }
    for (const DrawnBand& drawn : m_bands) {
        const Band band = bandOf(drawn.curves, from, to, columns / 2);
        QVector<QCPGraphData> low;
        QVector<QCPGraphData> high;
        for (std::size_t i = 0; i < band.x.size(); ++i) {
            low.append({band.x[i], shown(band.x[i], band.low[i])});
            high.append({band.x[i], shown(band.x[i], band.high[i])});
        }
        drawn.low->data()->set(low, true);
        drawn.high->data()->set(high, true);
        // A band that is one reading wide has no area.
        for (QCPGraph* edge : {drawn.low, drawn.high})
            edge->setScatterStyle(low.size() == 1 ? QCPScatterStyle(QCPScatterStyle::ssDisc, 4) : QCPScatterStyle());
    }
    for (const Panel::Level& level : m_panel.levels)
        extent.include(level.value);
    if (fitY && !std::isnan(extent.low))
        yAxis->setRange(extent.padded(m_panel.fromZero));
}

std::function<QString(double)> PanelDrawing::readout() const {
    std::vector<std::vector<CurvePtr>> bands;
    std::ranges::transform(m_bands, std::back_inserter(bands), &DrawnBand::curves);
    std::vector<Panel::Line> lines;
    std::ranges::transform(m_lines, std::back_inserter(lines), &Drawn::line);
    return [bands, lines, title = m_panel.title, named = m_panel.lines.size() > 1](double x) -> QString {
        QStringList parts;
        for (const std::vector<CurvePtr>& band : bands) {
            Extent extent;
            for (const CurvePtr& curve : band)
                extent.include(curve->nearest(x).value_or(Sample{.y = notANumber}).y);
            parts << qs(readableNumber(extent.low) + " to " + readableNumber(extent.high));
        }
        for (const Panel::Line& line : lines)
            if (const auto sample = line.curve->nearest(x))
                parts << (named ? line.label + " " : "") + qs(readableNumber(sample->y));
        return title + ": " + parts.join(", ");
    };
}

} // namespace runsleuth
