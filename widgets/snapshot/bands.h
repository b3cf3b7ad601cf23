#pragma once

#include "core/series/trace_index.h"

#include <QColor>
#include <QString>

/// What the views of a snapshot share, so that a call site looks the same in all of them.
namespace runsleuth {

using TraceIndexPtr = std::shared_ptr<const TraceIndex>;

/// Own code and libraries get hues, and what has no call site gets greys.
QColor bandColour(const TraceIndex& index, std::size_t band);
QString sizeText(std::int64_t bytes);
/// Names a frame, or else says why a stack has none.
QString frameText(const MemoryTrace& trace, std::optional<std::uint32_t> frame, std::uint32_t stack);

} // namespace runsleuth
