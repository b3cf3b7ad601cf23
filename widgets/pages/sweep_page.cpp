#include "widgets/pages/sweep_page.h"

#include "core/base/numbers.h"
#include "core/base/phrases.h"
#include "core/base/strings.h"
#include "core/report/points.h"
#include "core/report/tables.h"
#include "widgets/kit/look.h"
#include "widgets/models/table_model.h"
#include "widgets/plot/plot_navigator.h"
#include "widgets/plot/sweep_plot.h"

#include <QAbstractButton>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QVBoxLayout>

namespace runsleuth {

namespace {

LaunchId launchOf(const Trial& trial) {
    return {.run = trial.runId, .launch = trial.launch};
}

std::string csvOf(const SweepGroup& group) {
    const auto number = [](std::optional<double> value) { return value ? exactNumber(*value) : ""; };
    std::string text = "name,batch_size,outcome,cause,peak_bytes,samples_per_second,sequence_length\n";
    for (const Trial& trial : group.trials)
        text += join({csvField(trial.name), number(trial.batchSize), nameOf(trial.outcome), trial.cause,
                      number(trial.peakBytes), number(trial.samplesPerSecond), number(trial.sequenceLength)},
                     ",") +
                "\n";
    return text;
}

} // namespace

SweepPage::SweepPage(const Requests& requests)
    : m_summary(richLabel()), m_groups(new QComboBox), m_logarithmic(new QCheckBox("Log scale")),
      m_viewpoint(new Viewpoint(this)), m_plot(new SweepPlot(*m_viewpoint)), m_readout(new QLabel),
      m_trials(new TableModel), m_table(new TreeView("Runs of the sweep", m_trials, TreeView::Shape::Table)) {
    m_summary->setObjectName("Sweep summary");
    m_groups->setAccessibleName("Set of comparable runs");
    m_groups->setToolTip("Runs whose GPU, model, precision or sequence length differ are kept apart");
    m_groups->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_readout->setTextFormat(Qt::PlainText);
    m_readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* bar = new QHBoxLayout;
    bar->addWidget(m_groups, 1);
    bar->addWidget(m_logarithmic);
    bar->addWidget(button("Enter batch size…", "For the selected run, or the first that lacks one",
                          [this, &requests] { enterBatchSize(requests); }));
    bar->addWidget(button("Enter capacity…", "The GPU's memory, for all runs of this set",
                          [this, &requests] { enterCapacity(requests); }));
    bar->addWidget(button("Reset zoom", PlotNavigator::help, [this] { m_plot->navigator()->reset(); }));
    bar->addWidget(m_plot->makeExportButton(requests, [this] { return [shown = group()] { return csvOf(shown); }; }));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(m_summary);
    layout->addLayout(bar);
    layout->addWidget(m_plot, 5);
    layout->addWidget(m_readout);
    layout->addWidget(m_table, 2);
    connect(m_groups, &QComboBox::activated, this, [this] { showGroup(); });
    connect(m_logarithmic, &QCheckBox::clicked, this, [this] { showGroup(); });
    connect(m_table, &TreeView::activated, this, [this, &requests](const QModelIndex& index) {
        requests.openRun(launchOf(group().trials.at(TreeModel::keyOf<int>(index))));
    });
    m_plot->navigator()->onCursor = [this](Ruler, double x) {
        if (const Trial* trial = trialNear(x))
            m_readout->setText(
                qs(join(rowsOf(SweepGroup{.variable = group().variable, .trials = {*trial}}).back(), "  ·  ")));
    };
    m_plot->navigator()->onClick = [this, &requests](QCPAxisRect*, double x, bool twice) {
        if (const Trial* trial = trialNear(x); trial != nullptr && twice)
            requests.openRun(launchOf(*trial));
        else if (trial != nullptr)
            m_table->setCurrentIndex(m_table->model()->index(static_cast<int>(trial - group().trials.data()), 0));
    };
}

const SweepGroup& SweepPage::group() const {
    return m_sweep.groups.at(std::max(m_groups->currentIndex(), 0));
}

void SweepPage::enterBatchSize(const Requests& requests) const {
    if (group().trials.empty())
        return;
    // Runs without a size are listed first.
    const QModelIndexList selected = m_table->selectionModel()->selectedRows();
    const Trial& trial = group().trials.at(selected.isEmpty() ? 0 : TreeModel::keyOf<int>(selected.front()));
    requests.enterFigure({launchOf(trial)}, Figure::BatchSize, trial.name);
}

void SweepPage::enterCapacity(const Requests& requests) const {
    std::vector<LaunchId> launches;
    std::ranges::transform(group().trials, std::back_inserter(launches), launchOf);
    requests.enterFigure(launches, Figure::CapacityBytes, counted(std::ssize(launches), "run"));
}

const Trial* SweepPage::trialNear(double size) const {
    const auto found = std::ranges::min_element(group().trials, {}, [&](const Trial& trial) {
        const std::optional<std::int64_t> own = group().sizeOf(trial);
        return own ? std::abs(static_cast<double>(*own) - size) : std::numeric_limits<double>::infinity();
    });
    return found == group().trials.end() ? nullptr : &*found;
}

void SweepPage::showSweep(const Sweep& sweep) {
    m_sweep = sweep;
    const int before = m_groups->currentIndex();
    m_groups->clear();
    for (const SweepGroup& each : sweep.groups)
        m_groups->addItem(qs((each.isByLength() ? "By length: " : "") + each.label + " (" +
                             counted(std::ssize(each.trials), "run") + ")"));
    m_groups->setCurrentIndex(before > 0 && before < m_groups->count() ? before : 0);
    showGroup();
}

void SweepPage::showGroup() {
    m_summary->setText("<big><b>" + escaped(group().headline) + "</b></big><br>" +
                       escaped(trim(std::string_view(group().summary).substr(group().headline.size()))));
    m_readout->setText(QString(PlotNavigator::help) + ". Double-click to open a run.");
    m_trials->setTable(rowsOf(group()));
    m_viewpoint->clear();
    m_plot->showGroup(group(), m_logarithmic->isChecked());
}

} // namespace runsleuth
