#pragma once

#include "core/model/series.h"

namespace runsleuth {

/// Something that will end a run before it finishes, if it goes on as it has.
struct Forecast {
    enum class Kind : std::uint8_t { Memory, TimeLimit };

    Kind kind = Kind::Memory;
    std::optional<double> inSeconds;
    std::string summary;
};

/// How a run stands at one moment.
struct Activity {
    enum class State : std::uint8_t {
        Unknown, ///< Nothing says when it was written, as with pasted text.
        Running,
        Stalled, ///< Silent for longer than its own pauses explain.
        Stopped, ///< Gone, with no ending recorded.
        Ended,
    };

    State state = State::Unknown;
    std::int64_t lastWrite = unknown;
    std::optional<double> silentSeconds;
    double patienceSeconds = 0; ///< The silence that is a stall.
    Abscissa counts = Abscissa::Step;
    std::optional<double> secondsPerStep;
    std::optional<double> etaSeconds; ///< These two only while it is running.
    std::vector<Forecast> forecasts;

    [[nodiscard]] bool mayBeAlive() const { return state == State::Running || state == State::Stalled; }
};

/// Empty for `Unknown`.
inline std::string nameOf(Activity::State state) {
    constexpr std::array names{"", "running", "stalled", "stopped", "ended"};
    return names.at(static_cast<std::size_t>(state));
}

inline std::string nameOf(Forecast::Kind kind) {
    return kind == Forecast::Kind::Memory ? "memory" : "time-limit";
}

} // namespace runsleuth
