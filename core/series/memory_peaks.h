#pragma once

#include "core/series/scope.h"

/// The highest readings of an attempt: overall, by measure and by device.
namespace runsleuth {

struct MemoryReading {
    double bytes = 0;
    std::string place; ///< What measured it and when.
};

/// The highest within the attempt of the tracks that pass the test; nothing where none has a reading there.
std::optional<MemoryReading> highestOf(const Records& run, const std::vector<MemoryTrack>& tracks, const Scope& attempt,
                                       const std::function<bool(const MemoryTrack&)>& test);
/// The most that the attempt's files say one device held: in tracks, in messages and in sentences.
std::optional<MemoryReading> peakOf(const Records& run, const std::vector<MemoryTrack>& tracks, const Scope& attempt,
                                    const std::vector<OomFigures>& messages, double ceiling);
/// fairseq logs what its highest allocation left of the device.
std::optional<MemoryReading> peakFromWhatWasLeft(const Records& run, const Scope& attempt, double capacity);
std::optional<DeviceSpread> spreadOf(const Records& run, const std::vector<MemoryTrack>& tracks, const Scope& attempt);

} // namespace runsleuth
