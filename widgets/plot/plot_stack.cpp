#include "widgets/plot/plot_stack.h"

#include "core/base/strings.h"
#include "core/report/points.h"
#include "core/series/profile.h"
#include "widgets/kit/error_line.h"
#include "widgets/kit/look.h"
#include "widgets/plot/plot_guides.h"
#include "widgets/plot/plot_navigator.h"
#include "widgets/plot/plot_style.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QStandardItemModel>
#include <QVBoxLayout>

#include <sstream>
#include <utility>

namespace runsleuth {

namespace {

/// In hundredths.
constexpr int firstSmoothing = 45;
/// In pixels: how near the pointer must come to a mark.
constexpr double reachOfAMark = 6;
/// Leaves room for the values on the readout's one line.
constexpr std::size_t longestMarkLabel = 70;
/// What "First NaN" shows around it: mostly the points that led up to it.
constexpr double pointsBeforeNonFinite = 30;
constexpr double pointsAfterNonFinite = 10;
/// For a series whose points all have one x.
constexpr double smallestSpacing = 1e-3;

/// Along the first ruler that has any. The curve is null for none.
std::pair<Ruler, CurvePtr> firstToGoNonFinite(const PlotData& data) {
    for (const auto& [ruler, stretch] : data.stretches) {
        CurvePtr first;
        for (const CurvePtr& curve : stretch.curves)
            if (!curve->nonFinite.empty() && (!first || curve->nonFinite.front().x < first->nonFinite.front().x))
                first = curve;
        if (first)
            return {ruler, first};
    }
    return {};
}

} // namespace

PlotStack::PlotStack(const Requests& requests, Viewpoint& viewpoint, bool smoothing)
    : m_requests(requests), m_viewpoint(viewpoint), m_plot(new QCustomPlot),
      m_navigator(new PlotNavigator(m_plot, viewpoint)), m_axis(new QComboBox),
      m_logarithmic(new QCheckBox("Log scale")), m_smoothing(new QSlider(Qt::Horizontal, this)),
      m_jump(button("First NaN", "Zoom to the first value that is NaN or infinite", [this] { jumpToNonFinite(); })),
      m_readout(new QLabel), m_error(new ErrorLine) {
    resetPlot(m_plot);
    m_plot->setObjectName("Plot");
    m_plot->setAccessibleName("Plot");
    // On a tab that was never shown it would have no area, and QCustomPlot complains at every replot.
    m_plot->setMinimumSize(1, 1);
    m_axis->addItems({"Step", "Elapsed time", "Wall time"});
    m_axis->setAccessibleName("Horizontal axis");
    m_jump->hide();
    m_smoothing->setValue(smoothing ? firstSmoothing : 0);
    m_smoothing->setMaximumWidth(110);
    m_smoothing->setAccessibleName("Smoothing");
    m_smoothing->setVisible(smoothing);
    m_readout->setObjectName("Readout");
    m_readout->setTextFormat(Qt::PlainText);
    m_readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* bar = new QHBoxLayout;
    bar->addWidget(m_axis);
    bar->addWidget(m_logarithmic);
    if (smoothing)
        bar->addWidget(new QLabel("Smoothing"));
    bar->addWidget(m_smoothing);
    bar->addStretch();
    bar->addWidget(m_jump);
    bar->addWidget(button("Reset zoom", PlotNavigator::help, [this] { m_navigator->reset(); }));
    bar->addWidget(exportButton(m_plot, requests, [this] { return pointsAsCsv(); }));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(bar);
    layout->addWidget(m_error);
    layout->addWidget(m_plot, 1);
    layout->addWidget(m_readout);

    connect(m_axis, &QComboBox::activated, this, [this](int index) {
        m_chosenAxis = static_cast<Axis>(index);
        load(false);
    });
    connect(m_logarithmic, &QCheckBox::clicked, this, [this] { rebuild(true); });
    connect(m_smoothing, &QSlider::valueChanged, this, [this] { rebuild(true); });
    m_navigator->onRange = [this] {
        drawRange();
        readRange();
    };
    m_navigator->onCursor = [this](Ruler ruler, double x) { showReadout(ruler, x); };
    m_navigator->onClick = [this](QCPAxisRect* axes, double x, bool twice) { click(axes, x, twice); };
    for (Job* job : {&m_readingRange, &m_readingCursor, &m_findingLine})
        job->onError = [this](const std::string& message) { m_error->setError(message); };
    // The curves of the run before must not pass for this one's.
    m_loading.onError = [this](const std::string& message) { present({.error = message}, false); };
}

void PlotStack::setPanels(std::vector<Panel> panels, RunPtr marked, bool sameSubject) {
    panels.resize(std::min(panels.size(), mostPanels));
    m_wanted = std::move(panels);
    m_marked = std::move(marked);
    if (!sameSubject)
        m_chosenAxis.reset();
    load(sameSubject);
}

void PlotStack::load(bool sameSubject) {
    if (!sameSubject)
        m_readout->setText("Loading…");
    m_loading.start(
        [panels = m_wanted, marked = m_marked, axis = m_chosenAxis, zooms = m_viewpoint.zooms(),
         width = m_plot->width()](const Task& task) {
            PlotData data = loadPlotData(panels, marked, axis, task);
            // Otherwise a zoomed plot would turn rough for a moment whenever its run grew.
            for (const auto& [ruler, stretch] : data.stretches)
                if (const auto zoom = zooms.find(ruler); zoom != zooms.end())
                    for (const CurvePtr& curve : stretch.curves)
                        curve->readAround(zoom->second.from, zoom->second.to, data.columnsIn(width), task);
            return data;
        },
        [this, sameSubject](const PlotData& data) { present(data, sameSubject); });
}

void PlotStack::present(PlotData data, bool sameSubject) {
    for (Job* job : {&m_readingRange, &m_readingCursor})
        job->cancel();
    const bool keepHeights = sameSubject && data.axis == m_data.axis;
    m_data = std::move(data);
    m_error->setError(m_data.error);
    m_axis->setCurrentIndex(static_cast<int>(m_data.axis));
    for (int i = 0; i < m_axis->count(); ++i)
        qobject_cast<QStandardItemModel*>(m_axis->model())->item(i)->setEnabled(m_data.axes.at(i));
    if (m_data.axis == Axis::Step)
        m_axis->setItemText(
            0, m_data.stretches.contains(Ruler::Epoch) && !m_data.stretches.contains(Ruler::Step) ? "Epoch" : "Step");
    m_jump->setVisible(firstToGoNonFinite(m_data).second != nullptr);
    if (std::ranges::none_of(m_data.panels,
                             [this](const Panel& panel) { return m_viewpoint.cursor(panel.ruler).has_value(); }))
        m_readout->setText(QString(PlotNavigator::help) + ". Double-click for the log line.");
    rebuild(keepHeights);
}

void PlotStack::rebuild(bool keepHeights) {
    std::map<QString, QCPRange> pinned;
    for (const PanelDrawing& drawing : m_drawings)
        if (keepHeights && m_navigator->isPinned(drawing.axes()))
            pinned[drawing.panel().title] = drawing.axes()->axis(QCPAxis::atLeft)->range();
    m_drawings.clear();
    resetPlot(m_plot);
    qDeleteAll(m_plot->findChildren<QCPMarginGroup*>());
    const int count = static_cast<int>(m_data.panels.size());
    const int across = m_data.panelsAcross();
    m_plot->plotLayout()->expandTo(1, across);
    std::vector<QCPMarginGroup*> margins(across);
    std::ranges::generate(margins, [this] { return new QCPMarginGroup(m_plot); });
    std::vector<PlotNavigator::Track> tracks;
    for (int i = 0; i < count; ++i) {
        const Panel& panel = m_data.panels[i];
        QCPAxisRect* axes = addPanel(m_plot, i / across, i % across, panel.title, margins[i % across]);
        labelAxis(axes->axis(QCPAxis::atBottom), m_data, panel, i + across >= count || m_data.stretches.size() > 1);
        setLogarithmic(axes->axis(QCPAxis::atLeft), m_logarithmic->isChecked());
        m_drawings.emplace_back(panel, axes, m_smoothing->value() / 100.0);
        drawMarks(axes, m_data, panel, std::ranges::count(tracks, panel.ruler, &PlotNavigator::Track::ruler) == 0);
        const PlotData::Stretch& stretch = m_data.stretches.at(panel.ruler);
        tracks.push_back({axes, panel.ruler, PlotNavigator::wholeOf(stretch.firstX, stretch.lastX)});
    }
    m_navigator->attach(std::move(tracks));
    for (const PanelDrawing& drawing : m_drawings)
        if (const auto range = pinned.find(drawing.panel().title); range != pinned.end())
            m_navigator->pin(drawing.axes(), range->second.lower, range->second.upper);
}

void PlotStack::drawRange() {
    const int columns = m_data.columnsIn(m_plot->width());
    m_drawnRough = false;
    for (PanelDrawing& drawing : m_drawings) {
        const Viewpoint::Range range = m_navigator->range(drawing.panel().ruler);
        for (const Panel::Line& line : drawing.panel().lines)
            m_drawnRough = m_drawnRough || line.curve->isRough(range.from, range.to, columns);
        drawing.draw(range.from, range.to, columns, !m_navigator->isPinned(drawing.axes()));
    }
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void PlotStack::readRange() {
    const int columns = m_data.columnsIn(m_plot->width());
    std::vector<std::pair<CurvePtr, Viewpoint::Range>> wanted;
    for (const auto& [ruler, stretch] : m_data.stretches) {
        const Viewpoint::Range range = m_navigator->range(ruler);
        for (const CurvePtr& curve : stretch.curves)
            if (curve->wantsReading(range.from, range.to, columns))
                wanted.emplace_back(curve, range);
    }
    if (wanted.empty() && !m_drawnRough)
        return;
    m_readingRange.startNext(
        [wanted, columns](const Task& task) {
            for (const auto& [curve, range] : wanted)
                curve->readAround(range.from, range.to, columns, task);
            return true;
        },
        [this](bool) {
            if (m_drawnRough)
                drawRange();
        });
}

const Mark* PlotStack::markNear(Ruler ruler, double x) const {
    const Mark* nearest = nullptr;
    double reach = reachOfAMark * m_navigator->range(ruler).width() / std::max(1, m_drawings.front().axes()->width());
    for (const auto& [at, mark] : m_data.stretches.at(ruler).marks) {
        if (std::abs(at - x) <= reach) {
            reach = std::abs(at - x);
            nearest = &mark;
        }
    }
    return nearest;
}

void PlotStack::showReadout(Ruler ruler, double x) {
    QStringList place{describeX(x, ruler)};
    const Mark* mark = markNear(ruler, x);
    if (mark != nullptr)
        place << qs(shorten(mark->label, longestMarkLabel)) + " (click for its line)";
    m_plot->setCursor(mark == nullptr ? Qt::ArrowCursor : Qt::PointingHandCursor);
    std::vector<std::function<QString(double)>> readouts;
    for (const PanelDrawing& drawing : m_drawings)
        if (drawing.panel().ruler == ruler)
            readouts.push_back(drawing.readout());
    m_readingCursor.startNext(
        [place, readouts, x](const Task&) {
            QStringList parts = place;
            for (const auto& readout : readouts)
                parts << readout(x);
            return parts.join("  ·  ");
        },
        [this](const QString& text) { m_readout->setText(text); });
}

void PlotStack::click(QCPAxisRect* axes, double x, bool twice) {
    const Panel& panel = std::ranges::find(m_drawings, axes, &PanelDrawing::axes)->panel();
    if (const Mark* mark = markNear(panel.ruler, x)) {
        m_requests.showLine(m_data.marked, mark->file, mark->at.line);
        return;
    }
    if (!twice)
        return;
    const CurvePtr curve = panel.lines.front().curve;
    m_findingLine.start(
        [curve, x](const Task&) {
            const std::optional<Sample> sample = curve->nearest(x);
            return sample ? std::optional(curve->pointAt(sample->ordinal).at) : std::nullopt;
        },
        [this, curve](const std::optional<Position>& at) {
            if (at && isVisible())
                m_requests.showLine(curve->run(), fileOf(*curve->run(), curve->series(), *at).path, at->line);
        });
}

void PlotStack::jumpToNonFinite() {
    const auto [ruler, curve] = firstToGoNonFinite(m_data);
    const double x = curve->nonFinite.front().x;
    const double spacing =
        std::max((curve->lastX - curve->firstX) / static_cast<double>(curve->series().count), smallestSpacing);
    m_navigator->setRange(ruler, x - (pointsBeforeNonFinite * spacing), x + (pointsAfterNonFinite * spacing));
    showReadout(ruler, x);
}

std::function<std::string()> PlotStack::pointsAsCsv() const {
    return [panels = m_wanted] {
        std::ostringstream out;
        bool heading = true;
        for (const Panel& panel : panels)
            for (const Panel::Line& line : panel.lines)
                writePointsAsCsv(*line.run, {line.series}, out, std::exchange(heading, false));
        return out.str();
    };
}

} // namespace runsleuth
