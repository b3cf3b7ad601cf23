#pragma once

#include "core/base/strings.h"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runsleuth {

using Captures = std::map<std::string, std::string>;

/// A regular expression that runs in linear time. It is compiled on first use, so that a large knowledge base costs
/// little at start-up. Matching is by bytes, and safe from any thread. One that does not compile matches nothing.
class Pattern {
public:
    Pattern() : Pattern(std::string()) {}
    explicit Pattern(std::string source);

    [[nodiscard]] const std::string& source() const;
    /// Empty where it compiles.
    [[nodiscard]] std::string error() const;
    /// Lower-case strings of which every match holds at least one; empty where none can be told.
    [[nodiscard]] const std::vector<std::string>& clues() const;

    [[nodiscard]] bool foundIn(std::string_view text) const;
    [[nodiscard]] bool matchesAll(std::string_view text) const;
    /// The first match and then its groups; empty for no match.
    [[nodiscard]] std::vector<std::string_view> groups(std::string_view text) const;
    /// The same from an offset, with the text before it as context.
    [[nodiscard]] std::vector<std::string_view> groups(std::string_view text, std::size_t from) const;
    /// The named groups that took part in the first match.
    [[nodiscard]] std::optional<Captures> capture(std::string_view text) const;
    /// Replaces the first match; `\1` in the replacement is a group.
    bool replaceFirst(std::string& text, std::string_view replacement) const;
    [[nodiscard]] std::string replaceAll(std::string text, std::string_view replacement) const;

private:
    struct State;
    std::shared_ptr<State> m_state;
};

/// Text that many patterns are tried on. Looking for their clues first spares compiling most of them.
class Haystack {
public:
    /// Each of the lines is matched on its own.
    explicit Haystack(std::vector<std::string_view> lines = {});

    /// The indices of the lines that the pattern is found in.
    [[nodiscard]] std::vector<std::size_t> find(const Pattern& pattern) const;
    /// Whether any line holds this lower-case text, in either case.
    [[nodiscard]] bool holds(std::string_view clue) const;

private:
    [[nodiscard]] std::size_t hashOfQuad(std::string_view text, std::size_t at) const;
    [[nodiscard]] std::string_view textOf(std::size_t section) const;
    void forEachLineWith(std::string_view clue, const std::function<bool(std::size_t line)>& goOn) const;

    std::vector<std::string_view> m_lines;
    std::string m_folded;
    std::vector<std::size_t> m_starts; ///< Of each line, and then the end.
    std::vector<std::size_t> m_sectionStarts;
    unsigned m_hashBits = 0;
    /// For each hash of four bytes, a bit for each section of the text that has it. A clue is searched for only in the
    /// sections that have all of its own, which mostly are none.
    std::vector<std::uint64_t> m_sectionsWithQuad;
};

} // namespace runsleuth
