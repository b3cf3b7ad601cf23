#pragma once

#include "core/transcript/file_cursor.h"

#include <deque>

namespace runsleuth {

/// Folds a line, or a group of a few, into the same just above it. What differs only in its time or rank is the same.
class RepeatFolder {
public:
    struct Folded {
        std::size_t file = 0;
        LineKey key;
        std::int64_t copies = 1;
        std::vector<int> ranks; ///< Of the repeats, sorted; empty while all are of the line's own.
    };

    explicit RepeatFolder(std::function<void(const Folded&)> emit) : m_emit(std::move(emit)) {}

    void add(std::size_t file, const LineKey& key);
    /// Emits all that is held, so that nothing after it is folded into anything before.
    void flush();

private:
    /// False where the waiting lines repeat nothing.
    bool foldOrWait();
    void showFirstWaiting();

    std::function<void(const Folded&)> m_emit;
    std::deque<Folded> m_lines; ///< The last few that will be shown, and then those that may begin to repeat them.
    std::size_t m_shown = 0;
};

} // namespace runsleuth
