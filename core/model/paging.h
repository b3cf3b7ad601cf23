#pragma once

#include "core/base/errors.h"
#include "core/model/facts.h"

/// The interfaces through which bulk data leaves readers and reaches analysis and views.
namespace runsleuth {

/// One series' part of a batch of rows.
struct ValueColumn {
    std::vector<std::uint32_t> rows;
    std::vector<double> values;
};

class BulkSink {
public:
    virtual ~BulkSink() = default;
    virtual BlobId putText(std::string text) = 0;
    virtual BlobId putPositions(std::vector<Position> positions) = 0;
    virtual BlobId putValues(ValueColumn column) = 0;
};

/// A stretch of a line in one of the terminal's eight colours, in bytes.
struct ColourSpan {
    std::size_t start = 0;
    std::size_t length = 0;
    int colour = 0;
};

struct LogLine {
    std::int64_t number = 0;
    std::string text;
    std::vector<ColourSpan> colours;
    std::optional<int> rank;
    Severity severity = Severity::Plain;
};

struct LineFilter {
    std::string text; ///< Matched without regard to case.
    std::optional<int> rank;
    Severity atLeast = Severity::Plain;
};

/// Safe to call from any thread.
class Pages {
public:
    virtual ~Pages() = default;
    [[nodiscard]] virtual std::vector<Point> points(const Chunk& chunk) const = 0;
    /// The bytes that `putText` was given.
    [[nodiscard]] virtual std::string textOf(BlobId id) const = 0;
    [[nodiscard]] virtual std::vector<LogLine> lines(const TextIndex& text, std::int64_t first, int count) const = 0;
    [[nodiscard]] virtual std::vector<std::int64_t> findLines(const TextIndex& text, const LineFilter& filter,
                                                              const Task& task) const = 0;
};

} // namespace runsleuth
