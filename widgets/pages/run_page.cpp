#include "widgets/pages/run_page.h"

#include "widgets/kit/look.h"
#include "widgets/log/log_view.h"
#include "widgets/run/environment_view.h"
#include "widgets/run/launch_list.h"
#include "widgets/run/memory_view.h"
#include "widgets/run/metrics_view.h"
#include "widgets/run/ranks_view.h"
#include "widgets/run/summary_view.h"
#include "widgets/run/traceback_view.h"

#include <QLabel>
#include <QTabWidget>
#include <QVBoxLayout>

#include <utility>

namespace runsleuth {

namespace {

/// A resume that appends to the log is a new launch, but what was on screen is still true of it.
bool carriesOn(const Run& before, const Run& now) {
    return before.entry.id == now.entry.id && before.recording == now.recording &&
           (before.launch == now.launch || (isLatestLaunch(before) && isLatestLaunch(now)));
}

} // namespace

RunPage::RunPage(const Requests& requests)
    : m_viewpoint(new Viewpoint(this)), m_title(richLabel()), m_launches(new LaunchList(requests)),
      m_tabs(new QTabWidget), m_summary(new SummaryView(requests)) {
    m_title->setWordWrap(false);
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_tabs->setObjectName("Views");
    m_tabs->setAccessibleName("Views");
    m_tabs->addTab(m_summary, "Summary");
    m_tabs->addTab(new TracebackView(requests), "Traceback");
    m_tabs->addTab(new MemoryView(requests, *m_viewpoint), "GPU memory");
    m_tabs->addTab(new MetricsView(requests, *m_viewpoint), "Metrics");
    m_tabs->addTab(new LogView(*m_viewpoint), "Log");
    m_tabs->addTab(new EnvironmentView(requests), "Environment");
    m_tabs->addTab(new RanksView(requests), "Ranks");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->addWidget(m_title);
    layout->addWidget(m_launches);
    layout->addWidget(m_tabs, 1);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] { fillCurrent(); });
}

void RunPage::showRun(const RunPtr& run) {
    if (!m_run || !carriesOn(*m_run, *run)) {
        m_similar.reset();
        m_viewpoint->clear();
        m_shown.clear();
    }
    m_run = run;
    m_title->setText(QString("<b>%1</b> &nbsp;<span style='color:%2'>%3</span>")
                         .arg(escaped(nameWithLaunch(*run)), faint().name(), escaped(addressOf(run->entry))));
    updateLaunches(run->launches);
    fillCurrent();
}

void RunPage::updateLaunches(const std::vector<Launch>& launches) {
    m_launches->showLaunches(launches, launchIdOf(*m_run));
}

void RunPage::repaintAll() {
    m_shown.clear();
    if (m_run)
        showRun(m_run);
}

void RunPage::fillCurrent() {
    auto* view = dynamic_cast<RunView*>(m_tabs->currentWidget());
    const RunPtr before = std::exchange(m_shown[view], m_run);
    if (m_run && before != m_run)
        view->showRun(m_run, before != nullptr);
    if (m_similar && view == m_summary)
        m_summary->offerComparison(*m_similar);
}

void RunPage::showView(std::string_view name) {
    if (const auto* const found = std::ranges::find(viewNames, name); found != viewNames.end())
        m_tabs->setCurrentIndex(static_cast<int>(found - viewNames.begin()));
}

void RunPage::showLine(const std::string& file, std::int64_t line) {
    showView("log");
    m_viewpoint->select(Viewpoint::Line{file, line});
}

void RunPage::offerComparison(const RunEntry& similar) {
    m_similar = similar;
    fillCurrent();
}

void RunPage::focusSearch() {
    if (m_tabs->currentWidget()->focusProxy() == nullptr)
        showView("log");
    m_tabs->currentWidget()->setFocus();
}

} // namespace runsleuth
