#include "widgets/plot/plot_data.h"

#include <utility>

namespace runsleuth {

namespace {

/// More panels than this above each other would be too low to read.
constexpr int mostInOneColumn = 3;
constexpr int mostAcross = 3;
/// A plot that has not been laid out yet has no true width.
constexpr int fewestColumns = 200;

/// Making a run's clock reads a series, so each is made once.
class Clocks {
public:
    const std::shared_ptr<const Clock>& of(const RunPtr& run) {
        std::shared_ptr<const Clock>& clock = m_clocks[run.get()];
        if (!clock)
            clock = std::make_shared<Clock>(*run);
        return clock;
    }

private:
    std::map<const Run*, std::shared_ptr<const Clock>> m_clocks;
};

template <typename Test>
bool holdsForEveryLine(const std::vector<Panel>& panels, const Test& test) {
    return std::ranges::all_of(panels, [&](const Panel& panel) { return std::ranges::all_of(panel.lines, test); });
}

void chooseAxis(PlotData& data, std::optional<Axis> wanted, Clocks& clocks) {
    for (std::size_t axis = 0; axis < data.axes.size(); ++axis)
        data.axes.at(axis) = holdsForEveryLine(data.panels, [&](const Panel::Line& line) {
            return clocks.of(line.run)->canPlace(line.run->series[line.series], static_cast<Axis>(axis));
        });
    const auto places = [&](Axis axis) { return data.axes.at(static_cast<std::size_t>(axis)); };
    const bool onlyTimed = holdsForEveryLine(
        data.panels, [](const Panel::Line& line) { return line.run->series[line.series].last.at.step == unknown; });
    data.axis = (!places(Axis::Step) || onlyTimed) && places(Axis::Elapsed) ? Axis::Elapsed : Axis::Step;
    if (wanted && places(*wanted))
        data.axis = *wanted;
}

void readCurves(PlotData& data, Clocks& clocks, const Task& task) {
    for (Panel& panel : data.panels) {
        for (Panel::Line& line : panel.lines) {
            try {
                line.curve =
                    std::make_shared<Curve>(line.run, line.series, clocks.of(line.run), data.axis, line.scale, task);
            } catch (const Error& error) {
                data.error = line.run->series[line.series].name + ": " + error.what();
            }
        }
        std::erase_if(panel.lines, [](const Panel::Line& line) { return !line.curve; });
    }
}

bool isSnapshot(const FileFacts* file) {
    return file != nullptr && !file->snapshots.empty();
}

Ruler rulerOf(const Curve& curve, Axis axis) {
    if (curve.abscissa() == Abscissa::Time)
        return axis == Axis::Wall ? Ruler::Wall : Ruler::Elapsed;
    if (axis == Axis::Step && isSnapshot(&curve.run()->files[curve.series().chunks.front().file]))
        return Ruler::TraceEvent;
    if (curve.abscissa() == Abscissa::Order)
        return Ruler::SampleNumber;
    return curve.abscissa() == Abscissa::Epoch ? Ruler::Epoch : Ruler::Step;
}

void sortByRuler(PlotData& data) {
    for (Panel& panel : std::exchange(data.panels, {})) {
        std::map<Ruler, std::vector<Panel::Line>> lines;
        for (Panel::Line& line : std::exchange(panel.lines, {})) {
            const Ruler ruler = rulerOf(*line.curve, data.axis);
            PlotData::Stretch& stretch = data.stretches[ruler];
            stretch.firstX = std::fmin(stretch.firstX, line.curve->firstX);
            stretch.lastX = std::fmax(stretch.lastX, line.curve->lastX);
            if (ruler == Ruler::Step && panel.lastStep)
                stretch.lastX = std::fmax(stretch.lastX, static_cast<double>(*panel.lastStep));
            stretch.curves.push_back(line.curve);
            lines[ruler].push_back(std::move(line));
        }
        for (auto& [ruler, along] : lines) {
            Panel& part = data.panels.emplace_back(panel);
            part.ruler = ruler;
            part.lines = std::move(along);
        }
    }
}

/// The ruler that the steps of a run's marks are counted on.
Ruler rulerOfMarks(const Run& run) {
    const auto counts = [&](Abscissa kind) {
        return std::ranges::any_of(run.series, [&](const Series& series) { return abscissaOf(series) == kind; });
    };
    const bool inEpochs = run.failure && run.failure->step ? run.failure->counts == Abscissa::Epoch
                                                           : counts(Abscissa::Epoch) && !counts(Abscissa::Step);
    return inEpochs ? Ruler::Epoch : Ruler::Step;
}

void placeMarks(PlotData& data, const Clock& clock) {
    const Ruler counted = rulerOfMarks(*data.marked);
    for (auto& [ruler, stretch] : data.stretches) {
        const Axis axis = ruler == Ruler::Wall ? Axis::Wall : ruler == Ruler::Elapsed ? Axis::Elapsed : Axis::Step;
        for (const Mark& mark : data.marked->marks) {
            const Ruler own = isSnapshot(data.marked->file(mark.file)) ? Ruler::TraceEvent : counted;
            const double x = clock.x(mark.at, axis);
            if (std::isnan(x) || (axis == Axis::Step && ruler != own))
                continue;
            stretch.marks.emplace_back(x, mark);
            if (mark.kind == Mark::Kind::Failure && x > stretch.lastX &&
                x < stretch.lastX + (stretch.lastX - stretch.firstX))
                stretch.lastX = x;
        }
    }
}

} // namespace

int PlotData::panelsAcross() const {
    return std::clamp((static_cast<int>(panels.size()) + mostInOneColumn - 1) / mostInOneColumn, 1, mostAcross);
}

int PlotData::columnsIn(int width) const {
    return std::max(fewestColumns, width / panelsAcross());
}

PlotData loadPlotData(std::vector<Panel> panels, const RunPtr& marked, std::optional<Axis> wanted, const Task& task) {
    Clocks clocks;
    PlotData data{.panels = std::move(panels), .marked = marked};
    chooseAxis(data, wanted, clocks);
    readCurves(data, clocks, task);
    sortByRuler(data);
    placeMarks(data, *clocks.of(marked));
    return data;
}

} // namespace runsleuth
