#pragma once

#include "core/model/run.h"

#include <QLabel>
#include <QTimer>

namespace runsleuth {

/// The age of a run's last write, its pace and its prospects, kept true as time passes. Hidden once it has ended.
class ActivityPanel final : public QLabel {
public:
    explicit ActivityPanel(RunPtr run);
    void showRun(RunPtr run);

private:
    void renew();

    RunPtr m_run;
    QTimer m_timer;
};

} // namespace runsleuth
