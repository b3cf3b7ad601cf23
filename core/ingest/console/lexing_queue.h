#pragma once

#include "core/ingest/console/line_lexer.h"

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>

namespace runsleuth {

/// Lines that one thread lexes in one go. It has its own copy of them, so it may outlast the bytes that were fed.
struct LineBlock {
    struct RawLine {
        std::size_t length = 0;
        std::int64_t number = 0;
    };

    std::string text; ///< The lines end to end.
    std::vector<RawLine> raw;
    std::vector<LexedLine> lines;
    Arena arena;
};

/// Has blocks lexed on any thread, and gives them back in the order in which they came. One thread calls all of this.
class LexingQueue {
public:
    /// The calling thread is one of the `threads`. The others start only once there is work for them.
    LexingQueue(const CueFinder& finder, const FileTraits& file, std::size_t threads);
    LexingQueue(const LexingQueue&) = delete;
    LexingQueue& operator=(const LexingQueue&) = delete;
    ~LexingQueue();

    void push(std::unique_ptr<LineBlock> block);
    /// The oldest block, where it is lexed already or more than `mostLeft` are queued; else null. Throws what lexing it
    /// threw.
    std::unique_ptr<LineBlock> pop(std::size_t mostLeft);

private:
    struct Entry {
        std::unique_ptr<LineBlock> block;
        std::exception_ptr failure;
        bool lexed = false;
    };

    void help(LineLexer& lexer);
    void lexNext(LineLexer& lexer, std::unique_lock<std::mutex>& lock);

    const FileTraits& m_file;
    std::deque<LineLexer> m_lexers; ///< One for each thread, the caller's first.
    std::vector<std::thread> m_helpers;

    std::mutex m_mutex;
    std::condition_variable m_pushed;
    std::condition_variable m_lexed;
    std::deque<Entry> m_entries;
    std::size_t m_unclaimed = 0; ///< No thread has begun on this many of the newest.
    bool m_closing = false;
};

} // namespace runsleuth
