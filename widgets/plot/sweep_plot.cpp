#include "widgets/plot/sweep_plot.h"

#include "core/base/phrases.h"
#include "widgets/kit/look.h"
#include "widgets/plot/panel.h"
#include "widgets/plot/plot_navigator.h"
#include "widgets/plot/plot_style.h"

#include <QVBoxLayout>

namespace runsleuth {

namespace {

using Outcome = Trial::Outcome;

/// The fit is straight, but bends on a log scale.
constexpr int piecesOfTheFit = 40;
/// The fit is drawn until it has just crossed the capacity.
constexpr double fitPastCapacity = 1.05;
/// Room for the marks at the ends: factors on y, and a share of x.
constexpr double roomAbove = 1.2;
constexpr double logarithmicRoomBelow = 1.3;
constexpr double roomBeside = 0.04;
/// A landmark's label stands to the left of its line.
constexpr double roomBefore = 0.2;
/// So that one tiny value does not flatten the rest of a log scale.
constexpr double widestLogarithmicRatio = 1000;

QCPGraph* addGraph(QCPAxisRect* axes, QCPAxis::AxisType side = QCPAxis::atLeft) {
    return axes->parentPlot()->addGraph(axes->axis(QCPAxis::atBottom), axes->axis(side));
}

std::pair<QString, QCPScatterStyle> lookOf(Outcome outcome) {
    const std::array<std::pair<QString, QCPScatterStyle>, 5> looks{
        {{"passed", {QCPScatterStyle::ssDisc, lineColour(0), 9}},
         {"out of memory", {QCPScatterStyle::ssCross, QPen(alarm(), 2), Qt::NoBrush, 10}},
         {"failed otherwise", {QCPScatterStyle::ssSquare, lineColour(1), lineColour(1), 8}},
         {"GPU was shared", {QCPScatterStyle::ssTriangle, lineColour(3), 10}},
         {"no ending", {QCPScatterStyle::ssCircle, faint(), 9}}}};
    return looks.at(static_cast<std::size_t>(outcome));
}

void drawFit(QCPAxisRect* axes, const SweepGroup& group, const MemoryFit& fit, const QCPRange& sizes) {
    QCPGraph* low = addGraph(axes);
    QCPGraph* high = addGraph(axes);
    low->setPen(Qt::NoPen);
    high->setPen(Qt::NoPen);
    high->setBrush(translucent(lineColour(0), 40));
    high->setChannelFillGraph(low);
    QCPGraph* line = addGraph(axes);
    line->setPen(QPen(lineColour(0), 1, Qt::DotLine));
    for (int i = 0; i <= piecesOfTheFit; ++i) {
        const double size = sizes.lower + (sizes.size() * i / piecesOfTheFit);
        if (fit.at(size) <= 0 || fit.at(size) > fitPastCapacity * group.capacityBytes.value_or(fit.at(size)))
            continue;
        line->addData(size, fit.at(size) / bytesPerGibibyte);
        low->addData(size, fit.lowAt(size) / bytesPerGibibyte);
        high->addData(size, fit.highAt(size) / bytesPerGibibyte);
    }
    addToLegend(axes, high, "fit and its range");
}

/// The size to use, the cliff and the next to try, each at a height of its own.
void drawLandmarks(QCPAxisRect* axes, const SweepGroup& group, bool withNext) {
    const auto mark = [&](std::int64_t size, const QString& label, const QColor& colour, double along) {
        addRule(axes, static_cast<double>(size), label.arg(size), colour, true, along);
    };
    if (group.recommendation)
        mark(group.recommendation->size, "use %1", colourOf(Status::Completed, false), 0.6);
    if (group.cliff)
        mark(*group.cliff, "cliff at %1", alarm(), 0.9);
    if (withNext && group.nextToTry)
        mark(*group.nextToTry, "try %1", faint(), 0.75);
    if (withNext && group.prediction && group.prediction->largest != group.nextToTry &&
        group.prediction->largest > group.largestPassed)
        mark(group.prediction->largest, "%1 should fit", lineColour(0), 0.9);
}

void drawMemory(QCPAxisRect* axes, const SweepGroup& group, const QCPRange& sizes) {
    if (group.fit)
        drawFit(axes, group, *group.fit, sizes);
    // A run that states no memory is still shown, along the top edge.
    std::map<std::pair<Outcome, bool>, QCPGraph*> graphs;
    for (const Trial& trial : group.trials) {
        const std::optional<std::int64_t> size = group.sizeOf(trial);
        if (!size)
            continue;
        const bool measured = trial.peakBytes.has_value();
        QCPGraph*& graph = graphs[{trial.outcome, measured}];
        if (graph == nullptr) {
            graph = addGraph(axes, measured ? QCPAxis::atLeft : QCPAxis::atRight);
            graph->setLineStyle(QCPGraph::lsNone);
            graph->setScatterStyle(lookOf(trial.outcome).second);
            if (!graphs.contains({trial.outcome, !measured}))
                addToLegend(axes, graph, lookOf(trial.outcome).first);
        }
        graph->addData(static_cast<double>(*size),
                       measured ? trial.peakBytes.value_or(0) / bytesPerGibibyte : alongTheTop);
    }
    if (group.capacityBytes)
        addRule(axes, *group.capacityBytes / bytesPerGibibyte, qs("capacity " + readableBytes(*group.capacityBytes)),
                alarm(), false, 0);
}

void drawThroughput(QCPAxisRect* axes, const SweepGroup& group) {
    QCPGraph* graph = addGraph(axes);
    graph->setPen(lineColour(0));
    graph->setScatterStyle(lookOf(Outcome::Passed).second);
    for (const Trial& trial : group.trials)
        if (const auto size = group.sizeOf(trial); size && trial.outcome == Outcome::Passed)
            if (const std::optional<double> speed = group.throughputOf(trial))
                graph->addData(static_cast<double>(*size), *speed);
}

void fitAxes(const QCPAxisRect* axes, const SweepGroup& group, double reachAtLeast, bool logarithmic) {
    axes->axis(QCPAxis::atBottom)->setLabel(group.isByLength() ? "sequence length" : "batch size per device");
    QCPAxis* y = axes->axis(QCPAxis::atLeft);
    y->rescale();
    const double top = std::max(y->range().upper, reachAtLeast);
    const double bottom =
        logarithmic ? std::max(y->range().lower, top / widestLogarithmicRatio) / logarithmicRoomBelow : 0;
    setLogarithmic(y, logarithmic);
    y->setRange(bottom, top * roomAbove);
}

} // namespace

SweepPlot::SweepPlot(Viewpoint& viewpoint)
    : m_plot(new QCustomPlot), m_navigator(new PlotNavigator(m_plot, viewpoint)) {
    m_plot->setAccessibleName("Memory and throughput against size");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot);
}

