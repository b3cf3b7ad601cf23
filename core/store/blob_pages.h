#pragma once

#include "core/model/paging.h"

#include <list>
#include <memory>
#include <mutex>

namespace runsleuth {

/// Points and lines out of blobs, wherever those are kept.
class BlobPages final : public Pages {
public:
    /// Throws Error for a blob that is missing.
    using Fetch = std::function<std::string(BlobId)>;
    explicit BlobPages(Fetch fetch) : m_fetch(std::move(fetch)) {}

    [[nodiscard]] std::vector<Point> points(const Chunk& chunk) const override;
    [[nodiscard]] std::vector<LogLine> lines(const TextIndex& text, std::int64_t first, int count) const override;
    [[nodiscard]] std::vector<std::int64_t> findLines(const TextIndex& text, const LineFilter& filter,
                                                      const Task& task) const override;

    /// A line as it was read, with its colours and redraws.
    [[nodiscard]] std::string rawLine(const TextIndex& text, std::int64_t number) const;
    [[nodiscard]] std::string textOf(BlobId id) const override;

private:
    struct Block {
        BlobId id;
        std::string text;
        std::vector<std::size_t> feeds;
    };

    [[nodiscard]] std::shared_ptr<const Block> block(BlobId id) const;

    Fetch m_fetch;
    mutable std::mutex m_mutex;
    mutable std::list<std::shared_ptr<const Block>> m_recent;
};

/// Keeps bulk data in memory, for text that is diagnosed and not stored.
class MemoryBulk final : public BulkSink {
public:
    BlobId putText(std::string text) override;
    BlobId putPositions(std::vector<Position> positions) override;
    BlobId putValues(ValueColumn column) override;
    [[nodiscard]] std::shared_ptr<const Pages> pages() const;

private:
    BlobId put(std::string blob);

    std::shared_ptr<std::vector<std::string>> m_blobs = std::make_shared<std::vector<std::string>>();
};

} // namespace runsleuth
