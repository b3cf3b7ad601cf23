#pragma once

#include "widgets/kit/view.h"

class QAbstractButton;
class QLabel;
class QPlainTextEdit;

namespace runsleuth {

class TracebackModel;
class TreeView;

/// The tree of tracebacks, above the full text of the selected row.
class TracebackView final : public RunView {
public:
    explicit TracebackView(const Requests& requests);
    void showRun(const RunPtr& run, bool grown) override;

private:
    void goTo(const QModelIndex& index);
    void select(const QModelIndex& index);
    /// Gives the lines of source the whole width and their colours, and selects the first frame that is open.
    void layOutSource(const QModelIndex& parent);

    const Requests& m_requests;
    RunPtr m_run;
    TracebackModel* m_model;
    TreeView* m_tree;
    QPlainTextEdit* m_detail;
    QAbstractButton* m_openInEditor;
    QLabel* m_empty;
};

} // namespace runsleuth