QAbstractButton* SweepPlot::makeExportButton(const Requests& requests,
                                             std::function<std::function<std::string()>()> csv) {
    return exportButton(m_plot, requests, std::move(csv));
}

void SweepPlot::showGroup(const SweepGroup& group, bool logarithmic) {
    double first = notANumber;
    double last = group.prediction ? static_cast<double>(group.prediction->high) : notANumber;
    for (const Trial& trial : group.trials) {
        if (const std::optional<std::int64_t> size = group.sizeOf(trial)) {
            first = std::fmin(first, static_cast<double>(*size));
            last = std::fmax(last, static_cast<double>(*size));
        }
    }
    // A far smaller size to try would squeeze those that were tried into a corner.
    const bool showsNext = group.nextToTry && static_cast<double>(*group.nextToTry) > first - (last - first);
    if (showsNext) {
        first = std::fmin(first, static_cast<double>(*group.nextToTry));
        last = std::fmax(last, static_cast<double>(*group.nextToTry));
    }
    resetPlot(m_plot);
    QCPAxisRect* memory = addPanel(m_plot, 0, 0, "Peak memory (GiB)", nullptr);
    drawMemory(memory, group, {first, last});
    drawLandmarks(memory, group, showsNext);
    fitAxes(memory, group, group.capacityBytes.value_or(0) / bytesPerGibibyte, logarithmic);
    if (std::ranges::any_of(group.trials, [](const Trial& trial) { return trial.samplesPerSecond.has_value(); })) {
        QCPAxisRect* throughput =
            addPanel(m_plot, 0, 1, group.isByLength() ? "Throughput (tokens/s)" : "Throughput (samples/s)", nullptr);
        drawThroughput(throughput, group);
        drawLandmarks(throughput, group, false);
        fitAxes(throughput, group, 0, logarithmic);
        m_plot->plotLayout()->setColumnStretchFactor(0, 2);
    }
    const double room = (last - first) * roomBeside;
    std::vector<PlotNavigator::Track> tracks;
    for (QCPAxisRect* panel : m_plot->axisRects())
        tracks.push_back({panel, Ruler::BatchSize,
                          PlotNavigator::wholeOf(std::max(0.0, first - ((last - first) * roomBefore)), last + room)});
    m_navigator->attach(std::move(tracks));
}

} // namespace runsleuth
