#include "widgets/pages/report_dialog.h"

#include "core/base/phrases.h"
#include "core/base/strings.h"
#include "widgets/kit/look.h"
#include "widgets/models/table_model.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace runsleuth {

ReportDialog::ReportDialog(const Requests& requests, RunPtr run, RunPtr against, QWidget* parent)
    : QDialog(parent), m_run(std::move(run)), m_against(std::move(against)), m_format(new QComboBox),
      m_redact(new QCheckBox("&Redact secrets and names")), m_withSource(new QCheckBox("Your s&ource")),
      m_preview(new QTextBrowser), m_source(new QPlainTextEdit), m_replaced(new TableModel), m_status(richLabel()),
      m_actions(new QWidget) {
    setObjectName("Report");
    setWindowTitle("Report");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(1040, 640);
    m_format->addItem("Markdown, for a bug thread", "md");
    m_format->addItem("HTML, with plots", "html");
    m_format->addItem("JSON, for tools", "json");
    m_format->setObjectName("Format");
    m_format->setAccessibleName("Format");
    m_redact->setChecked(true);
    m_preview->setOpenExternalLinks(true);
    m_preview->setAccessibleName("Preview");
    m_preview->document()->setDocumentMargin(14);
    m_source->setReadOnly(true);
    m_source->setFont(monospace());
    m_source->setAccessibleName("Text of the report");

    auto* side = new QVBoxLayout;
    side->addWidget(m_format);
    side->addWidget(headingLabel("Sections", 1));
    for (const auto& [id, title] : reportSections) {
        QCheckBox* box = m_sections[id] = new QCheckBox(title);
        box->setObjectName(id);
        box->setChecked(true);
        side->addWidget(box);
        connect(box, &QCheckBox::toggled, this, [this] { rebuild(); });
    }
    m_sections["changes"]->setEnabled(m_against != nullptr);
    m_sections["changes"]->setToolTip("Make the report from a comparison to list what changed");
    m_withSource->setObjectName("source");
    m_withSource->setToolTip("The lines around the failure, and how that function changed");
    m_withSource->setEnabled(!m_run->code.excerpts.empty());
    connect(m_withSource, &QCheckBox::toggled, this, [this] { rebuild(); });
    side->addWidget(m_withSource);
    side->addSpacing(8);
    side->addWidget(m_redact);
    side->addWidget(new TreeView("Replaced", m_replaced, TreeView::Shape::Table), 1);
    auto* tabs = new QTabWidget;
    tabs->addTab(m_preview, "Preview");
    tabs->addTab(m_source, "Text");
    auto* body = new QHBoxLayout;
    body->addLayout(side, 2);
    body->addWidget(tabs, 5);
    auto* actions = new QHBoxLayout(m_actions);
    actions->setContentsMargins({});
    actions->addWidget(button("&Copy", "Copy the report's text", [this] {
        QApplication::clipboard()->setText(qs(m_text));
        m_status->setText("Copied.");
    }));
    actions->addWidget(button("&Save…", "Save the report as a file", [this, &requests] {
        requests.save("report." + m_format->currentData().toString(), [text = m_text] { return text; });
    }));
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(m_status, 1);
    bottom->addWidget(m_actions);
    bottom->addWidget(button("Close", "Esc", [this] { close(); }));
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(body, 1);
    layout->addLayout(bottom);
    connect(m_format, &QComboBox::currentIndexChanged, this, [this] { rebuild(); });
    connect(m_redact, &QCheckBox::toggled, this, [this] { rebuild(); });
    m_job.onError = [this](const std::string& message) { m_status->setText(escaped(message)); };
    rebuild();
}

void ReportDialog::rebuild() {
    ReportOptions options{.format = static_cast<ReportFormat>(m_format->currentIndex()),
                          .redact = m_redact->isChecked(),
                          .withSource = m_withSource->isChecked(),
                          .against = m_against};
    for (const auto& [id, box] : m_sections)
        if (!box->isChecked())
            options.without.insert(id);
    m_sections["plots"]->setEnabled(options.format != ReportFormat::Markdown);
    // Until the new text is here, the old one may hold what was just switched off.
    m_actions->setEnabled(false);
    m_job.start([run = m_run, options](const Task&) { return makeReport(run, options); },
                [this](const Report& report) { present(report); });
}

void ReportDialog::present(const Report& report) {
    m_text = report.text;
    constexpr std::size_t longestShown = 400'000; // Laying out more holds up the window. Copy and Save take all of it.
    m_source->setPlainText(qs(shorten(m_text, longestShown)));
    // Qt's rich text can neither fold a section nor draw SVG.
    Page page = report.page;
    for (Section& section : page.sections) {
        section.folded = false;
        for (Block& block : section.blocks)
            if (block.kind == Block::Kind::Plot)
                block = {.kind = Block::Kind::Item, .spans = {{.text = "A plot of " + block.plot.title}}};
    }
    const std::string html = toHtml(page);
    m_preview->document()->setDefaultStyleSheet(
        QString("pre { white-space: pre-wrap; background: %1 } .in { margin-left: 16px } td, th { padding-right: 12px; "
                "text-align: left } "
                "ul { margin: 0 } p { margin: 4px 0 } small { color: %2; font-size: medium } h1 { font-size: x-large } "
                "h2 { font-size: large }")
            .arg(palette().window().color().name(), faint().name()));
    m_preview->setHtml(qs(html.substr(html.find("<body>"))));
    TableModel::Table rows{{"Replaced by", "Original"}};
    for (const Replacement& replacement : report.replacements)
        rows.push_back({replacement.placeholder, replacement.original});
    m_replaced->setTable(rows);
    m_status->setText(
        qs(readableBytes(static_cast<double>(m_text.size())) + ". " +
           (m_redact->isChecked() ? counted(std::ssize(report.replacements), "value") +
                                        " replaced. Patterns can miss things, so read it before you post it."
                                  : "Not redacted: it may hold tokens, names and addresses.")));
    m_actions->setEnabled(true);
}

} // namespace runsleuth
