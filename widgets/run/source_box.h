#pragma once

#include "widgets/kit/view.h"

namespace runsleuth {

/// The lines around a frame, under their file's name and "Open in editor".
QWidget* sourceBox(const Excerpt& excerpt, const Requests& requests);

} // namespace runsleuth
