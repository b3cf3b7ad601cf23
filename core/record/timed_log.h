#pragma once

#include "core/platform/supervision.h"

#include <array>

namespace runsleuth {

/// Makes one log of a job's two streams, with the time before each line and each redraw of a bar.
class TimedLog {
public:
    void take(const JobOutput& output);
    /// Adds the lines that were begun before this time and are still open, such as a bar or a prompt.
    void addOpenLines(std::int64_t begunBefore);
    /// Keeps at most this much of the end of `text`, and says there how much is missing.
    void dropAllBut(std::size_t bytes);

    std::string text; ///< What is ready. Its reader takes from the front.

private:
    struct OpenLine {
        std::string bytes;
        std::int64_t time = 0;
    };

    void add(int stream, OpenLine& line);

    std::array<OpenLine, 2> m_open;
    std::pair<std::int64_t, std::string> m_stamp; ///< The last, which the other lines of a burst share.
    int m_lastStream = 0;
    bool m_isMidLine = false; ///< What comes next needs no time of its own.
    bool m_isOnALine = false; ///< The same, or after a carriage return.
    std::int64_t m_lost = 0;  ///< As the note at the front of `text` says, if that is still there.
};

} // namespace runsleuth
