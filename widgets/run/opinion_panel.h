#pragma once

#include "widgets/kit/view.h"

class QHBoxLayout;
class QVBoxLayout;

namespace runsleuth {

/// The summary's "Second opinion": the offer to ask the user's own model, and what it said.
class OpinionPanel final : public QWidget {
public:
    /// Adds to a row the buttons that mark a fix as tried.
    using AddMarks = std::function<void(QHBoxLayout* row, const Fix& fix)>;

    OpinionPanel(const Requests& requests, RunPtr run, const AddMarks& addMarks);

    /// Whether we are unsure enough of the run for the panel to stand before our own advice.
    static bool comesFirst(const Run& run);

private:
    void addOffer();
    void addCitation(const Citation& citation);
    void addFix(const OpinionFix& fix, const AddMarks& addMarks);

    const Requests& m_requests;
    RunPtr m_run;
    QVBoxLayout* m_column;
};

} // namespace runsleuth
