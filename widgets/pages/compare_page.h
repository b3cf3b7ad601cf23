#pragma once

#include "core/model/comparison.h"
#include "widgets/kit/view.h"

class QAbstractButton;
class QCheckBox;
class QLabel;
class QLineEdit;
class QTabWidget;

namespace runsleuth {

class DifferenceModel;
class PlotStack;
class SharedSeriesModel;
class SnapshotDifference;
class TableModel;
class TracebackView;
class Viewpoint;

/// Two runs side by side, with the answer first.
class ComparePage final : public QWidget {
public:
    explicit ComparePage(const Requests& requests);
    void showComparison(const Comparison& comparison);
    [[nodiscard]] const Comparison& comparison() const { return m_comparison; }

private:
    QWidget* differencesTab();
    QWidget* curvesTab();
    QWidget* linesOnlyIn(std::size_t side, const Requests& requests);
    void fillDifferences();
    void fillCode();
    void plot(bool sameRuns);

    Comparison m_comparison;
    QLabel* m_answer;
    QLabel* m_code;
    QLabel* m_diff;
    std::array<QLabel*, 2> m_verdicts{};
    std::array<TracebackView*, 2> m_tracebacks{};
    std::array<TableModel*, 2> m_lines{};
    QAbstractButton* m_markFixed;
    QLineEdit* m_filter;
    QCheckBox* m_unchanged;
    DifferenceModel* m_differences;
    SharedSeriesModel* m_series;
    Viewpoint* m_viewpoint;
    PlotStack* m_plots;
    QTabWidget* m_tabs;
    SnapshotDifference* m_snapshots;
};

} // namespace runsleuth
