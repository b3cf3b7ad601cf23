#pragma once

#include "core/ingest/console/lexing_queue.h"
#include "core/ingest/console/line_reducer.h"
#include "core/io/line_splitter.h"

namespace runsleuth {

/// All that has to be kept to go on reading a log later.
struct ConsoleState : FileTraits {
    LineSplitter splitter;
    ReducerState reducer;
};

/// How the work is shared out. The facts are the same whatever it is.
struct Sharing {
    /// A block is what one thread lexes at a time: long enough to be worth handing over, short enough to stay cached.
    std::size_t linesPerBlock = 256;
    std::size_t bytesPerBlock = std::size_t{32} << 10U;
    std::size_t threads = usefulThreads();

    static std::size_t usefulThreads();
};

/// Turns console text into facts: cuts it into lines, has blocks of them lexed in parallel, and reduces those in order.
class ConsoleScanner {
public:
    ConsoleScanner(FactWriter& out, const ConsoleStyles& styles, const Sharing& sharing = {});

    /// The bytes may be cut anywhere. On return every finished line is in the facts, and `state` can be saved.
    void feed(std::string_view bytes);
    /// Faster for a long text: some of the lines are still being lexed while the caller fetches the next bytes.
    void feedAhead(std::string_view bytes);
    /// After `feedAhead`, brings the facts and `state` to where `feed` would have left them.
    void catchUp();
    void finish();

    ConsoleState state;

private:
    void queue(std::string_view text, std::int64_t number);
    void handOver();
    void reduceLexed(std::size_t mostLeft);

    FactWriter& m_out;
    Sharing m_sharing;
    CueFinder m_finder;
    LineReducer m_reducer;
    std::unique_ptr<LineBlock> m_filling;
    std::vector<std::unique_ptr<LineBlock>> m_spare; ///< Kept for their memory.
    LexingQueue m_queue;
};

} // namespace runsleuth
