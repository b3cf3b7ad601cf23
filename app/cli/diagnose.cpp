#include "app/cli/terminal.h"
#include "core/library/examples.h"
#include "core/library/explanation.h"
#include "core/library/watcher.h"
#include "core/model/fixes.h"
#include "core/report/documents.h"
#include "core/report/explanation.h"
#include "core/report/numbered_fixes.h"
#include "core/report/run_sections.h"
#include "core/series/activity.h"

#include <thread>
#include <utility>

namespace runsleuth {

namespace {

void show(const Run& run, Library& library, const Arguments& arguments) {
    if (arguments.explain && arguments.json)
        print(jsonOf(run, explanationOf(run, library), arguments.follow));
    else if (arguments.explain)
        print(explanationPage(run, explanationOf(run, library)));
    else if (arguments.json)
        print(jsonOf(run, arguments.follow));
    else
        print(diagnosisPage(run, !arguments.all));
    if (arguments.json || !arguments.explain)
        library.noteShown(run, arguments.json ? allFixesOf(run.diagnoses) : numberedFixes(run, !arguments.all));
}

/// Until the run has ended or is gone.
RunPtr follow(Library& library, RunPtr run, const Arguments& arguments) {
    const auto standingOf = [](const Run& each) {
        const Activity activity = activityOf(each, currentTime());
        return std::tuple(each.status, each.cause(), each.entry.fingerprint, each.warnings.size(), each.launch,
                          activity.state, activity.forecasts.size());
    };
    auto shown = standingOf(*run);
    Watcher watcher(library);
    watcher.focusOn(run, currentTime());
    while (!watcher.isAllOver()) {
        std::this_thread::sleep_for(Watcher::tick);
        const News news = watcher.look(currentTime(), terminalTask());
        for (const News::Trouble& trouble : news.troubles)
            if (!trouble.message.empty())
                warn(trouble.message + "; still trying");
        if (!news.focused)
            continue;
        run = news.focused;
        if (const auto standing = standingOf(*run); std::exchange(shown, standing) != standing) {
            print(arguments.json ? "" : "\n");
            show(*run, library, arguments);
        }
    }
    return run;
}

} // namespace

int diagnoseCommand(const Arguments& arguments) {
    return withAnyLibrary(arguments, [&](Library& library) {
        RunPtr run = openOne(library, arguments.paths.front());
        show(*run, library, arguments);
        const bool isLatest = std::cmp_equal(run->launch, run->launches.size());
        if (arguments.follow && isLatest && !run->entry.path.empty())
            run = follow(library, run, arguments);
        return arguments.check && !run->diagnoses.empty() ? Diagnosed : Done;
    });
}

int runWithoutWindow(const Arguments& arguments) {
    if (!arguments.screenshot.empty()) {
        warn("this build has no window to take a screenshot of");
        return WrongUsage;
    }
    Arguments one = arguments;
    std::vector<std::string> paths = arguments.paths;
    if (paths.empty()) {
        warn("there is no window here, so this is the diagnosis of a synthetic example. Try `runsleuth diagnose PATH` "
             "on a run of your own.");
        paths = {unpackExamples() / "memory-leak"};
        one.noStore = true;
    }
    for (const std::string& path : paths) {
        one.paths = {path};
        diagnoseCommand(one);
    }
    return Done;
}

} // namespace runsleuth
