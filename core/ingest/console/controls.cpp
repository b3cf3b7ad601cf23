#include "core/ingest/console/controls.h"

#include "core/base/characters.h"
#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/strings.h"

#include <algorithm>
#include <array>

namespace runsleuth {

namespace {

constexpr char escape = '\x1b';

constexpr bool isControl(char c) {
    return static_cast<unsigned char>(c) < ' ' && c != '\t';
}

/// What pasting from a web page or a chat brings in, and what it stands for.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> oddSpaces{
    {{"\u00A0", " "}, {"\u2007", " "}, {"\u202F", " "}, {"\u200B", ""}, {"\uFEFF", ""}}};

/// Whether some odd space starts with these two bytes, which the blocks of a progress bar do not.
constexpr bool mayStartOddSpace(char first, char second) {
    return (first == '\xC2' && second == '\xA0') || (first == '\xE2' && second == '\x80') ||
           (first == '\xEF' && second == '\xBB');
}

/// Its loops have no early exit, so that the compiler can vectorise them.
bool needsStripping(std::string_view text) {
    constexpr unsigned char lastAscii = 127;
    unsigned char lowest = ' ';
    unsigned char highest = 0;
    const auto see = [&](std::string_view bytes) {
        for (const char c : bytes) {
            lowest = std::min(lowest, static_cast<unsigned char>(c));
            highest = std::max(highest, static_cast<unsigned char>(c));
        }
    };
    // Seeing some bytes twice is quicker than seeing the last few one by one.
    constexpr std::size_t stride = 16;
    see(text.size() < stride ? text : text.substr(0, text.size() / stride * stride));
    if (text.size() >= stride)
        see({&text[text.size() - stride], stride});
    if (lowest < ' ' || highest <= lastAscii)
        return lowest < ' ';
    unsigned char found = 0;
    for (std::size_t at = 1; at < text.size(); ++at)
        found |= static_cast<unsigned char>(mayStartOddSpace(text[at - 1], text[at]));
    return found != 0;
}

/// Takes an odd space, or else the text up to the next one or to a control. Gives what is shown for it.
std::string_view takeShown(std::string_view raw, std::size_t& at) {
    for (const auto& [odd, plain] : oddSpaces) {
        if (raw[at] == odd.front() && raw.substr(at).starts_with(odd)) {
            at += odd.size();
            return plain;
        }
    }
    const std::size_t start = at++;
    while (at < raw.size() && !isControl(raw[at]) && !mayStartOddSpace(raw[at], charAt(raw, at + 1)))
        ++at;
    return raw.substr(start, at - start);
}

std::size_t endOfSequence(std::string_view text, std::size_t start) {
    std::size_t at = start + 2;
    const char kind = charAt(text, start + 1);
    if (kind == '[') {
        while (at < text.size() && text[at] >= ' ' && text[at] < '@')
            ++at;
        ++at;
    } else if (kind == ']') {
        at = std::min(text.find_first_of("\a\x1b", at), text.size());
        at += charAt(text, at) == escape ? 2 : 1;
    } else if (kind == '(' || kind == ')') {
        ++at;
    }
    return std::min(at, text.size());
}

int colourAfter(std::string_view parameters, int colour) {
    for (const std::string_view parameter : split(parameters, ';')) {
        const std::int64_t code = parseInteger(parameter).value_or(0);
        if (code == 38 || code == 48)
            return colour;
        if (code == 0 || code == 39)
            colour = -1;
        else if ((code >= 30 && code <= 37) || (code >= 90 && code <= 97))
            colour = static_cast<int>(code % 10);
    }
    return parameters.empty() ? -1 : colour;
}

void paint(std::vector<ColourSpan>& colours, const ColourSpan& span) {
    if (!colours.empty() && colours.back().colour == span.colour &&
        colours.back().start + colours.back().length == span.start)
        colours.back().length += span.length;
    else
        colours.push_back(span);
}

} // namespace

std::string_view stripControls(std::string_view raw, std::string& scratch, std::vector<ColourSpan>* colours) {
    if (!needsStripping(raw))
        return raw;
    scratch.clear();
    int colour = -1;
    for (std::size_t at = 0; at < raw.size();) {
        if (raw[at] == escape) {
            const std::size_t end = endOfSequence(raw, at);
            if (colours != nullptr && raw[end - 1] == 'm' && charAt(raw, at + 1) == '[')
                colour = colourAfter(raw.substr(at + 2, end - at - 3), colour);
            at = end;
            continue;
        }
        if (!isControl(raw[at])) {
            const std::string_view plain = takeShown(raw, at);
            if (colours != nullptr && colour >= 0)
                paint(*colours, {.start = scratch.size(), .length = plain.size(), .colour = colour});
            scratch += plain;
            continue;
        }
        if (raw.substr(at, 4) == "\b\b\b\b" && raw.find_first_not_of('\b', at) != std::string_view::npos) {
            // Keras rubs its whole bar out before it draws the next.
            scratch.clear();
            if (colours != nullptr)
                colours->clear();
            at = raw.find_first_not_of('\b', at) - 1;
        }
        ++at;
    }
    return scratch;
}

const Cue progressBarCue({"%|", "it/s", "s/it", "━", "it [", "=>.", "====]", "[....", "[>..."});

std::string settledText(std::string_view raw) {
    if (!contains(raw, "\r"))
        return std::string(raw);
    std::vector<std::string_view> drawings = split(raw, '\r');
    std::string scratch;
    std::erase_if(drawings, [&](std::string_view text) { return trim(stripControls(text, scratch)).empty(); });
    std::string shown;
    constexpr std::size_t longest = 4000;
    for (std::size_t i = 0; i < drawings.size(); ++i) {
        const bool last = i + 1 == drawings.size();
        const bool onlyBar =
            progressBarCue.foundIn(drawings[i]) && !containsAny(drawings[i], {"rror", "Traceback", "Killed"});
        if (last || (!onlyBar && shown.size() < longest))
            shown.append(drawings[i]).append(last ? "" : "  ");
    }
    return shown;
}

} // namespace runsleuth
