#pragma once

#include "core/detect/observed.h"

namespace runsleuth {

/// When each file was last written, by its path. A member of an archive has no such time.
using WriteTimes = std::map<std::string, std::int64_t, std::less<>>;

/// Of an attempt that has ended, only when it last wrote.
Pulse pulseOf(const AttemptFacts& attempt, const Conclusions& conclusions, const WriteTimes& written);

} // namespace runsleuth
