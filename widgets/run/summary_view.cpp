#include "widgets/run/summary_view.h"

#include "core/base/strings.h"
#include "core/report/memory_sections.h"
#include "core/report/run_sections.h"
#include "core/series/code_change.h"
#include "widgets/kit/look.h"
#include "widgets/run/activity_panel.h"
#include "widgets/run/opinion_panel.h"
#include "widgets/run/source_box.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QFormLayout>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>
#include <QUrl>

#include <utility>

namespace runsleuth {

namespace {

/// In characters: what fits on a line of the narrowest window.
constexpr std::size_t longestAddress = 64;
constexpr int longestUnbrokenWord = 70;
/// A few lines. The link above it leads to the whole.
constexpr std::size_t longestEvidence = 420;

QString dim(const QString& html) {
    return QString("<span style='color:%1'>%2</span>").arg(faint().name(), html);
}

QString sourcesHtml(const std::vector<Source>& sources) {
    QStringList lines;
    for (const Source& source : sources)
        lines << QString("<a href=\"%1\">%2</a> %3")
                     .arg(qs(source.url).toHtmlEscaped(),
                          escaped(source.title.empty()
                                      ? shorten(source.url.substr(source.url.find("//") + 2), longestAddress)
                                      : source.title),
                          dim(withCode(source.shows)));
    return lines.join("<br>");
}

/// Those that were marked on the launch that it shows.
std::vector<FixOutcome> marksOn(const Run& run) {
    return run.launches.empty() ? std::vector<FixOutcome>() : run.launches.at(run.launch - 1).tried;
}

/// Changes whenever the view has something new to say.
std::string digestOf(const Run& run) {
    constexpr int anyWidth = 100;
    // The activity panel keeps its own figures up to date.
    Page page = diagnosisPage(run, false);
    std::erase_if(page.sections.front().blocks, [](const Block& block) { return block.kind == Block::Kind::Item; });
    std::string text = toTerminal(page, false, anyWidth) + run.entry.note;
    for (const auto& [label, value] : factsOf(run))
        text += value;
    for (const FixOutcome& mark : marksOn(run))
        text += mark.fixId + (mark.worked ? "+" : "-");
    if (run.recovery)
        text += run.recovery->fix.how + (run.recovery->recorded ? "+" : "-");
    return text;
}

/// Long words get places to break, since a label cannot scroll.
QLabel* codeLabel(std::string_view text) {
    QString breakable;
    int unbroken = 0;
    for (const QChar c : qs(printable(text))) {
        unbroken = c.isSpace() ? 0 : unbroken + 1;
        breakable += unbroken > 0 && unbroken % longestUnbrokenWord == 0 && !c.isLowSurrogate()
                         ? QString(QChar(0x200B)) + c
                         : QString(c);
    }
    QLabel* label = richLabel("<span style='white-space:pre-wrap'>" + breakable.toHtmlEscaped() + "</span>");
    label->setFont(monospace());
    label->setMargin(6);
    label->setBackgroundRole(QPalette::Window);
    label->setAutoFillBackground(true);
    return label;
}

QLayout* codeWithCopy(const std::string& code, const QString& tip) {
    auto* row = new QHBoxLayout;
    row->addWidget(codeLabel(code), 1);
    row->addWidget(button("Copy", tip, [text = qs(code)] { QApplication::clipboard()->setText(text); }), 0,
                   Qt::AlignTop);
    return row;
}

} // namespace

SummaryView::SummaryView(const Requests& requests) : m_requests(requests), m_scroll(new QScrollArea) {
    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setAccessibleName("Diagnosis");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_scroll);
}

void SummaryView::showRun(const RunPtr& run, bool grown) {
    m_run = run;
    const int position = grown ? m_scroll->verticalScrollBar()->value() : 0;
    // Rebuilding would take away the user's selection and focus, so it waits for something new to say.
    if (const std::string text = digestOf(*run); std::exchange(m_shown, text) == text && grown) {
        m_activity->showRun(run);
        return;
    }
    auto* page = new QWidget;
    page->setBackgroundRole(QPalette::Base);
    m_column = new QVBoxLayout(page);
    m_column->setContentsMargins(20, 16, 20, 16);
    addVerdict();
    if (run->recovery)
        addRecovery(*run->recovery);
    auto* opinion = new OpinionPanel(m_requests, run, [this](QHBoxLayout* row, const Fix& fix) { addMarks(row, fix); });
    const int afterVerdict = m_column->count();
    for (const Diagnosis& diagnosis : run->diagnoses)
        addDiagnosis(diagnosis);
    if (run->diagnoses.empty() && run->ending) {
        addHeading("Evidence");
        addEvidence(*run->ending);
    }
    m_column->insertWidget(OpinionPanel::comesFirst(*run) ? afterVerdict : m_column->count(), opinion);
    if (!run->warnings.empty())
        addHeading("Worth knowing");
    for (const Diagnosis& warning : run->warnings) {
        Evidence evidence = warning.evidence.empty() ? Evidence() : warning.evidence.front();
        evidence.why = warning.summary;
        addEvidence(evidence);
    }
    if (const Section problems = problemsSection(*run); !problems.blocks.empty()) {
        addHeading(qs(problems.title));
        for (const Block& block : problems.blocks)
            addText(qs(toHtml(block.spans)));
    }
    m_column->addStretch();
    if (QWidget* old = m_scroll->takeWidget())
        old->deleteLater();
    m_scroll->setWidget(page);
    QTimer::singleShot(0, page, [this, position] { m_scroll->verticalScrollBar()->setValue(position); });
}

