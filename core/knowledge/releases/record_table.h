#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace runsleuth {

/// Gives up to `count` bytes of a file from an offset.
using ReadAt = std::function<std::string(std::uint64_t offset, std::size_t count)>;

/// Takes four bytes of length and then that many from the front of `bytes`; fewer where they run out.
std::string_view takeSized(std::string_view& bytes);
/// Takes a line from the front, and gives it without its end.
std::string_view takeLine(std::string_view& bytes);

/// The release index's file: records in order of key, in blocks that are unpacked when first asked for.
/// Safe from any thread.
class RecordTable {
public:
    /// The day that the file's first line states. Throws Error where it is no index that this version reads.
    static std::string dateOf(const ReadAt& read);

    /// Throws Error where the file is damaged or cut short.
    explicit RecordTable(ReadAt read);

    [[nodiscard]] const std::string& header() const { return m_header; }
    /// Empty where there is none, or where its block is damaged. It lasts as long as the table.
    [[nodiscard]] std::string_view record(std::string_view key) const;
    /// Unpacks every block, and throws Error at the first that is damaged.
    void check() const;

private:
    struct Block {
        std::string firstKey;
        std::uint64_t offset = 0;
        std::size_t size = 0;
    };

    ReadAt m_read;
    std::string m_header;
    std::vector<Block> m_blocks;
    mutable std::mutex m_mutex;
    mutable std::map<const Block*, std::string> m_unpacked;
};

} // namespace runsleuth
