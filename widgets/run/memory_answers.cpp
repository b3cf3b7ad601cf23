#include "widgets/run/memory_answers.h"

#include "core/report/memory_sections.h"
#include "widgets/kit/look.h"
#include "widgets/run/share_bar.h"

#include <QLabel>
#include <QVBoxLayout>

namespace runsleuth {

namespace {

QString dim(const QString& html) {
    return QString("<span style='color:%1'>%2</span>").arg(faint().name(), html);
}

/// A column is too narrow for a table, so each row becomes a paragraph: its number and change, then the rest.
QString stepsHtml(const std::vector<std::vector<std::string>>& rows) {
    QString html;
    for (std::size_t row = 1; row < rows.size(); ++row) {
        const std::vector<std::string>& cells = rows[row];
        QStringList details;
        for (std::size_t column = 2; column < cells.size(); ++column)
            if (!cells[column].empty())
                details << dim(escaped(rows.front()[column] + ": ")) + escaped(cells[column]);
        html += "<p><b>" + escaped(cells[0] + ". " + cells[1]) + "</b><br>" + details.join(dim(" · ")) + "</p>";
    }
    return html;
}

QString htmlOf(const Section& section) {
    QString html;
    for (const Block& block : section.blocks) {
        QString text;
        for (const Span& span : block.spans)
            text += span.kind == Span::Kind::Faint ? dim(escaped(span.text)) : escaped(span.text);
        html += block.kind == Block::Kind::Table ? stepsHtml(block.rows) : "<p>" + text + "</p>";
    }
    return html;
}

void showSection(const Section& section, QLabel* heading, QLabel* body) {
    heading->setText(qs(section.title));
    // Setting the same text again would take away the user's selection.
    if (const QString html = htmlOf(section); html != body->text())
        body->setText(html);
    heading->setVisible(!section.blocks.empty());
    body->setVisible(!section.blocks.empty());
}

} // namespace

MemoryAnswers::MemoryAnswers()
    : m_planHeading(headingLabel({})), m_plan(richLabel()), m_budgetHeading(headingLabel({})),
      m_shares(new ShareBar("Estimated shares")), m_budget(richLabel()) {
    setAccessibleName("Plan and estimate");
    m_plan->setObjectName("Memory plan");
    m_budget->setObjectName("Memory estimate");
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    for (QWidget* part : std::initializer_list<QWidget*>{m_planHeading, m_plan, m_budgetHeading, m_shares, m_budget})
        column->addWidget(part);
    column->addStretch(1);
    page->setBackgroundRole(QPalette::Base);
    setWidget(page);
    setWidgetResizable(true);
}

bool MemoryAnswers::showRun(const Run& run) {
    const Section plan = planSection(run);
    const Section budget = budgetSection(run, false);
    showSection(plan, m_planHeading, m_plan);
    showSection(budget, m_budgetHeading, m_budget);
    m_shares->setVisible(run.memory.budget.has_value());
    if (run.memory.budget)
        m_shares->showBudget(*run.memory.budget, run.memory.capacityBytes);
    return !plan.blocks.empty() || run.memory.budget;
}

} // namespace runsleuth
