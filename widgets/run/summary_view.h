#pragma once

#include "widgets/kit/view.h"

class QAbstractButton;
class QHBoxLayout;
class QScrollArea;
class QVBoxLayout;

namespace runsleuth {

class ActivityPanel;

/// The diagnosis panel: the verdict, then each cause with its evidence and fixes.
class SummaryView final : public RunView {
public:
    explicit SummaryView(const Requests& requests);
    void showRun(const RunPtr& run, bool grown) override;
    void offerComparison(const RunEntry& similar);

private:
    void addVerdict();
    void addHistory();
    void addRecovery(const Recovery& recovery);
    /// It shows what the library has, and not what was last clicked.
    QAbstractButton* markButton(const QString& text, bool recorded, const std::function<void()>& onClick) const;
    void addMarks(QHBoxLayout* row, const Fix& fix);
    void addDiagnosis(const Diagnosis& diagnosis);
    void addEvidence(const Evidence& evidence);
    void addFix(const Fix& fix, int number);
    void addHeading(const QString& title);
    void addText(const QString& html, QVBoxLayout* layout = nullptr);

    const Requests& m_requests;
    RunPtr m_run;
    std::string m_shown;
    QScrollArea* m_scroll;
    ActivityPanel* m_activity = nullptr;
    QVBoxLayout* m_column = nullptr;
    QVBoxLayout* m_offer = nullptr;
};

} // namespace runsleuth
