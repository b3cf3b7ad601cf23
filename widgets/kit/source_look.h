#pragma once

#include "core/model/code.h"

#include <QColor>
#include <QStringList>

/// The user's source as rich text, in the colours of the theme.
namespace runsleuth {

/// One for each line that is shown with the excerpt's frame, with its number in front.
QStringList highlightedLines(const Excerpt& excerpt);
/// Those lines as one block, with the frame's own marked.
QString sourceHtml(const Excerpt& excerpt);
QString diffHtml(std::string_view diff);
/// Behind the line that a frame is at.
QColor failingLineColour();

} // namespace runsleuth
