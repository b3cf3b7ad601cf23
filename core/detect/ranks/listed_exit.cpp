#include "core/base/search.h"
#include "core/detect/ranks/roster.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

/// Linux's numbers, whatever this machine's are.
constexpr std::array<std::pair<int, std::string_view>, 9> signalNames{{{1, "SIGHUP"},
                                                                       {2, "SIGINT"},
                                                                       {4, "SIGILL"},
                                                                       {6, "SIGABRT"},
                                                                       {7, "SIGBUS"},
                                                                       {8, "SIGFPE"},
                                                                       {9, "SIGKILL"},
                                                                       {11, "SIGSEGV"},
                                                                       {15, "SIGTERM"}}};

std::string signalOf(const RankExit& exit) {
    const auto* const known =
        std::ranges::find_if(signalNames, [&](const auto& each) { return each.first == -exit.code; });
    return known == signalNames.end() ? fmt::format("signal {}", -exit.code) : std::string(known->second);
}

} // namespace

bool ListedExit::wasStruckDown() const {
    const std::string name = signalOf(*exit);
    return isOneOf(name, {"SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE"}) ||
           (name == "SIGKILL" && exit->handling == RankExit::Handling::None);
}

std::string ListedExit::inWords() const {
    if (exit->handling == RankExit::Handling::Forced)
        return "ignored the launcher's signal, and had to be killed";
    if (exit->handling == RankExit::Handling::Signalled && !wasStruckDown())
        return "stopped by the launcher";
    return exit->code < 0 ? "ended by " + signalOf(*exit) : fmt::format("exited with {}", exit->code);
}

Evidence ListedExit::evidence(std::string why) const {
    if (const NotedLine* line = notedLineAt(*part->file, exit->line))
        return Sighting{.part = part, .line = line}.evidence(std::move(why));
    return {.file = part->file->path,
            .line = exit->line,
            .text = fmt::format("exitcode  : {} (pid: {})", exit->code, exit->pid),
            .why = std::move(why)};
}

} // namespace runsleuth
