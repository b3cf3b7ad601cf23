#pragma once

#include "core/model/diagnosis.h"
#include "core/model/memory_budget.h"

namespace runsleuth {

/// The last two are the host's.
enum class MemoryKind : std::uint8_t { Allocated, Reserved, Device, Unstated, Process, Machine };

inline std::string nameOf(MemoryKind kind) {
    constexpr std::array names{"allocated", "reserved", "whole device", "in use", "process", "whole machine"};
    return names.at(static_cast<std::size_t>(kind));
}

/// A series that measures memory, and how to turn its values into bytes.
struct MemoryTrack {
    std::size_t series = 0;
    MemoryKind kind = MemoryKind::Unstated;
    double bytesPerUnit = 1;
    bool runningMaximum = false; ///< The highest since the start, or since the reading before.
    std::optional<int> device;
    bool isStartUp = false; ///< All of it was logged before training began.
};

/// The figures in an out-of-memory message, in bytes.
struct OomFigures {
    /// What was asked for.
    enum class Request : std::uint8_t {
        Tensor,
        Program, ///< All that a compiled step needs.
        Cache,   ///< A generation engine's key-value cache.
        Share,   ///< A generation engine's whole share of the device.
    };

    double wanted = 0;
    Request request = Request::Tensor;
    std::optional<double> capacity;
    std::optional<double> free;
    std::optional<double> allocated;
    std::optional<double> cached;  ///< Reserved by the allocator, but not in use.
    std::optional<double> process; ///< All that this process held.
    std::optional<double> others;  ///< What other processes held.
    std::optional<double> limit;   ///< What the allocator may take, where that was set below the capacity.
    std::optional<int> device;
    Evidence evidence;

    [[nodiscard]] double reserved() const { return allocated.value_or(0) + cached.value_or(0); }
    [[nodiscard]] double held() const { return process.value_or(reserved()); }
    [[nodiscard]] bool isFragmented() const {
        return cached && *cached > wanted && *cached > 0.1 * capacity.value_or(held());
    }
    [[nodiscard]] bool isCrowdedOut() const {
        return others && capacity && *others > 0.2 * *capacity && *others + free.value_or(0) > wanted;
    }
    /// The device had room for the request, and the process's own limit refused it.
    [[nodiscard]] bool isCapped() const { return limit && free > wanted && reserved() + wanted > *limit; }
    /// What this one request lacked. The rest of its step may have needed more.
    [[nodiscard]] std::optional<double> shortfall() const {
        const double pastLimit = limit && allocated ? reserved() + wanted - *limit : 0;
        const double lacking = std::max(pastLimit, free ? wanted - *free : 0);
        return lacking > 0 ? std::optional(lacking) : std::nullopt;
    }
};

/// One part of a breakdown.
struct MemoryShare {
    std::string id; ///< Its name in JSON.
    std::string label;
    double bytes = 0;
};

struct Leak {
    std::size_t series = 0;
    double bytesPerStep = 0;
    Abscissa per = Abscissa::Step;          ///< What the growth is for each of. `Order` is for each sample.
    std::optional<std::int64_t> fullAtStep; ///< Or epoch.
};

/// The failing step needed much more than the usual one.
struct MemoryJump {
    double usualBytes = 0;
    double neededBytes = 0;
};

struct DevicePeak {
    std::string owner; ///< `GPU 3` or `rank 8`
    double bytes = 0;
};

/// The devices of a job by one measure.
struct DeviceSpread {
    MemoryKind kind = MemoryKind::Unstated;
    std::vector<DevicePeak> peaks; ///< Fullest first; at least two.
};

struct HostMemory {
    std::vector<MemoryTrack> tracks;
    double peakBytes = 0;
    MemoryKind kind = MemoryKind::Process; ///< Of the peak.
    std::string summary;
};

/// What the fixes for an out-of-memory error are measured against. Each fix holds its own `Saving`.
struct OomPlan {
    std::string kind;                  ///< One of those in docs/memory.md.
    std::optional<double> neededBytes; ///< The shortfall, with state that was still to be allocated.
    bool needIsNear = false;           ///< Steps like the failing one had fitted, so it needed little more than that.
    bool noBatchWillDo = false;
    std::vector<std::string> inUse; ///< The levers that the run has pulled already.
};

struct MemoryUse {
    std::optional<double> peakBytes;
    std::string peakPlace; ///< What measured it and when: `reserved, rank 8, at step 1`.
    std::optional<double> capacityBytes;
    std::optional<double> startUpBytes; ///< The highest reading from before training.
    std::optional<double> restingBytes; ///< What was allocated between steps.
    std::string pattern;                ///< steady, leak, spike or fragmented; empty where none is borne out.
    std::string summary;
    std::vector<MemoryTrack> tracks;
    std::string unclaimed; ///< A series of memory that may be the GPU's or the host's.
    std::optional<OomFigures> oom;
    std::optional<Leak> leak;
    std::optional<MemoryJump> jump;
    std::optional<DeviceSpread> spread;
    std::optional<HostMemory> host;
    std::optional<Evidence> retries; ///< A line that says that the allocator had to empty its cache and try again.
    bool fittedAStep = false;
    TrainingSetup setup;
    std::optional<MemoryBudget> budget;
    std::string whyNoBudget;
    std::optional<OomPlan> plan;
};

} // namespace runsleuth
