#pragma once

#include "core/model/pulse.h"

namespace runsleuth {

std::string encodePulse(const Pulse& pulse);
/// One that says nothing, where the text is empty or damaged.
Pulse decodePulse(const std::string& text);

} // namespace runsleuth
