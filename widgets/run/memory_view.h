#pragma once

#include "widgets/kit/view.h"

class QAbstractButton;
class QLabel;
class QTabWidget;

namespace runsleuth {

class MemoryAnswers;
class PlotStack;
class ShareBar;
class SnapshotView;
class Viewpoint;

/// What an out-of-memory error lacked, memory over the run, where it went and what to change; and any snapshot.
class MemoryView final : public RunView {
public:
    MemoryView(const Requests& requests, Viewpoint& viewpoint);
    void showRun(const RunPtr& run, bool grown) override;

private:
    [[nodiscard]] QWidget* makeOverview();

    RunPtr m_run;
    QLabel* m_summary;
    QAbstractButton* m_enterCapacity;
    ShareBar* m_oom;
    PlotStack* m_plots;
    QLabel* m_empty;
    MemoryAnswers* m_answers;
    QTabWidget* m_tabs;
    SnapshotView* m_snapshots;
};

} // namespace runsleuth
