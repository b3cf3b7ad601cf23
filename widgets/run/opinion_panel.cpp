#include "widgets/run/opinion_panel.h"

#include "core/report/opinion.h"
#include "core/report/run_sections.h"
#include "widgets/kit/look.h"

#include <QAbstractButton>
#include <QLabel>
#include <QVBoxLayout>

namespace runsleuth {

namespace {

/// For the model's words, which are never markup and never a link.
QLabel* plainLabel(std::string_view text, const char* name, const QColor& colour = {}) {
    QLabel* label = richLabel();
    label->setTextFormat(Qt::PlainText);
    label->setText(qs(printable(text)));
    label->setObjectName(name);
    if (colour.isValid()) {
        QPalette palette = label->palette();
        palette.setColor(QPalette::WindowText, colour);
        palette.setColor(QPalette::Text, colour);
        label->setPalette(palette);
    }
    return label;
}

QLabel* doubtLabel(const std::string& doubt) {
    QLabel* label = plainLabel("Doubt: " + doubt + ".", "Doubt", alarm());
    label->setContentsMargins(16, 0, 0, 0);
    return label;
}

} // namespace

OpinionPanel::OpinionPanel(const Requests& requests, RunPtr run, const AddMarks& addMarks)
    : m_requests(requests), m_run(std::move(run)), m_column(new QVBoxLayout(this)) {
    setObjectName("Second opinion");
    setAccessibleName("Second opinion");
    const int margin = comesFirst(*m_run) ? 12 : 0;
    m_column->setContentsMargins(margin, 10, margin, margin);
    setBackgroundRole(comesFirst(*m_run) ? QPalette::Window : QPalette::Base);
    setAutoFillBackground(true);
    addOffer();
    if (!m_run->opinion)
        return;
    const Opinion& opinion = *m_run->opinion;
    m_column->addWidget(headingLabel(qs(titleOfCause(opinion.cause)), 1));
    m_column->addWidget(plainLabel(opinion.summary, "Opinion"));
    for (const Citation& citation : opinion.evidence)
        addCitation(citation);
    for (const OpinionFix& fix : opinion.fixes)
        addFix(fix, addMarks);
}

bool OpinionPanel::comesFirst(const Run& run) {
    return run.diagnoses.empty() ? run.status == Status::Failed : run.diagnoses.front().confidence == Confidence::Low;
}

void OpinionPanel::addOffer() {
    auto* row = new QHBoxLayout;
    row->addWidget(headingLabel("Second opinion"), 1);
    row->addWidget(button("Copy for an assistant", "Copy the evidence, redacted, to paste into a chat",
                          [this] { m_requests.copyBrief(m_run); }));
    row->addWidget(button(m_run->opinion ? "Ask again…" : "Ask your model…",
                          "Shows what will be sent and where, before anything is",
                          [this] { m_requests.askForOpinion(m_run); }));
    m_column->addLayout(row);
    if (m_run->opinion)
        m_column->addWidget(plainLabel(labelOfOpinion(*m_run), "Model", faint()));
    else if (comesFirst(*m_run))
        m_column->addWidget(plainLabel("runsleuth is unsure of this cause. A language model may know it: give yours "
                                       "the evidence, without secrets, and have its answer checked against the run.",
                                       "Offer"));
}

void OpinionPanel::addCitation(const Citation& citation) {
    const std::string place = placeOf(Evidence{.file = citation.file, .line = citation.line});
    const FileFacts* file = m_run->file(citation.file);
    if (citation.doubt.empty() && citation.line > 0 && file != nullptr && !file->text.blocks.empty()) {
        QLabel* link = richLabel("<a href=\"line\">" + escaped(place) + "</a> has this line");
        link->setObjectName("Citation");
        connect(link, &QLabel::linkActivated, this,
                [this, citation] { m_requests.showLine(m_run, citation.file, citation.line); });
        m_column->addWidget(link);
    } else {
        m_column->addWidget(plainLabel(place, "Citation", faint()));
    }
    QLabel* text = plainLabel(citation.text, "Cited text");
    text->setFont(monospace());
    text->setContentsMargins(16, 0, 0, 0);
    m_column->addWidget(text);
    if (!citation.doubt.empty())
        m_column->addWidget(doubtLabel(citation.doubt));
}

void OpinionPanel::addFix(const OpinionFix& fix, const AddMarks& addMarks) {
    auto* row = new QHBoxLayout;
    row->addWidget(headingLabel(qs(printable(fix.title)), 1), 1);
    // A mark is remembered by the failure that it was for.
    if (!m_run->entry.fingerprint.empty())
        addMarks(row, fix.asFix());
    m_column->addSpacing(4);
    m_column->addLayout(row);
    QLabel* how = plainLabel(fix.how, "Opinion's fix");
    how->setContentsMargins(16, 0, 0, 0);
    m_column->addWidget(how);
    for (const std::string& doubt : fix.doubts)
        m_column->addWidget(doubtLabel(doubt));
}

} // namespace runsleuth
