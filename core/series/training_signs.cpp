#include "core/series/training_signs.h"

#include "core/base/numbers.h"

namespace runsleuth {

namespace {

/// No dimension or count of devices is larger, and products of these stay in range.
constexpr std::int64_t largestCount = 10'000'000;
/// A sign is at the start of a value, and some values are whole documents.
constexpr std::size_t longestValue = 200;

std::vector<std::string> textsOf(const Config& config, const Exception* error) {
    std::vector<std::string> texts;
    texts.reserve(config.size());
    for (const auto& [key, entry] : config)
        texts.push_back("setting " + key + "=" + entry.value.text.substr(0, longestValue));
    if (error != nullptr)
        for (const Frame& frame : error->frames)
            texts.push_back("frame " + replaceAll(frame.file, "\\", "/") + ":" + frame.function + ":");
    return texts;
}

} // namespace

TrainingSigns::TrainingSigns(const Scope& attempt, const Config& config, const Exception* error)
    : m_attempt(attempt), m_texts(textsOf(config, error)), m_haystack({m_texts.begin(), m_texts.end()}) {}

std::vector<Captures> TrainingSigns::matches(const Pattern& pattern) const {
    std::vector<Captures> all;
    for (const Sighting& sighting : m_attempt.find(pattern))
        if (std::optional<Captures> captures = pattern.capture(trim(sighting.line->body())))
            all.push_back(std::move(*captures));
    for (const std::size_t index : m_haystack.find(pattern))
        all.push_back(pattern.capture(m_texts[index]).value_or(Captures()));
    return all;
}

std::optional<std::string> TrainingSigns::valueOf(std::string_view label) const {
    for (const char* table : {"training/signs", "training/dimensions"})
        for (const PatternTable::Entry& entry : PatternTable::named(table).entries)
            if (entry.label == label)
                if (std::vector<Captures> found = matches(entry.pattern); !found.empty())
                    return found.back()["value"];
    return std::nullopt;
}

std::optional<std::int64_t> TrainingSigns::countOf(std::string_view label) const {
    const std::optional<std::int64_t> count = parseInteger(valueOf(label).value_or(""));
    return count > 0 && count <= largestCount ? count : std::nullopt;
}

} // namespace runsleuth
