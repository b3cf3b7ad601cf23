#include "widgets/kit/viewpoint.h"

namespace runsleuth {

void Viewpoint::select(std::optional<Line> line) {
    m_selection = std::move(line);
    Q_EMIT selectionChanged();
}

void Viewpoint::setRank(std::optional<int> rank) {
    m_rank = rank;
    Q_EMIT rankChanged();
}

std::optional<double> Viewpoint::cursor(Ruler ruler) const {
    const auto found = m_cursors.find(ruler);
    return found == m_cursors.end() ? std::nullopt : std::optional(found->second);
}

void Viewpoint::moveCursor(Ruler ruler, double x) {
    m_cursors[ruler] = x;
    Q_EMIT cursorMoved(ruler, x);
}

std::optional<Viewpoint::Range> Viewpoint::zoom(Ruler ruler) const {
    const auto found = m_zooms.find(ruler);
    return found == m_zooms.end() ? std::nullopt : std::optional(found->second);
}

void Viewpoint::setZoom(Ruler ruler, std::optional<Range> range) {
    if (range)
        m_zooms[ruler] = *range;
    else
        m_zooms.erase(ruler);
    Q_EMIT zoomChanged(ruler);
}

void Viewpoint::clear() {
    m_selection.reset();
    m_rank.reset();
    m_cursors.clear();
    m_zooms.clear();
}

} // namespace runsleuth
