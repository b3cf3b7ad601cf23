#include "widgets/snapshot/flame_graph.h"

#include "core/base/phrases.h"
#include "widgets/kit/look.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace runsleuth {

namespace {

constexpr int padding = 3;
/// Any narrower, and a label would be only its ellipsis.
constexpr int narrowestLabelled = 36;

} // namespace

FlameGraph::FlameGraph() {
    setObjectName("Flame graph");
    setAccessibleName(objectName());
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void FlameGraph::showMoment(TraceIndexPtr index, std::int64_t event, bool libraryFrames) {
    m_index = std::move(index);
    m_flames = flamesAt(*m_index, event, libraryFrames);
    m_widest = m_flames.front();
    fitScrollBar();
    viewport()->update();
}

int FlameGraph::rowHeight() const {
    return fontMetrics().height() + (2 * padding);
}

void FlameGraph::fitScrollBar() {
    const int rows = m_flames.empty() ? 0 : std::ranges::max(m_flames, {}, &Flame::depth).depth + 1;
    verticalScrollBar()->setRange(0, std::max(0, (rows * rowHeight()) - viewport()->height()));
    verticalScrollBar()->setSingleStep(rowHeight());
    verticalScrollBar()->setPageStep(viewport()->height());
}

void FlameGraph::resizeEvent(QResizeEvent* /*event*/) {
    fitScrollBar();
}

QRect FlameGraph::boxOf(const Flame& flame) const {
    const auto xOf = [&](std::int64_t offset) {
        const double share = static_cast<double>(offset - m_widest.offset) /
                             static_cast<double>(std::max<std::int64_t>(m_widest.bytes, 1));
        return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * viewport()->width()));
    };
    const int left = xOf(flame.offset);
    const int width = xOf(flame.offset + flame.bytes) - left;
    if (width == 0)
        return {};
    const int row = rowHeight();
    return {left, (flame.depth * row) - verticalScrollBar()->value(), width, row};
}

const Flame* FlameGraph::flameAt(QPoint point) const {
    const auto found = std::ranges::find_if(m_flames, [&](const Flame& flame) { return boxOf(flame).contains(point); });
    return found == m_flames.end() ? nullptr : &*found;
}

QString FlameGraph::nameOf(const Flame& flame) const {
    return flame.depth == 0 ? "all that is allocated" : frameText(m_index->trace(), flame.frame, flame.stack);
}

QColor FlameGraph::colourOf(const Flame& flame) const {
    if (flame.isSite)
        return bandColour(*m_index, m_index->bandOfStack(flame.stack));
    return flame.frame && m_index->trace().frames[*flame.frame].own ? QColor(0xC6DCF0) : QColor(0xE4E4E4);
}

void FlameGraph::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const QRect visible = viewport()->rect();
    for (const Flame& flame : m_flames) {
        const QRect box = boxOf(flame);
        if (!box.intersects(visible))
            continue;
        painter.fillRect(box.adjusted(0, 0, box.width() > 2 ? -1 : 0, -1), colourOf(flame));
        if (box.width() < narrowestLabelled)
            continue;
        const QRect text = box.adjusted(padding, 0, -padding, -1);
        const QString label = nameOf(flame) + "   " + sizeText(flame.bytes);
        const bool fits = fontMetrics().horizontalAdvance(label) <= text.width();
        painter.setPen(flame.isSite || colourOf(flame).saturation() > 0 ? QColor(Qt::black) : QColor(0x55595F));
        painter.drawText(text, Qt::AlignVCenter,
                         fits ? label : fontMetrics().elidedText(nameOf(flame), Qt::ElideRight, text.width()));
    }
}

void FlameGraph::mousePressEvent(QMouseEvent* event) {
    if (const Flame* flame = flameAt(event->pos())) {
        m_widest = *flame;
        viewport()->update();
    }
}

void FlameGraph::keyPressEvent(QKeyEvent* event) {
    if (m_flames.empty() || (event->key() != Qt::Key_Escape && event->key() != Qt::Key_Home))
        return QAbstractScrollArea::keyPressEvent(event);
    m_widest = m_flames.front();
    viewport()->update();
}

bool FlameGraph::viewportEvent(QEvent* event) {
    const auto* help = dynamic_cast<QHelpEvent*>(event);
    const Flame* flame = event->type() == QEvent::ToolTip && help != nullptr ? flameAt(help->pos()) : nullptr;
    if (flame == nullptr)
        return QAbstractScrollArea::viewportEvent(event);
    const std::string file = flame->frame ? m_index->trace().frames[*flame->frame].file : "";
    QToolTip::showText(help->globalPos(),
                       "<b>" + nameOf(*flame).toHtmlEscaped() + "</b><br>" + sizeText(flame->bytes) + " in " +
                           qs(counted(flame->count, "block")) + (file.empty() ? "" : "<br>" + escaped(file)),
                       viewport(), boxOf(*flame));
    return true;
}

} // namespace runsleuth
