#include "widgets/snapshot/segment_chart.h"

#include "core/base/phrases.h"
#include "widgets/kit/look.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace runsleuth {

namespace {

constexpr int rowHeight = 18;
constexpr int rowGap = 4;
/// An outline around anything narrower would hide what is inside.
constexpr long narrowestOutlined = 4;

std::int64_t offsetOf(const TracedBlock& block, const FilledSegment& filled) {
    return static_cast<std::int64_t>(block.address - filled.segment.address);
}

} // namespace

SegmentChart::SegmentChart() {
    setObjectName("Segments");
    setAccessibleName(objectName());
    setMinimumHeight(2 * rowHeight);
}

void SegmentChart::showMoment(TraceIndexPtr index, std::int64_t event) {
    m_index = std::move(index);
    m_map = segmentsAt(*m_index, event);
    update();
}

int SegmentChart::rowCount() const {
    return std::max(1, height() / rowHeight);
}

double SegmentChart::pixelsPerByte() const {
    return rowCount() * static_cast<double>(width()) /
           static_cast<double>(std::max<std::int64_t>(m_map.reservedBytes, 1));
}

void SegmentChart::forEachBox(long from, long to, const std::function<void(const QRect&)>& visit) const {
    while (from < to) {
        const auto left = static_cast<int>(from % width());
        const auto length = static_cast<int>(std::min<long>(to - from, width() - left));
        visit({left, static_cast<int>(from / width()) * rowHeight, length, rowHeight - rowGap});
        from += length;
    }
}

void SegmentChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const double scale = pixelsPerByte();
    const auto outline = [&](const QRect& box) { painter.drawRect(box.adjusted(0, 0, -1, -1)); };
    std::optional<std::pair<long, long>> largestGap;
    for (std::int64_t start = 0; const FilledSegment& filled : m_map.segments) {
        const auto pixel = [&](std::int64_t offset) {
            return std::lround(static_cast<double>(start + std::min(offset, filled.segment.bytes)) * scale);
        };
        const long end = pixel(filled.segment.bytes);
        forEachBox(pixel(0), end, [&](const QRect& box) { painter.fillRect(box, palette().base()); });
        for (const TracedBlock* block : filled.blocks) {
            const std::int64_t offset = offsetOf(*block, filled);
            forEachBox(pixel(offset), pixel(offset + block->bytes), [&](const QRect& box) {
                painter.fillRect(box, bandColour(*m_index, m_index->bandOfStack(block->stack)));
            });
        }
        if (end - pixel(0) >= narrowestOutlined) {
            painter.setPen(faint());
            forEachBox(pixel(0), end, outline);
        }
        if (!largestGap && filled.largestGapBytes > 0 && filled.largestGapBytes == m_map.largestGapBytes)
            largestGap = {pixel(filled.largestGapOffset), pixel(filled.largestGapOffset + filled.largestGapBytes)};
        start += filled.segment.bytes;
    }
    if (!largestGap)
        return;
    painter.setPen(alarm());
    painter.setBrush(QBrush(alarm(), Qt::BDiagPattern));
    forEachBox(largestGap->first, std::max(largestGap->second, largestGap->first + 2), outline);
}

QString SegmentChart::tipAt(QPoint point) const {
    const int row = point.y() / rowHeight;
    auto offset = static_cast<std::int64_t>(((row * width()) + point.x() + 0.5) / pixelsPerByte());
    auto filled = m_map.segments.begin();
    for (; filled != m_map.segments.end() && offset >= filled->segment.bytes; ++filled)
        offset -= filled->segment.bytes;
    if (filled == m_map.segments.end())
        return {};
    const auto next = std::ranges::upper_bound(filled->blocks, offset, {},
                                               [&](const TracedBlock* block) { return offsetOf(*block, *filled); });
    const TracedBlock* block = next == filled->blocks.begin() ? nullptr : *std::prev(next);
    const std::int64_t blockEnd = block == nullptr ? 0 : offsetOf(*block, *filled) + block->bytes;
    const std::int64_t gapEnd = next == filled->blocks.end() ? filled->segment.bytes : offsetOf(**next, *filled);
    const MemoryTrace& trace = m_index->trace();
    const QString what =
        block != nullptr && offset < blockEnd
            ? sizeText(block->bytes) + ": " + frameText(trace, trace.siteFrameOf(block->stack), block->stack)
            : sizeText(gapEnd - blockEnd) + " free";
    return QString("<b>%1</b><br>In a segment of %2 on stream %3, with %4 and %5 free")
        .arg(what.toHtmlEscaped(), sizeText(filled->segment.bytes), QString::number(filled->segment.stream),
             qs(counted(std::ssize(filled->blocks), "block")), sizeText(filled->freeBytes));
}

bool SegmentChart::event(QEvent* event) {
    const auto* help = dynamic_cast<QHelpEvent*>(event);
    if (event->type() != QEvent::ToolTip || help == nullptr)
        return QWidget::event(event);
    QToolTip::showText(help->globalPos(), tipAt(help->pos()), this);
    return true;
}

} // namespace runsleuth
