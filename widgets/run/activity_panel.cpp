#include "widgets/run/activity_panel.h"

#include "core/report/activity.h"
#include "core/series/activity.h"
#include "widgets/kit/look.h"

namespace runsleuth {

ActivityPanel::ActivityPanel(RunPtr run) {
    setObjectName("Activity");
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    connect(&m_timer, &QTimer::timeout, this, [this] { renew(); });
    showRun(std::move(run));
}

void ActivityPanel::showRun(RunPtr run) {
    m_run = std::move(run);
    renew();
}

void ActivityPanel::renew() {
    const Activity activity = activityOf(*m_run, currentTime());
    QStringList figures;
    QStringList lines;
    for (const auto& [label, value] : factsOf(activity, m_run->pulse.isRecorded)) {
        const QColor colour = label == "Warning" ? alarm() : faint();
        (label == "Warning" || label == "Next time" ? lines : figures)
            << QString("<span style='color:%1'>%2</span>&nbsp; %3").arg(colour.name(), escaped(label), withCode(value));
    }
    if (!figures.isEmpty())
        lines.prepend(figures.join(" &nbsp; &nbsp; "));
    setText(lines.join("<br>"));
    // A widget with no parent yet would open as a window.
    if (lines.isEmpty() || parentWidget() != nullptr)
        setVisible(!lines.isEmpty());
    if (activity.mayBeAlive())
        m_timer.start(std::chrono::seconds(1));
    else
        m_timer.stop();
}

} // namespace runsleuth
