#include "app/cli/terminal.h"
#include "core/base/strings.h"
#include "core/library/watcher.h"
#include "core/platform/folders.h"
#include "core/platform/process.h"
#include "core/report/activity.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <iostream>
#include <thread>

namespace runsleuth {

namespace {

/// Enough to send a mail or post a message. The watch waits meanwhile, so a program that hangs is ended.
constexpr std::chrono::seconds timeForProgram{60};

/// The event goes to its standard input, and nowhere else, so that nothing from a run can become a command.
void handOver(const WatchEvent& event, const std::string& program) {
    try {
        const std::string json = textOf(documentOf(event), true);
        // Standard output is kept for the events.
        const auto show = [](std::string_view text) { std::cerr << printable(text); };
        const ProcessResult result = runProcess({program}, Task(), show, {.input = json, .timeLimit = timeForProgram});
        show(result.errors);
        if (result.timedOut)
            warn(fmt::format("{} was ended after {} s", program, timeForProgram.count()));
        else if (result.exitStatus != 0)
            warn(fmt::format("{} exited with status {}", program, result.exitStatus));
    } catch (const Error& error) {
        warn(error.what());
    }
}

} // namespace

int watchCommand(const Arguments& arguments) {
    if (!arguments.program.empty() && !findProgram(arguments.program, environmentVariable("PATH")))
        throw Error(arguments.program + ": no such program. --exec takes one file to run, with no arguments or shell; "
                                        "put a command line into a script");
    return withAnyLibrary(arguments, [&](Library& library) {
        Watcher watcher(library, arguments.stallAfter);
        for (const std::string& path : arguments.paths)
            watcher.add(path, currentTime(), terminalTask());
        warn("watching " + join(arguments.paths, ", "));
        for (const Task quiet; std::cout; std::this_thread::sleep_for(Watcher::tick)) {
            const News news = watcher.look(currentTime(), quiet);
            for (const News::Trouble& trouble : news.troubles)
                warn(trouble.message.empty() ? trouble.place + " can be read again"
                                             : trouble.message + "; still trying");
            for (const WatchEvent& event : news.events) {
                print(arguments.json ? textOf(documentOf(event), true) : lineOf(event));
                if (!arguments.program.empty())
                    handOver(event, arguments.program);
            }
        }
        return Unusable;
    });
}

} // namespace runsleuth
