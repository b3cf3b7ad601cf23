#pragma once

#include "core/report/brief.h"

/// More than a brief has room for, with what is needed to choose among it.
namespace runsleuth::brief {

/// Most lines of a log say what they have to say in this many bytes.
inline constexpr std::size_t usualLength = 280;

struct DraftLine {
    std::string file; ///< Empty for a statement of ours.
    std::int64_t line = 0;
    std::string text;
    int turn = 0; ///< Lower ones get their place first; among equals, earlier ones.
    std::size_t longest = usualLength;
    std::int64_t repeats = 0; ///< How many lines like it are left out.
    bool isSource = false;    ///< Its indentation means something.
};

struct DraftSection {
    std::string title;
    int share = 0;         ///< The percentage of the bytes that it is sure of. What others leave is handed on.
    bool isRawLog = false; ///< Its quotations may spell out settings that are withheld.
    std::vector<DraftLine> lines;

    void state(std::string text, int turn = 0, std::size_t longest = usualLength) {
        lines.push_back({.text = std::move(text), .turn = turn, .longest = longest});
    }
    void quote(const Evidence& evidence, int turn = 0) {
        lines.push_back({.file = evidence.file, .line = evidence.line, .text = evidence.text, .turn = turn});
    }
};

/// The Markdown of as much as fits, after the preamble. The text must be redacted already, since it is cut here.
AssistantBrief fitted(const std::string& preamble, std::vector<DraftSection> sections, std::size_t mostBytes);

} // namespace runsleuth::brief
