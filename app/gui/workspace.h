#pragma once

#include "app/gui/catalogue.h"
#include "app/gui/follower.h"
#include "core/library/contents.h"
#include "widgets/kit/view.h"

class QStackedWidget;

namespace runsleuth {

class ActionBar;
class Banner;
class ComparePage;
class OverviewPage;
class RunList;
class RunPage;
class StartPage;
class SweepPage;

/// The library beside the pages, and the background work that fills them. What they show is for `contents.h` to say.
class Workspace final : public QWidget {
public:
    /// Is called on another thread, and must use nothing but what it captures by value.
    using Change = std::function<void(Library&, const Task&)>;

    Workspace(const LibraryOptions& options, const QList<QAction*>& openers);

    /// `view` is a name that `--view` takes, or empty.
    void open(const std::vector<std::string>& targets, const std::string& view = {});
    void openText(const std::string& text);
    void openRun(LaunchId launch);
    void showSubject(const Subject& subject);
    void showOverview();
    void showStart();
    void showView(std::string_view name);
    void showReport();
    /// To the clipboard.
    void copyBrief(const RunPtr& run);
    void showMessage(const std::string& text, bool isError);
    [[nodiscard]] const std::string& lastError() const { return m_lastError; }
    /// Reads the run on show again.
    void reload();
    void focusSearch();
    void setFollowing(bool following);
    void repaintAll();

    /// Changes the library in the background, shows the effect, and then says `done`.
    void change(const Change& work, const std::string& done = {});
    /// The same for work that writes a file, and leaves the library as it is.
    void save(const Change& work, const std::string& done);

    [[nodiscard]] std::shared_ptr<LazyLibrary> library() const { return m_library; }
    [[nodiscard]] RunList* list() const { return m_list; }
    /// The launch on show; null on any other page.
    [[nodiscard]] RunPtr run() const;
    [[nodiscard]] bool canReport() const;

    Requests requests;
    std::function<void()> onStateChanged = [] {};
    /// What befalls any run of the library that was alive, while following is on.
    std::function<void(const WatchEvent&)> onEvent = [](const WatchEvent&) {};

private:
    void layOut();
    void connectList();
    void connectLoading();
    void connectFollower();
    /// With `relist`, the work may have added runs to the library or changed their order.
    void load(const std::function<Contents(Library&, const Task&)>& work, bool relist, const std::string& view = {});
    void present(const Contents& contents);
    /// Follows the run on show, and looks for one to compare it with.
    void attendTo(const RunPtr& run);
    /// So that `annotate --worked N` means the fix that the window numbered N.
    void noteFixesShown(const RunPtr& run);
    void showPage(QWidget* page, const std::optional<Subject>& subject, const std::vector<RunEntry>& visitors);
    void selectShownRuns();
    void relistIfOutdated(const RunEntry& latest);
    void showLine(const RunPtr& run, const std::string& file, std::int64_t line);
    void importVisitorsOnShow();

    std::shared_ptr<LazyLibrary> m_library;
    RunList* m_list;
    Banner* m_standing; ///< For a problem that holds until the window closes, such as a broken rule.
    Banner* m_banner;
    ActionBar* m_importBar;
    QStackedWidget* m_pages;
    StartPage* m_start;
    RunPage* m_runPage;
    ComparePage* m_comparePage;
    SweepPage* m_sweepPage;
    OverviewPage* m_overview;
    std::optional<Subject> m_subject; ///< Nothing on the start page.
    std::vector<RunEntry> m_visitors; ///< Of the page on show.
    std::string m_lastError;
    std::string m_followingTrouble;
    Catalogue m_catalogue;
    Follower m_follower;
    QTimer m_patience;
    Job m_briefing;
    Job m_loading;
    Job m_matching;
    Job m_noting;
    Job m_writing;
};

} // namespace runsleuth
