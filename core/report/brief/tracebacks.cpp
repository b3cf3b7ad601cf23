// The root traceback, and what other ranks and processes raised.
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/patterns/pattern.h"
#include "core/report/brief/sections.h"
#include "core/report/run_sections.h"
#include "core/series/code_change.h"

#include <fmt/core.h>

#include <ranges>

namespace runsleuth::brief {

namespace {

/// An out-of-memory error, the longest that is all to the point, has about 700 bytes.
constexpr std::size_t longestRootMessage = 1'100;
constexpr std::size_t longestOtherMessage = 420;
constexpr std::size_t mostMessageLines = 60;
/// The lines of other ranks may stand between those of one message.
constexpr int messageReach = 600;
constexpr std::size_t mostOtherErrors = 24;

/// The order in which the parts of a traceback get their place.
enum Turn : std::uint8_t { Headline, KeyFrame, MessageStart, OwnFrame, NearFrame, MessageRest, FarFrame };
constexpr std::size_t linesOfMessageStart = 6;
constexpr std::ptrdiff_t nearFrames = 5;

std::string_view packageFolderIn(std::string_view path) {
    static const Pattern folder(R"(^.*[/\\](?:site|dist)-packages[/\\])");
    const auto found = folder.groups(path);
    return found.empty() ? std::string_view() : found[0];
}

std::string textOf(const Frame& frame) {
    const std::size_t folder = packageFolderIn(frame.file).size();
    return fmt::format("File \"{}{}\"{}{}{}", folder > 0 ? ".../" : "", frame.file.substr(folder),
                       frame.line ? fmt::format(", line {}", *frame.line) : "",
                       frame.function.empty() ? "" : ", in " + frame.function,
                       frame.source.empty() ? "" : ": " + frame.source);
}

Turn turnOf(const Exception& exception, const Frame& frame) {
    if (&frame == exception.raisingFrame() || &frame == exception.deepestOwnFrame())
        return KeyFrame;
    if (frame.own)
        return OwnFrame;
    return !frame.native && &exception.frames.back() - &frame < nearFrames ? NearFrame : FarFrame;
}

/// Its type and message, each line with the number that it has in the log.
std::vector<DraftLine> messageLines(const Run& run, const std::string& path, const Exception& exception) {
    const FileFacts* file = run.file(path);
    const bool isLong = contains(exception.message, "\n") && file != nullptr && exception.logLine > 0;
    const std::vector<LogLine> log =
        isLong ? run.pages->lines(file->text, exception.logLine, messageReach) : std::vector<LogLine>();
    const std::string whole =
        exception.type + (exception.type.empty() || exception.message.empty() ? "" : ": ") + exception.message;
    std::vector<DraftLine> lines;
    auto next = log.begin();
    for (const std::string_view part : split(whole, '\n')) {
        if (trim(part).empty() || lines.size() == mostMessageLines)
            continue;
        std::int64_t number = lines.empty() ? exception.logLine : lines.back().line;
        const auto found =
            std::find_if(next, log.end(), [&](const LogLine& line) { return contains(line.text, trim(part)); });
        if (found != log.end() && !lines.empty()) {
            number = found->number;
            next = found + 1;
        }
        lines.push_back({.file = path, .line = number, .text = std::string(part)});
    }
    return lines;
}

std::string linkInWords(Link link) {
    constexpr std::array words{
        "", "The error above caused a later one.", "A later error was raised while the one above was being handled.",
        "The error above was raised in a worker, and passed on.", "The error above is a member of an exception group."};
    return words.at(static_cast<std::size_t>(link));
}

/// What it was raised from comes first, as Python prints it.
void addException(DraftSection& section, const Run& run, const TracebackGroup& group, int index) {
    for (const int child : group.traceback.childrenOf(index))
        addException(section, run, group, child);
    const Exception& exception = group.traceback.exceptions.at(index);
    const bool isRoot = index == group.root;
    const auto turnHere = [&](Turn turn) { return isRoot ? 2 * turn : (2 * turn) + 3; };
    for (const Frame& frame : exception.frames) {
        const Turn turn = turnOf(exception, frame);
        const std::string text = textOf(frame);
        // Wrappers and recursion pass through one frame many times.
        if (const auto earlier = std::ranges::find(section.lines, text, &DraftLine::text);
            earlier != section.lines.end() && turn != KeyFrame) {
            ++earlier->repeats;
            continue;
        }
        section.lines.push_back({.file = group.file, .line = frame.logLine, .text = text, .turn = turnHere(turn)});
        for (const Local& local : frame.locals)
            section.quote({.file = group.file, .line = local.logLine, .text = local.name + " = " + local.value},
                          turnHere(turn == KeyFrame ? OwnFrame : FarFrame));
    }
    std::vector<DraftLine> message = messageLines(run, group.file, exception);
    for (std::size_t i = 0; i < message.size(); ++i) {
        // A wrapper's message may quote the whole of the error that it wraps.
        const bool isStart = i < linesOfMessageStart || i + 1 == message.size();
        message[i].turn = turnHere(i == 0 ? Headline : isStart && isRoot ? MessageStart : MessageRest);
        message[i].longest = isRoot && isStart ? longestRootMessage : longestOtherMessage;
        section.lines.push_back(std::move(message[i]));
    }
    if (exception.link != Link::Top)
        section.state(linkInWords(exception.link), turnHere(Headline));
}

const TracebackGroup* rootOf(const Run& run) {
    const auto root = std::ranges::find(run.tracebacks, TracebackGroup::Role::Root, &TracebackGroup::role);
    return root == run.tracebacks.end() ? nullptr : &*root;
}

} // namespace

DraftSection rootTraceback(const Run& run) {
    DraftSection section{.title = "Root traceback", .share = 22};
    if (const TracebackGroup* root = rootOf(run)) {
        if (!root->ranks.empty() || root->copies > 1)
            section.state(captionOf(*root), 1);
        addException(section, run, *root, root->traceback.top());
    } else if (run.failure && run.failure->exception) {
        section.lines = messageLines(run, run.failure->file, *run.failure->exception);
    }
    if (const Excerpt* excerpt = failingExcerptOf(run)) {
        const Excerpt near = excerpt->nearItsFrame();
        section.state(fmt::format("The user's source around line {} of {}:", near.frameLine, near.file), 1);
        for (int number = near.firstLine; const std::string& line : near.lines)
            section.lines.push_back({.text = fmt::format("{}: {}", number++, line), .turn = 1, .isSource = true});
    }
    return section;
}

DraftSection otherErrors(const Run& run) {
    DraftSection section{.title = "Other errors, on any rank", .share = 7};
    int turn = 0;
    for (const TracebackGroup& group : run.tracebacks | std::views::take(mostOtherErrors)) {
        if (&group == rootOf(run))
            continue;
        const Exception& exception = group.traceback.exceptions.at(group.root);
        turn += 2;
        // The frames of the first few come before the headlines of the last.
        const int frameTurn = (2 * turn) + 1;
        section.state(captionOf(group) + ":", turn);
        for (const Frame& frame : exception.frames)
            if (turnOf(exception, frame) == KeyFrame && !frame.native)
                section.quote({.file = group.file, .line = frame.logLine, .text = textOf(frame)}, frameTurn);
        const std::vector<DraftLine> message = messageLines(run, group.file, exception);
        for (DraftLine line : message | std::views::take(2)) {
            line.turn = line.line == exception.logLine ? turn : frameTurn;
            line.longest = longestOtherMessage;
            section.lines.push_back(std::move(line));
        }
    }
    return section;
}

std::vector<std::string> packageFoldersOf(const Run& run) {
    std::vector<std::string> folders;
    for (const TracebackGroup& group : run.tracebacks)
        for (const Exception& exception : group.traceback.exceptions)
            for (const Frame& frame : exception.frames)
                if (const std::string_view folder = packageFolderIn(frame.file);
                    !folder.empty() && !frame.native && std::ranges::count(folders, folder) == 0)
                    folders.emplace_back(folder);
    return folders;
}

} // namespace runsleuth::brief
