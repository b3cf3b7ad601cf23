#include "app/cli/terminal.h"

#include "core/base/strings.h"
#include "core/platform/folders.h"
#include "core/platform/terminal.h"

#include <fmt/core.h>

#include <chrono>
#include <iostream>
#include <utility>

namespace runsleuth {

namespace {

class ProgressLine {
public:
    static ProgressLine& instance() {
        static ProgressLine line;
        return line;
    }
    void show(const std::string& activity, double fraction) {
        const auto now = std::chrono::steady_clock::now();
        if (!m_enabled || now - m_last < std::chrono::milliseconds(200))
            return;
        m_last = now;
        m_visible = true;
        std::cerr << "\r\x1b[K" << shorten(collapseSpaces(printable(activity)), 60)
                  << (fraction < 0 ? "" : fmt::format(" {:.0f}%", 100 * fraction)) << std::flush;
    }
    void clear() {
        if (std::exchange(m_visible, false))
            std::cerr << "\r\x1b[K" << std::flush;
    }

private:
    bool m_enabled = isTerminal(StandardStream::Errors);
    bool m_visible = false;
    std::chrono::steady_clock::time_point m_last = std::chrono::steady_clock::now();
};

int withOptions(const LibraryOptions& options, const std::function<int(Library&)>& work) {
    try {
        Library library(options);
        std::ranges::for_each(library.problems(), warn);
        const int status = work(library);
        ProgressLine::instance().clear();
        return status;
    } catch (...) {
        ProgressLine::instance().clear();
        throw;
    }
}

Opened withWarnings(Opened opened) {
    std::ranges::for_each(opened.notices, warn);
    if (opened.run)
        std::ranges::for_each(opened.run->notices, warn);
    return opened;
}

} // namespace

LibraryOptions libraryOptionsOf(const Arguments& arguments) {
    LibraryOptions options = LibraryOptions::ofUser();
    if (arguments.noStore || !arguments.library.empty())
        options.file = arguments.noStore ? "" : arguments.library;
    options.ruleFolders.insert(options.ruleFolders.end(), arguments.ruleFolders.begin(), arguments.ruleFolders.end());
    options.sourceFolders.assign(arguments.sourceFolders.begin(), arguments.sourceFolders.end());
    return options;
}

void print(const Page& page) {
    constexpr int widthForFiles = 100;
    const bool colour = isTerminal(StandardStream::Output) && environmentVariable("NO_COLOR").empty();
    print(toTerminal(page, colour, terminalWidth().value_or(widthForFiles)));
}

void print(const std::string& text) {
    ProgressLine::instance().clear();
    std::cout << text << std::flush;
}

void warn(const std::string& message) {
    ProgressLine::instance().clear();
    std::cerr << "runsleuth: " << printable(message) << '\n';
}

const Task& terminalTask() {
    static const Task task(
        [](const std::string& activity, double fraction) { ProgressLine::instance().show(activity, fraction); });
    return task;
}

int withLibrary(const Arguments& arguments, const std::function<int(Library&)>& work) {
    return withOptions(libraryOptionsOf(arguments), work);
}

int withAnyLibrary(const Arguments& arguments, const std::function<int(Library&)>& work) {
    LibraryOptions options = libraryOptionsOf(arguments);
    // One that the user named is expected to work.
    options.keeping = options.file == defaultLibrary() ? Keeping::IfPossible : Keeping::UnlessReadOnly;
    return withOptions(options, work);
}

Opened openAll(Library& library, const std::string& path, const Library::Hooks& hooks) {
    return withWarnings(library.open(path, terminalTask(), hooks));
}

Opened importAll(Library& library, const std::string& path, const Library::Hooks& hooks) {
    return withWarnings(library.import(path, terminalTask(), hooks));
}

Opened openOnly(Library& library, const std::string& path) {
    return withWarnings(library.openOnly(path, terminalTask()));
}

std::vector<RunEntry> judgedRuns(Library& library) {
    std::ranges::for_each(library.updateVerdicts(terminalTask()), warn);
    return library.runs();
}

RunPtr openOne(Library& library, const std::string& path) {
    const Opened opened = openAll(library, path);
    if (!opened.run)
        throw Error(path + ": holds no runs");
    if (opened.runs.size() > 1)
        warn(fmt::format(
            "{} holds {} runs. This is {}, the latest{}; `runsleuth triage` on the same path shows them all.", path,
            opened.runs.size(), opened.run->entry.name, opened.run->status == Status::Failed ? " that failed" : ""));
    return opened.run;
}

} // namespace runsleuth
