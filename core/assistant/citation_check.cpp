#include "core/assistant/citation_check.h"

#include "core/base/strings.h"
#include "core/patterns/pattern.h"

#include <fmt/core.h>

#include <ranges>

namespace runsleuth {

namespace {

/// A frame's source and a message's second line are cited by the line that they belong to.
constexpr int nearLines = 2;
/// Less text than this is on many lines by chance, unless it is all of the line.
constexpr std::size_t shortestTelling = 6;
constexpr std::size_t mostCandidates = 200;

/// Text with gaps in it.
class Quoted {
public:
    explicit Quoted(std::string_view text) {
        static const Pattern ours(R"(^\s*\d*\| | \[\+\d+ alike\]\s*$)");
        static const Pattern gap(R"(<(?:[a-z]+-\d+|withheld)>|…|\.\.\.|\n)");
        const std::string marked = gap.replaceAll(ours.replaceAll(std::string(text), ""), "\n");
        for (const std::string_view part : split(marked, '\n'))
            if (!trim(part).empty())
                m_parts.push_back(collapseSpaces(trim(part)));
    }

    [[nodiscard]] bool isEmpty() const { return m_parts.empty(); }
    [[nodiscard]] std::string longestPart() const { return std::ranges::max(m_parts, {}, &std::string::size); }

    [[nodiscard]] bool isIn(std::string_view line) const {
        const std::string whole = collapseSpaces(trim(line));
        std::size_t at = 0;
        for (const std::string& part : m_parts) {
            at = whole.find(part, at);
            if (at == std::string::npos)
                return false;
            at += part.size();
        }
        return longestPart().size() >= std::min(shortestTelling, whole.size());
    }

private:
    std::vector<std::string> m_parts;
};

/// By its whole path or the end of it, in which a private name may have been replaced.
bool isFileMeant(const std::string& given, const std::string& path) {
    static const Pattern placeholder(R"(<[a-z]+\\?-\d+>|…)");
    static const Pattern special(R"([\\^$.|?*+()\[\]{}])");
    const std::string name = given.starts_with("./") ? given.substr(2) : given;
    if (name == path || path.ends_with("/" + name) || name.ends_with("/" + path))
        return true;
    return placeholder.foundIn(name) &&
           Pattern("(?:.*/)?" + placeholder.replaceAll(special.replaceAll(name, R"(\\\0)"), ".+")).matchesAll(path);
}

/// The lines near one of a file: as the log has them, as the brief shows them, and as settings are written.
std::vector<Evidence> linesNear(const Run& run, const FileFacts& file, std::int64_t line, const AssistantBrief& brief) {
    const auto isNear = [&](std::int64_t other) { return std::abs(other - line) <= nearLines || other == 0; };
    std::vector<Evidence> lines;
    for (const LogLine& each : run.pages->lines(file.text, line - nearLines, (2 * nearLines) + 1))
        lines.push_back({.line = each.number, .text = each.text});
    for (const Evidence& each : brief.quoted)
        if (isNear(each.line) && isFileMeant(each.file, file.path))
            lines.push_back(each);
    for (const Setting& setting : file.settings)
        if (file.text.blocks.empty() && isNear(setting.line))
            for (const char* form : {"{}: {}", "{} = {}", "{}={}", R"("{}": {},)", R"("{}": "{}",)"})
                lines.push_back(
                    {.line = setting.line,
                     .text = fmt::format(fmt::runtime(form), afterLast(setting.key, '.'), setting.value.text)});
    std::ranges::stable_sort(lines, {}, [&](const Evidence& each) { return std::abs(each.line - line); });
    return lines;
}

std::optional<std::int64_t> lineHolding(const Citation& citation, const Run& run, const FileFacts& file,
                                        const AssistantBrief& brief) {
    const Quoted quoted(citation.text);
    for (const Evidence& line : linesNear(run, file, citation.line, brief))
        if (quoted.isIn(line.text))
            return line.line;
    std::string passage;
    const auto length = static_cast<int>(std::ranges::count(citation.text, '\n')) + 1;
    for (const LogLine& line : run.pages->lines(file.text, citation.line, length))
        passage += line.text + "\n";
    return !passage.empty() && quoted.isIn(passage) ? std::optional(citation.line) : std::nullopt;
}

/// Empty where the run does not have the text at all.
std::string placeElsewhere(const Quoted& quoted, const Run& run, const AssistantBrief& brief, const Task& task) {
    for (const Evidence& line : brief.quoted)
        if (quoted.isIn(line.text))
            return line.file + (line.line > 0 ? fmt::format(":{}", line.line) : "");
    for (const FileFacts& file : run.files) {
        const std::vector<std::int64_t> found = run.pages->findLines(file.text, {.text = quoted.longestPart()}, task);
        for (const std::int64_t number : found | std::views::take(mostCandidates))
            if (quoted.isIn(run.pages->lines(file.text, number, 1).at(0).text))
                return fmt::format("{}:{}", file.path, number);
    }
    return {};
}

} // namespace

Citation checked(Citation citation, const Run& run, const AssistantBrief& brief, const Task& task) {
    const Quoted quoted(citation.text);
    if (quoted.isEmpty()) {
        citation.doubt = "it quotes no text";
        return citation;
    }
    const FileFacts* named = nullptr;
    for (const FileFacts& file : run.files) {
        if (file.format.empty() || !isFileMeant(citation.file, file.path))
            continue;
        named = &file;
        if (const std::optional<std::int64_t> line = lineHolding(citation, run, file, brief))
            return {.file = file.path, .line = *line, .text = citation.text};
    }
    if (const std::string place = placeElsewhere(quoted, run, brief, task); !place.empty())
        citation.doubt = "this text is not there, but at " + place;
    else if (named == nullptr)
        citation.doubt = "no such file in this run, and no such line in any other";
    else
        citation.doubt = "no such line in this run";
    return citation;
}

} // namespace runsleuth
