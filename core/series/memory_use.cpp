#include "core/series/memory_use.h"

#include "core/base/numbers.h"
#include "core/base/phrases.h"
#include "core/base/units.h"
#include "core/series/memory_peaks.h"
#include "core/series/oom.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

std::optional<double> bytesOf(const std::optional<MemoryReading>& reading) {
    return reading ? std::optional(reading->bytes) : std::nullopt;
}

std::optional<double> capacityOf(const MemoryUse& memory, const Environment& environment, double ceiling) {
    std::optional<double> capacity;
    if (const auto stated = parseNumber(environment.fact("gpu_memory")); stated > 0)
        capacity = stated;
    if (memory.oom && memory.oom->capacity)
        capacity = memory.oom->capacity;
    // Sources differ by what the driver keeps, and devices of one job may differ too. The peak is of the larger.
    return capacity && memory.peakBytes > capacity ? ceiling : capacity;
}

std::optional<HostMemory> hostMemoryOf(const Records& run, const Scope& attempt) {
    HostMemory host{.tracks = hostTracks(run)};
    std::vector<std::string> peaks;
    for (const MemoryKind kind : {MemoryKind::Machine, MemoryKind::Unstated, MemoryKind::Process}) {
        const auto peak =
            highestOf(run, host.tracks, attempt, [&](const MemoryTrack& track) { return track.kind == kind; });
        if (!peak)
            continue;
        host.peakBytes = peak->bytes;
        host.kind = kind;
        peaks.insert(peaks.begin(), readableBytes(peak->bytes) + (peak->place.empty() ? "" : " (" + peak->place + ")"));
    }
    for (const auto& [scheduler, pattern] : PatternTable::named("memory/host-peaks").entries) {
        const std::vector<Sighting> found = attempt.find(pattern);
        const auto parts = found.empty() ? std::vector<std::string_view>() : pattern.groups(found.back().line->body());
        if (const auto bytes = parts.empty() ? std::nullopt : parseBytes(fmt::format("{} {}", parts[1], parts[2]));
            bytes > 0) {
            host.kind = peaks.empty() ? MemoryKind::Unstated : host.kind;
            host.peakBytes = peaks.empty() ? *bytes : host.peakBytes;
            peaks.push_back(fmt::format("{} (the job, by {})", readableBytes(*bytes), scheduler));
        }
    }
    if (peaks.empty())
        return std::nullopt;
    host.summary = "Host memory reached " + join(peaks, " and ") + ".";
    if (const std::optional<Leak> leak = hostLeakIn(run, host.tracks, attempt))
        host.summary += " It keeps growing, by " + growthOf(*leak) + ".";
    return host;
}

/// An error leads, and then the pattern is named only where it bears on that.
void putInWords(MemoryUse& memory, const MemoryPattern& pattern) {
    memory.pattern = pattern.name;
    memory.summary = pattern.clause.empty() ? "" : sentence(pattern.clause);
    if (!memory.oom)
        return;
    const OomFigures& oom = *memory.oom;
    std::string course =
        pattern.leak || pattern.clause.empty() ? memory.summary : "In the readings before, " + pattern.clause + ".";
    if (!pattern.leak)
        memory.pattern = oom.isFragmented() ? "fragmented" : memory.jump ? "spike" : "";
    if (memory.jump)
        course = fmt::format("The failing step needed {}, where others had needed up to about {}.",
                             readableBytes(memory.jump->neededBytes), readableBytes(memory.jump->usualBytes));
    memory.summary = describe(oom) + (course.empty() ? "" : " " + course);
}

} // namespace

MemoryUse memoryUseOf(const Records& run, const std::vector<MemoryTrack>& tracks, const Scope& attempt,
                      const Environment& environment, const EnteredFigures& entered, std::optional<OomFigures> oom) {
    std::vector<OomFigures> messages = oomMessages(attempt);
    if (oom)
        messages.push_back(*oom);
    const double ceiling = memoryCeiling(environment, messages);
    MemoryUse memory{.tracks = fittingTracks(run, tracks, ceiling), .oom = std::move(oom)};
    std::optional<MemoryReading> peak = peakOf(run, memory.tracks, attempt, messages, ceiling);
    memory.peakBytes = bytesOf(peak);
    memory.capacityBytes = entered.capacityBytes ? entered.capacityBytes : capacityOf(memory, environment, ceiling);
    if (!peak && memory.capacityBytes)
        peak = peakFromWhatWasLeft(run, attempt, *memory.capacityBytes);
    memory.peakBytes = bytesOf(peak);
    memory.peakPlace = peak ? peak->place : "";
    memory.startUpBytes = bytesOf(highestOf(run, memory.tracks, attempt, [](const MemoryTrack& track) {
        return track.isStartUp && track.kind != MemoryKind::Device;
    }));
    memory.restingBytes = bytesOf(highestOf(run, memory.tracks, attempt, [](const MemoryTrack& track) {
        return !track.isStartUp && !track.runningMaximum && track.kind == MemoryKind::Allocated;
    }));
    memory.unclaimed = memory.tracks.empty() ? unclaimedMemory(run) : "";
    memory.spread = spreadOf(run, memory.tracks, attempt);
    memory.host = hostMemoryOf(run, attempt);
    if (const std::vector<Sighting> retries = attempt.find(PatternTable::named("memory/retries")); !retries.empty())
        memory.retries = retries.back().evidence();

    const MemoryPattern pattern = patternOf(run, memory, attempt);
    memory.leak = pattern.leak;
    if (memory.oom && !memory.leak)
        memory.jump = jumpAt(*memory.oom, run, memory.tracks, attempt);
    putInWords(memory, pattern);
    return memory;
}

} // namespace runsleuth
