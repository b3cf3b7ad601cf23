#include "core/series/scope.h"

#include "core/base/search.h"
#include "core/base/strings.h"

namespace runsleuth {

namespace {

std::string_view jobOfRow(const NotedLine& line) {
    constexpr std::string_view start = "sacct: job ";
    if (!line.text.starts_with(start))
        return {};
    const std::string_view rest = std::string_view(line.text).substr(start.size());
    return rest.substr(0, rest.find_first_of(". "));
}

/// An accounting table may list many jobs. Ours is the one that a file is named after, or else the last.
std::string_view ownJob(const std::vector<Part>& parts) {
    std::string_view job;
    for (const Part& part : parts) {
        for (const NotedLine& line : part.file->lines) {
            const std::string_view listed = jobOfRow(line);
            if (listed.empty())
                continue;
            job = listed;
            const auto namedAfter = [&](const Part& other) { return contains(other.file->path, listed); };
            if (listed.size() > 3 && std::ranges::any_of(parts, namedAfter))
                return job;
        }
    }
    return job;
}

} // namespace

Evidence Sighting::evidence(std::string why) const {
    return {
        .file = part->file->path, .line = line->line, .text = shorten(trim(line->text), 600), .why = std::move(why)};
}

Scope::Scope(std::vector<Part> parts) : m_parts(std::move(parts)) {
    const std::string_view job = ownJob(m_parts);
    std::vector<std::string_view> texts;
    for (const Part& part : m_parts) {
        for (const NotedLine& line : part.file->lines) {
            if (!part.holds(line.line) || (!jobOfRow(line).empty() && jobOfRow(line) != job))
                continue;
            texts.push_back(line.body());
            if (line.bodyStart > 0)
                texts.emplace_back(line.text);
            m_owners.resize(texts.size(), m_lines.size());
            m_lines.push_back({.part = &part, .line = &line});
        }
        if (const std::optional<Ending>& ending = part.file->ending; ending && ending->failed && part.holds(0)) {
            m_recordedEndings.push_back({.text = ending->text, .progressBefore = part.progressTo});
            texts.emplace_back(m_recordedEndings.back().text);
            m_owners.push_back(m_lines.size());
            m_lines.push_back({.part = &part, .line = &m_recordedEndings.back()});
        }
    }
    m_haystack = Haystack(std::move(texts));
}

const Part* Scope::partOf(const FileFacts& file) const {
    const auto found = std::ranges::find(m_parts, &file, &Part::file);
    return found == m_parts.end() ? nullptr : &*found;
}

std::vector<Sighting> Scope::find(const Pattern& pattern) const {
    std::vector<Sighting> found;
    for (const std::size_t text : m_haystack.find(pattern))
        if (const Sighting& line = m_lines[m_owners[text]]; found.empty() || found.back().line != line.line)
            found.push_back(line);
    return found;
}

std::vector<Sighting> Scope::find(const PatternTable& table) const {
    std::set<std::size_t> indices;
    for (const PatternTable::Entry& entry : table.entries)
        for (const std::size_t text : m_haystack.find(entry.pattern))
            indices.insert(m_owners[text]);
    std::vector<Sighting> found;
    found.reserve(indices.size());
    for (const std::size_t index : indices)
        found.push_back(m_lines[index]);
    return found;
}

bool trainedAfter(const Part& part, std::int64_t progressBefore) {
    return part.goesOn || part.progressTo - progressBefore > std::max<std::int64_t>(1, std::ssize(part.file->ranks));
}

std::vector<Part> wholeFiles(const std::vector<FileFacts>& files) {
    std::vector<Part> parts;
    for (const FileFacts& file : files)
        if (!file.format.empty())
            parts.push_back(Part::whole(file));
    return parts;
}

} // namespace runsleuth
