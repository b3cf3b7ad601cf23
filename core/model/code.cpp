#include "core/model/code.h"

#include "core/base/paths.h"
#include "core/base/strings.h"

#include <algorithm>
#include <tuple>

namespace runsleuth {

namespace {

/// What leads up to a line explains more than what follows it.
constexpr int linesShownAbove = 7;
constexpr int linesShownBelow = 3;

bool matchesGlob(std::string_view name, std::string_view glob) {
    const std::vector<std::string_view> pieces = split(glob, '*');
    if (!name.starts_with(pieces.front()) || !name.ends_with(pieces.back()) || (pieces.size() == 1 && name != glob))
        return false;
    return std::ranges::all_of(pieces, [&](std::string_view piece) {
        const std::size_t at = name.find(piece);
        name.remove_prefix(at == std::string_view::npos ? 0 : at + piece.size());
        return at != std::string_view::npos;
    });
}

} // namespace

bool writesTo(const ScriptCommand& command, std::string_view log) {
    return std::ranges::any_of(command.outputs, [&](const std::string& glob) {
        // `$NAME.log` is the name of any log.
        return std::ranges::any_of(glob.substr(0, glob.rfind('.')), isLetter) && matchesGlob(baseName(log), glob);
    });
}

Excerpt Excerpt::cutTo(int first, int last) const {
    Excerpt part = *this;
    part.firstLine = std::max(first, firstLine);
    part.lines.clear();
    for (int number = part.firstLine; number <= std::min(last, lastLine()); ++number)
        part.lines.push_back(lines[static_cast<std::size_t>(number - firstLine)]);
    return part;
}

Excerpt Excerpt::nearItsFrame() const {
    return cutTo(frameLine - linesShownAbove, frameLine + linesShownBelow);
}

const Excerpt* Code::excerptOf(const Frame& frame) const {
    // A log of several launches may print one frame before and after an edit to the lines around it.
    const Excerpt* nearest = nullptr;
    for (const Excerpt& excerpt : excerpts) {
        const bool isOfTheFrame = excerpt.frameFile == frame.file && frame.line == excerpt.frameLine &&
                                  excerpt.logLine >= frame.logLine && excerpt.frameLine >= excerpt.firstLine &&
                                  excerpt.frameLine <= excerpt.lastLine() &&
                                  isPrintedAs(excerpt.lines[excerpt.frameLine - excerpt.firstLine], frame);
        if (isOfTheFrame && (nearest == nullptr || excerpt.logLine < nearest->logLine))
            nearest = &excerpt;
    }
    return nearest;
}

void Code::absorb(const Code& other) {
    const auto key = [](const Excerpt& each) { return std::tie(each.frameFile, each.frameLine, each.logLine); };
    for (const Excerpt& excerpt : other.excerpts)
        if (std::ranges::find(excerpts, key(excerpt), key) == excerpts.end())
            excerpts.push_back(excerpt);
    if (pins.empty())
        pins = other.pins;
    if (commit.empty())
        commit = other.commit;
    if (date == unknown)
        date = other.date;
    if (commands.empty())
        commands = other.commands;
}

bool isPrintedAs(std::string_view line, const Frame& frame) {
    // Shorter than this, the start of a line could be that of many.
    constexpr std::size_t shortestTellingStart = 30;
    constexpr std::string_view cutMark = "…";
    const std::string written = collapseSpaces(line);
    std::string printed = collapseSpaces(frame.source);
    if (!printed.ends_with(cutMark))
        return !printed.empty() && printed == written;
    printed.resize(printed.size() - cutMark.size());
    return printed.size() >= shortestTellingStart && written.starts_with(printed);
}

} // namespace runsleuth
