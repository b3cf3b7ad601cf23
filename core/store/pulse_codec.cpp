#include "core/store/pulse_codec.h"

#include "core/io/facts_json.h"

namespace runsleuth {

RUNSLEUTH_FIELDS(Pulse, lastWrite, lastSample, isRecorded, phase, usualGapSeconds, longestPauseSeconds, counts, step,
                 stepsLeft, secondsPerStep, stepsToFull, secondsToFull, timeLimit)

std::string encodePulse(const Pulse& pulse) {
    return nlohmann::json(pulse).dump();
}

Pulse decodePulse(const std::string& text) {
    try {
        return text.empty() ? Pulse() : nlohmann::json::parse(text).get<Pulse>();
    } catch (const nlohmann::json::exception&) {
        return {};
    }
}

} // namespace runsleuth
