#include "core/report/brief/draft.h"

#include "core/base/strings.h"
#include "core/report/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace runsleuth::brief {

namespace {

constexpr std::size_t longestFileName = 160;
/// Spare bytes are handed out in this many rounds, so that the first section does not take them all.
constexpr std::size_t rounds = 24;

bool isInsideCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// A message's point is at its start, or after a long dump at its end.
std::string oneLineOf(std::string_view raw, std::size_t longest, bool keepsSpaces = false) {
    std::string text = keepsSpaces ? replaceAll(printable(raw), "\n", " ") : collapseSpaces(printable(raw));
    if (text.size() <= longest)
        return text;
    std::string_view end = std::string_view(text).substr(text.size() - (longest / 3));
    while (!end.empty() && isInsideCharacter(end.front()))
        end.remove_prefix(1);
    return shorten(text, longest - (longest / 3)).append(end);
}

/// One section, and which of its lines have a place so far.
class Selection {
public:
    explicit Selection(DraftSection section)
        : m_section(std::move(section)), m_order(m_section.lines.size()), m_isTaken(m_section.lines.size()) {
        std::iota(m_order.begin(), m_order.end(), 0);
        std::ranges::stable_sort(m_order, {}, [&](std::size_t index) { return m_section.lines[index].turn; });
    }

    [[nodiscard]] std::size_t share() const { return static_cast<std::size_t>(m_section.share); }
    [[nodiscard]] std::size_t size() const { return m_size; }

    /// Takes lines in their turn, up to the first that does not fit.
    void growTo(std::size_t bytes, std::set<std::pair<std::string, std::int64_t>>& placesShown) {
        for (; m_next < m_order.size(); ++m_next) {
            const DraftLine& line = m_section.lines[m_order[m_next]];
            const std::pair place(line.file, line.line);
            if (line.text.empty() || (m_section.isRawLog && line.line > 0 && placesShown.contains(place)))
                continue;
            m_isTaken[m_order[m_next]] = true;
            const std::size_t grown = text().size();
            if (grown > bytes) {
                m_isTaken[m_order[m_next]] = false;
                return;
            }
            m_size = grown;
            placesShown.insert(place);
        }
    }

    [[nodiscard]] std::vector<const DraftLine*> taken() const {
        std::vector<const DraftLine*> lines;
        for (std::size_t i = 0; i < m_isTaken.size(); ++i)
            if (m_isTaken[i])
                lines.push_back(&m_section.lines[i]);
        return lines;
    }

    /// Every line inside the fence starts with a mark of ours, so no text from a run can close it.
    [[nodiscard]] std::string text() const {
        const std::vector<const DraftLine*> lines = taken();
        if (lines.empty())
            return {};
        std::string out = "\n## " + m_section.title + "\n```data\n";
        for (auto at = lines.begin(); at != lines.end(); ++at) {
            const DraftLine& line = **at;
            if (line.file.empty()) {
                out += "- " + line.text + "\n";
                continue;
            }
            if (at == lines.begin() || (*(at - 1))->file != line.file)
                out += "@ " + line.file + (line.line > 0 ? fmt::format(":{}\n", line.line) : "\n");
            out += fmt::format("{}| {}{}\n", line.line > 0 ? std::to_string(line.line) : "", line.text,
                               line.repeats > 0 ? fmt::format(" [+{} alike]", line.repeats) : "");
        }
        return out + "```\n";
    }

private:
    DraftSection m_section;
    std::vector<std::size_t> m_order;
    std::vector<bool> m_isTaken;
    std::size_t m_next = 0;
    std::size_t m_size = 0;
};

} // namespace

AssistantBrief fitted(const std::string& preamble, std::vector<DraftSection> sections, std::size_t mostBytes) {
    // No one line may take more than this, or a small brief would stop at its first.
    const std::size_t longestLine = mostBytes / 12;
    std::vector<Selection> selections;
    for (DraftSection& section : sections) {
        for (DraftLine& line : section.lines) {
            line.file = oneLineOf(line.file, longestFileName);
            line.text = oneLineOf(line.text, std::min(line.longest, longestLine), line.isSource);
        }
        selections.emplace_back(std::move(section));
    }

    const std::size_t room = mostBytes - preamble.size();
    std::size_t spare = room;
    std::set<std::pair<std::string, std::int64_t>> placesShown;
    const auto grow = [&](Selection& selection, std::size_t wanted) {
        spare += selection.size();
        selection.growTo(std::min(wanted, spare), placesShown);
        spare -= selection.size();
    };
    // Each round raises every share by a quarter of itself.
    for (std::size_t round = 0; round < rounds; ++round)
        for (Selection& selection : selections)
            grow(selection, room * selection.share() * (4 + round) / 400);

    AssistantBrief brief{.text = preamble};
    for (const Selection& selection : selections) {
        brief.text += selection.text();
        for (const DraftLine* line : selection.taken())
            if (!line->file.empty())
                brief.quoted.push_back({.file = line->file, .line = line->line, .text = line->text});
    }
    return brief;
}

} // namespace runsleuth::brief
