#pragma once

#include "core/model/run.h"

/// Which of a run's figures are GPU memory in use, and in what unit.
namespace runsleuth {

std::vector<MemoryTrack> memoryTracks(const Records& run);
/// The same for the host's memory.
std::vector<MemoryTrack> hostTracks(const Records& run);
/// The name of a series of memory that does not say whose it is; empty for none.
std::string unclaimedMemory(const Records& run);

/// `GPU 0`, `rank 3`, or nothing.
std::string ownerOf(const Records& run, const MemoryTrack& track);
/// The same for the tracks that measure one thing on different devices.
std::string measureOf(const Records& run, const MemoryTrack& track);
double highestBytes(const Records& run, const MemoryTrack& track);

/// The most that one of the run's devices can hold, by whatever states it; more than any device where nothing does.
double memoryCeiling(const Environment& environment, const std::vector<OomFigures>& messages);

/// The bytes in one of a figure's units, such that the figure fits the device; nothing where it cannot.
/// `GB` and `MB` nearly always mean powers of two in training code, but are decimal where only that fits.
std::optional<double> fittingUnit(double figure, std::string_view unit, double ceiling);
/// The tracks that fit the device, in the unit that makes them fit.
std::vector<MemoryTrack> fittingTracks(const Records& run, std::vector<MemoryTrack> tracks, double ceiling);

} // namespace runsleuth
