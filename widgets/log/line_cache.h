#pragma once

#include "core/transcript/transcript.h"
#include "widgets/kit/job.h"

#include <unordered_map>

namespace runsleuth {

using TranscriptPtr = std::shared_ptr<const Transcript>;

/// A row with all that it takes to draw it, so that it can stay on screen after its transcript has gone.
struct ShownLine : LogLine {
    std::int64_t row = 0;
    LogRow::Kind kind = LogRow::Kind::Line;
    std::string file;
    std::string repeats; ///< What is folded into it, in words.
    bool isMarked = false;
};

/// The rows of a transcript around what is on screen, read on another thread.
class LineCache {
public:
    using Line = std::shared_ptr<const ShownLine>;
    using Rows = std::vector<std::int64_t>;

    LineCache();

    /// Forgets every line.
    void setTranscript(TranscriptPtr transcript);
    /// Null where the row has not been read.
    [[nodiscard]] Line find(std::int64_t row) const;
    [[nodiscard]] bool holds(const Rows& rows) const;
    /// Calls `done` once it holds these rows, unless a later request has taken this one's turn. A line that cannot be
    /// read is held as one that says so.
    void read(const Rows& rows, std::function<void()> done);

    std::function<void(const std::string& message)> onError = [](const std::string&) {};

private:
    TranscriptPtr m_transcript;
    std::unordered_map<std::int64_t, Line> m_lines;
    Job m_job;
};

} // namespace runsleuth
