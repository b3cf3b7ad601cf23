// What every rank did, with the ranks that did the same folded.
#include "core/report/ranks.h"
#include "core/base/strings.h"
#include "core/report/brief/sections.h"

#include <fmt/core.h>

#include <ranges>

namespace runsleuth::brief {

namespace {

constexpr std::size_t mostFolds = 8;
constexpr std::size_t mostWaits = 4;
constexpr std::size_t mostStacks = 3;
constexpr std::size_t framesOfAStack = 4;
constexpr std::size_t longestLastLine = 200;

std::string describe(const RankFold& fold, const RankTrack& track) {
    std::vector<std::string> parts{inWords(track.state)};
    if (!track.note.empty())
        parts.push_back(track.note);
    if (track.lastStep)
        parts.push_back(fmt::format("last step {}", *track.lastStep));
    if (track.timesSlower)
        parts.push_back("step time " + stepTimeOf(track));
    const std::string hosts = namedHosts(fold.hosts);
    return fmt::format("{}{}: {}", namedRanks(fold.ranks), hosts.empty() ? "" : " on " + hosts, join(parts, "; "));
}

std::string describe(const WaitFold& fold) {
    const RankWait& wait = fold.wait;
    return fmt::format("{}: in {}{}{}{}", namedRanks(fold.ranks), wait.operation,
                       wait.group.empty() ? "" : " of group " + wait.group, wait.site.empty() ? "" : " at " + wait.site,
                       wait.waitsFor.empty() ? "" : ", waiting for " + namedRanks(wait.waitsFor));
}

std::string describe(const StackGroup& stack) {
    std::vector<std::string> frames;
    for (const Frame& frame : std::views::reverse(stack.frames))
        if (frames.size() < framesOfAStack && (frame.own || (frames.empty() && !frame.native)))
            frames.push_back(runsleuth::describe(frame));
    return captionOf(stack) + ", innermost call first: " + join(frames, " < ");
}

} // namespace

DraftSection whatRanksDid(const RankReport& report) {
    DraftSection section{.title = "What each rank did", .share = 5, .isRawLog = true};
    if (report.tracks.size() < 2)
        return section;
    int turn = 0;
    for (const RankFold& fold : report.folds | std::views::take(mostFolds)) {
        const RankTrack& track = report.tracks.at(static_cast<std::size_t>(fold.ranks.front()));
        section.state(describe(fold, track), turn++);
        if (track.lastLine) {
            section.quote(*track.lastLine, turn + static_cast<int>(mostFolds));
            section.lines.back().longest = longestLastLine;
        }
    }
    turn = 0;
    for (const WaitFold& fold : report.waits | std::views::take(mostWaits))
        section.state(describe(fold), ++turn);
    for (const StackGroup& stack : report.stacks | std::views::take(mostStacks))
        if (stack.source != "traceback")
            section.quote({.file = stack.file, .line = stack.line, .text = describe(stack)}, ++turn);
    return section;
}

} // namespace runsleuth::brief
