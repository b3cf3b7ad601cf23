#pragma once

#include "core/series/choices.h"

#include <QWidget>

namespace runsleuth {

/// What a view can ask the application to do. Views touch neither files nor the library.
struct Requests {
    std::function<void(const RunPtr&, const std::string& file, std::int64_t line)> showLine;
    /// Asks where to save; `bytes` is then called on another thread.
    std::function<void(const QString& suggestedName, std::function<std::string()> bytes)> save;
    std::function<void(const std::string& file, int line)> openInEditor;
    std::function<void(LaunchId)> openRun;
    std::function<void(LaunchId a, LaunchId b)> compare;
    std::function<void(const RunPtr&, const Fix&, std::optional<bool> worked)> recordOutcome;
    std::function<void(const RunPtr& failed, const RunPtr& fixed)> recordFixedBy;
    /// Whether what this launch changed was the fix for the failure that it got past.
    std::function<void(const RunPtr&, bool wasTheFix)> markRecovery;
    std::function<void(const RunPtr&)> copyBrief;
    std::function<void(const RunPtr&)> askForOpinion;
    /// `subject` names the launches for the user.
    std::function<void(const std::vector<LaunchId>&, Figure, const std::string& subject)> enterFigure;
};

/// One view of one run.
class RunView : public QWidget {
public:
    /// `grown` where this is a newer state of the run shown, whose zoom and scroll position then stay.
    virtual void showRun(const RunPtr& run, bool grown) = 0;
};

} // namespace runsleuth
