#include "widgets/run/memory_view.h"

#include "core/base/strings.h"
#include "core/report/memory_sections.h"
#include "widgets/kit/look.h"
#include "widgets/plot/memory_panels.h"
#include "widgets/plot/plot_stack.h"
#include "widgets/run/memory_answers.h"
#include "widgets/run/share_bar.h"
#include "widgets/snapshot/snapshot_view.h"

#include <QAbstractButton>
#include <QLabel>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace runsleuth {

namespace {

/// In pixels, of which the splitter keeps the ratio.
constexpr int timelineWidth = 600;
constexpr int answersWidth = 400;

/// The first sentences lead, and the figures follow.
QString summaryOf(const Run& run, bool explainsEstimate) {
    std::vector<std::string> sentences = memorySentences(run.memory);
    if (sentences.empty())
        return {};
    const QString lead = "<big>" + withCode(sentences.front()) + "</big>";
    sentences.erase(sentences.begin());
    if (explainsEstimate && run.memory.peakBytes && !run.memory.whyNoBudget.empty())
        sentences.push_back("No estimate of where it went: " + run.memory.whyNoBudget + ".");
    return sentences.empty() ? lead : lead + "<br>" + withCode(join(sentences, " "));
}

} // namespace

MemoryView::MemoryView(const Requests& requests, Viewpoint& viewpoint)
    : m_summary(richLabel()),
      m_enterCapacity(button("Enter capacity…", "No file states how much memory the GPU has",
                             [this, &requests] {
                                 requests.enterFigure({launchIdOf(*m_run)}, Figure::CapacityBytes,
                                                      nameWithLaunch(*m_run));
                             })),
      m_oom(new ShareBar("Memory when the run failed")), m_plots(new PlotStack(requests, viewpoint, false)),
      m_empty(emptyLabel("<b>This run has no GPU memory over time.</b><br>Print "
                         "<code>max_memory_allocated={torch.cuda.max_memory_allocated() / 2**20:.0f}MiB</code> with "
                         "each step, or run <code>nvidia-smi --query-gpu=timestamp,index,memory.used,memory.total "
                         "--format=csv -l 5 &gt; gpu.csv</code> beside the job.")),
      m_answers(new MemoryAnswers), m_tabs(new QTabWidget), m_snapshots(new SnapshotView) {
    m_summary->setObjectName("Memory summary");
    m_tabs->setAccessibleName("Memory views");
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(makeOverview(), "Timeline");
    m_tabs->addTab(m_snapshots, "Snapshot");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_tabs);
}

QWidget* MemoryView::makeOverview() {
    auto* top = new QHBoxLayout;
    top->addWidget(m_summary, 1);
    top->addWidget(m_enterCapacity, 0, Qt::AlignTop);
    auto* timeline = new QWidget;
    auto* plots = new QVBoxLayout(timeline);
    plots->setContentsMargins({});
    plots->addWidget(m_plots);
    plots->addWidget(m_empty);
    auto* halves = new QSplitter;
    halves->addWidget(timeline);
    halves->addWidget(m_answers);
    halves->setSizes({timelineWidth, answersWidth});
    auto* overview = new QWidget;
    auto* layout = new QVBoxLayout(overview);
    layout->addLayout(top);
    layout->addWidget(m_oom);
    layout->addWidget(halves, 1);
    return overview;
}

void MemoryView::showRun(const RunPtr& run, bool grown) {
    m_run = run;
    const MemoryUse& memory = run->memory;
    const bool hasAnswers = m_answers->showRun(*run);
    m_answers->setVisible(hasAnswers);
    m_summary->setText(summaryOf(*run, !hasAnswers));
    m_enterCapacity->setVisible(memory.peakBytes && (!memory.capacityBytes || run->entered.capacityBytes));
    m_oom->setVisible(memory.oom && (memory.oom->allocated || memory.oom->free));
    if (memory.oom)
        m_oom->showOom(*memory.oom);
    std::vector<Panel> panels = memoryPanels(run);
    m_plots->setVisible(!panels.empty());
    m_empty->setVisible(panels.empty());
    m_plots->setPanels(std::move(panels), run, grown);

    const bool hasSnapshot = SnapshotView::hasSnapshot(*run);
    m_snapshots->showRun(run, grown);
    m_tabs->setTabVisible(m_tabs->indexOf(m_snapshots), hasSnapshot);
    m_tabs->tabBar()->setVisible(hasSnapshot);
    if (!grown)
        m_tabs->setCurrentIndex(hasSnapshot && !memory.oom ? m_tabs->indexOf(m_snapshots) : 0);
}

} // namespace runsleuth
