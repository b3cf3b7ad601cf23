#pragma once

#include <cstdint>
#include <map>
#include <ostream>
#include <string>
#include <vector>

/// Memory snapshots, opcode for opcode as PyTorch's two ways of writing them give.
namespace runsleuth::test {

enum class Pickler : std::uint8_t {
    Python, ///< `_dump_snapshot`: protocol 4, all memoised while still empty, lists in batches of 1,000.
    Cpp,    ///< `_memory_snapshot_pickled`: protocol 2, memoised once complete, each list in one batch.
};

struct SampleFrame {
    std::string file;
    int line = 0;
    std::string function;
};
/// Innermost first. Frames are shared by their address, as PyTorch shares them.
using SampleStack = std::vector<const SampleFrame*>;

struct SampleBlock {
    std::int64_t bytes = 0;
    std::string state = "active_allocated";
    SampleStack stack;
};

struct SampleSegment {
    std::int64_t address = 0;
    std::vector<SampleBlock> blocks;
    int device = 0;
    bool isExpandable = false;
};

struct SampleEvent {
    std::string action;
    std::int64_t address = 0; ///< For `oom`, what was free on the device.
    std::int64_t bytes = 0;
    SampleStack stack;
};

class SnapshotWriter {
public:
    SnapshotWriter(std::ostream& out, Pickler pickler, const std::vector<SampleSegment>& segments);
    /// Of the next device.
    void beginTrace(std::int64_t events);
    void add(const SampleEvent& event);
    void finish(const std::string& allocatorSettings = {});

private:
    struct OpenList {
        std::int64_t length = 0;
        std::int64_t written = 0;
    };

    void put(char opcode, std::uint64_t argument = 0, int width = 0);
    std::uint32_t memoise();
    void recall(std::uint32_t slot);
    void number(std::int64_t value);
    std::uint32_t newText(const std::string& value);
    void text(const std::string& value);
    void field(const std::string& key, std::int64_t value);
    std::uint32_t beginDict();
    std::uint32_t endDict(std::uint32_t slot);
    void beginList(std::int64_t length);
    void endItem();
    void endList();
    void frames(const SampleStack& stack);
    void segment(const SampleSegment& segment);
    void flush();

    std::ostream& m_out;
    bool m_isPython;
    std::string m_bytes;
    std::uint32_t m_slots = 0;
    std::map<std::string, std::uint32_t> m_texts;
    std::map<const SampleFrame*, std::uint32_t> m_frames;
    std::vector<OpenList> m_lists;
    std::int64_t m_time = 1'717'200'000'000'000;
};

std::string snapshotOf(Pickler pickler, const std::vector<SampleSegment>& segments,
                       const std::vector<std::vector<SampleEvent>>& traces, const std::string& allocatorSettings = {});

/// A transformer that trains, and keeps one tensor from every step at `train.py:61`.
struct SampleTraining {
    static constexpr std::int64_t layers = 48;
    static constexpr std::int64_t tensorsPerLayer = 30;
    static constexpr std::int64_t leakPerStep = 1 << 20;

    Pickler pickler = Pickler::Python;
    int steps = 1;
    bool hasStacks = true; ///< Some 90 frames deep, with C++ frames among them.
};
/// Gives the most bytes that were allocated at once.
std::int64_t writeTraining(std::ostream& out, const SampleTraining& training);

} // namespace runsleuth::test
