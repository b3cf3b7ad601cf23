#pragma once

#include "core/model/comparison.h"
#include "widgets/kit/view.h"

class QAbstractButton;
class QCustomPlot;

namespace runsleuth {

class PlotNavigator;
class Viewpoint;

/// Peak memory and throughput against batch size or sequence length.
class SweepPlot final : public QWidget {
public:
    explicit SweepPlot(Viewpoint& viewpoint);

    void showGroup(const SweepGroup& group, bool logarithmic);
    [[nodiscard]] PlotNavigator* navigator() const { return m_navigator; }
    /// `csv` gives the function that makes the text on another thread.
    QAbstractButton* makeExportButton(const Requests& requests, std::function<std::function<std::string()>()> csv);

private:
    QCustomPlot* m_plot;
    PlotNavigator* m_navigator;
};

} // namespace runsleuth
