#include "app/cli/terminal.h"
#include "core/base/phrases.h"

namespace runsleuth {

int exportCommand(const Arguments& arguments) {
    return withAnyLibrary(arguments, [&](Library& library) {
        std::vector<RunEntry> runs;
        for (const std::string& path : arguments.paths)
            std::ranges::move(
                openAll(library, path,
                        {.onRun = [&](const RunPtr& run) { refuseToOverwriteItsFiles(*run, arguments.output); }})
                    .runs,
                std::back_inserter(runs));
        library.exportRuns(runs, arguments.output, terminalTask(), arguments.withSource);
        warn(arguments.output + " holds " + counted(std::ssize(runs), "run") +
             ". It is not redacted: it has their whole logs, settings and notes.");
        return Done;
    });
}

} // namespace runsleuth