void SummaryView::addHeading(const QString& title) {
    m_column->addSpacing(10);
    m_column->addWidget(headingLabel(title));
}

void SummaryView::addText(const QString& html, QVBoxLayout* layout) {
    QLabel* label = richLabel(html);
    connect(label, &QLabel::linkActivated, this, [this](const QString& link) {
        if (link.startsWith("run:"))
            m_requests.openRun({.run = link.section(':', 1, 1).toLongLong(), .launch = link.section(':', 2).toInt()});
        else
            QDesktopServices::openUrl(QUrl(link));
    });
    (layout == nullptr ? m_column : layout)->addWidget(label);
}

void SummaryView::addVerdict() {
    const bool diagnosed = !m_run->diagnoses.empty();
    auto* icon = new QLabel;
    icon->setPixmap(iconOf(m_run->status, diagnosed).pixmap(28, 28));
    auto* top = new QHBoxLayout;
    top->addWidget(icon);
    top->addWidget(headingLabel(qs(headlineOf(*m_run)), 1.55), 1);
    if (diagnosed)
        top->addWidget(
            new QLabel(dim(qs(m_run->cause() + " · " + nameOf(m_run->diagnoses.front().confidence) + " confidence"))));
    m_column->addLayout(top);
    QLabel* verdict = richLabel("<big>" + withCode(m_run->verdict) + "</big>");
    verdict->setObjectName("Verdict");
    m_column->addWidget(verdict);
    m_column->addSpacing(4);
    m_activity = new ActivityPanel(m_run);
    m_column->addWidget(m_activity);
    auto* facts = new QFormLayout;
    facts->setHorizontalSpacing(16);
    facts->setVerticalSpacing(3);
    for (const auto& [label, value] : factsOf(*m_run))
        facts->addRow(new QLabel(dim(escaped(label))), richLabel(escaped(value)));
    if (!m_run->entry.note.empty())
        facts->addRow(new QLabel(dim("Note")), richLabel(escaped(m_run->entry.note).replace('\n', "<br>")));
    m_column->addLayout(facts);
    m_offer = new QVBoxLayout;
    m_column->addLayout(m_offer);
    addHistory();
}

void SummaryView::addHistory() {
    QStringList links;
    for (const RunEntry& other : m_run->sameFailure)
        links << QString("<a href=\"run:%1\">%2</a>").arg(QString::number(other.id), escaped(other.name));
    if (!links.isEmpty())
        addText("The same failure struck " + links.join(", ") + ".");
}

void SummaryView::addRecovery(const Recovery& recovery) {
    const LaunchId failed{.run = m_run->entry.id, .launch = recovery.failedLaunch};
    addHeading(recovery.recorded ? "What fixed it" : "What may have fixed it");
    addText(
        QString("This launch got past the failure of <a href=\"run:%1:%2\">launch %2</a>: %3.")
            .arg(QString::number(failed.run), QString::number(failed.launch), escaped(titleOfCause(recovery.cause))));
    QLabel* changes = richLabel(withCode(recovery.fix.how));
    changes->setObjectName("Changes");
    m_column->addWidget(changes);
    QAbstractButton* record = markButton("Record as the fix", recovery.recorded, [this, recorded = recovery.recorded] {
        m_requests.markRecovery(m_run, !recorded);
    });
    if (recovery.recorded)
        record->setText("Recorded as the fix");
    auto* row = new QHBoxLayout;
    row->addWidget(record);
    row->addWidget(button("Compare the launches", "Show all that differs between the two",
                          [this, failed] { m_requests.compare(failed, launchIdOf(*m_run)); }));
    row->addStretch();
    m_column->addLayout(row);
}

QAbstractButton* SummaryView::markButton(const QString& text, bool recorded,
                                         const std::function<void()>& onClick) const {
    const char* tip = recorded ? "Take this mark back" : "Remember this for when the same failure returns";
    QAbstractButton* mark = button(text, m_run->entry.isKept ? tip : "Import the run first", onClick);
    mark->setCheckable(true);
    mark->setChecked(recorded);
    mark->setEnabled(m_run->entry.isKept);
    connect(mark, &QAbstractButton::clicked, mark, [mark, recorded] { mark->setChecked(recorded); });
    return mark;
}

void SummaryView::addMarks(QHBoxLayout* row, const Fix& fix) {
    for (const bool worked : {true, false}) {
        const bool recorded = std::ranges::any_of(marksOn(*m_run), [&](const FixOutcome& outcome) {
            return outcome.fixId == fix.id && outcome.worked == worked;
        });
        QAbstractButton* mark = markButton(worked ? "Worked" : "Did not help", recorded, [this, fix, worked, recorded] {
            m_requests.recordOutcome(m_run, fix, recorded ? std::nullopt : std::optional(worked));
        });
        mark->setAccessibleName(mark->text() + ": " + qs(fix.title));
        row->addWidget(mark, 0, Qt::AlignTop);
    }
}

