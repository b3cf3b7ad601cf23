#include "widgets/kit/wrapped_label.h"

#include <utility>

namespace runsleuth {

namespace {

/// A page that appears asks for fewer. Dragging the window's edge asks for ever new ones.
constexpr std::size_t mostWidthsKept = 32;

} // namespace

WrappedLabel::WrappedLabel() {
    setWordWrap(true);
}

int WrappedLabel::heightForWidth(int width) const {
    const Look look{.text = text(),
                    .font = font(),
                    .margins = contentsMargins() + margin(),
                    .indent = indent(),
                    .wraps = wordWrap()};
    if (std::exchange(m_measured, look) != look || m_heightByWidth.size() > mostWidthsKept)
        m_heightByWidth.clear();
    const auto [known, isNew] = m_heightByWidth.try_emplace(width);
    if (isNew)
        known->second = QLabel::heightForWidth(width);
    return known->second;
}

} // namespace runsleuth