void SummaryView::offerComparison(const RunEntry& similar) {
    if (m_offer == nullptr || m_offer->count() > 0)
        return;
    auto* row = new QHBoxLayout;
    row->addWidget(button("Compare", "Show what differs from that run",
                          [this, id = similar.id] { m_requests.compare({.run = id}, launchIdOf(*m_run)); }));
    row->addWidget(richLabel("with <b>" + escaped(similar.name) + "</b>, the most similar run that succeeded"), 1);
    m_offer->addLayout(row);
}

void SummaryView::addDiagnosis(const Diagnosis& diagnosis) {
    if (&diagnosis != &m_run->diagnoses.front()) {
        m_column->addSpacing(20);
        m_column->addWidget(headingLabel("Also possible: " + qs(titleOfCause(diagnosis.cause)), 1.3));
        addText(withCode(diagnosis.summary) + " " +
                dim(qs(diagnosis.cause + " · " + nameOf(diagnosis.confidence) + " confidence")));
    }
    for (const std::string& caveat : diagnosis.caveats)
        addText("<i>" + withCode(caveat) + "</i>");
    if (!diagnosis.evidence.empty())
        addHeading("Evidence");
    for (const Evidence& evidence : diagnosis.evidence)
        addEvidence(evidence);
    if (const Excerpt* excerpt = failingExcerptOf(*m_run);
        excerpt != nullptr && &diagnosis == &m_run->diagnoses.front())
        m_column->addWidget(sourceBox(*excerpt, m_requests));
    if (!diagnosis.fixes.empty())
        addHeading("What to try");
    int number = 0;
    for (const Fix& fix : diagnosis.fixes)
        addFix(fix, ++number);
    if (!diagnosis.willNotHelp.empty())
        addHeading("What will not help");
    for (const WrongTurn& turn : diagnosis.willNotHelp)
        addText("<b>" + withCode(turn.title) + "</b><br>" + withCode(turn.why) +
                (turn.sources.empty() ? "" : "<br>" + sourcesHtml(turn.sources)));
    if (!diagnosis.collect.empty() || !diagnosis.searchUrl.empty())
        addHeading("To find out more");
    for (const std::string& step : diagnosis.collect)
        addText(withCode(step));
    if (!diagnosis.searchUrl.empty())
        addText(QString("<a href=\"%1\">Search public issues for this error</a>")
                    .arg(qs(diagnosis.searchUrl).toHtmlEscaped()));
}

void SummaryView::addEvidence(const Evidence& evidence) {
    const FileFacts* file = m_run->file(evidence.file);
    const bool inLog = evidence.line > 0 && file != nullptr && !file->text.blocks.empty();
    const QString place = escaped(placeOf(evidence));
    QLabel* label =
        richLabel((inLog ? "<a href=\"line\">" + place + "</a>" : dim(place)) + " &nbsp;" + withCode(evidence.why));
    label->setObjectName("Evidence");
    label->setToolTip(inLog ? "Go to this line in the log" : "");
    connect(label, &QLabel::linkActivated, this,
            [this, evidence] { m_requests.showLine(m_run, evidence.file, evidence.line); });
    m_column->addWidget(label);
    if (!evidence.text.empty())
        m_column->addWidget(codeLabel(shorten(evidence.text, longestEvidence)));
}

void SummaryView::addFix(const Fix& fix, int number) {
    auto* top = new QHBoxLayout;
    const QColor colour = fix.proof == Proof::Suggested ? faint() : colourOf(Status::Completed, false);
    top->addWidget(
        richLabel(QString("<b>%1. %2</b> &nbsp;<span style='color:%3'>%4</span>")
                      .arg(QString::number(number), withCode(fix.title), colour.name(), qs(proofInWords(fix.proof))) +
                  (fix.kind == FixKind::Repair ? "" : dim(qs(" · " + nameOf(fix.kind))))),
        1);
    addMarks(top, fix);
    m_column->addLayout(top);
    auto* body = new QVBoxLayout;
    body->setContentsMargins(16, 0, 0, 8);
    m_column->addLayout(body);
    addText(withCode(fix.how) + " " + escaped(fix.record), body);
    if (!fix.why.empty())
        addText(dim("Why here: ") + withCode(fix.why), body);
    if (const std::string saving = savingInWords(fix, m_run->memory); !saving.empty())
        addText(escaped(saving), body);
    if (!fix.cost.empty())
        addText(dim("Cost: ") + withCode(fix.cost), body);
    if (fix.change && !fix.change->diff.empty())
        body->addLayout(codeWithCopy(fix.change->diff, "Copy this change"));
    if (!fix.command.empty())
        body->addLayout(codeWithCopy(fix.command, "Copy this command"));
    if (!fix.sources.empty())
        addText(sourcesHtml(fix.sources), body);
}

} // namespace runsleuth
