#pragma once

#include "core/model/ranks.h"

namespace runsleuth {

/// The stretch that all tracks are drawn along, in the terminal and in the window.
struct RankAxis {
    RankReport::Axis kind = RankReport::Axis::Step;
    double from = 0;
    double to = 0;

    [[nodiscard]] bool isEmpty() const { return !(to > from); }
    /// From 0 to 1 within the stretch; nothing for a position that does not say.
    [[nodiscard]] std::optional<double> shareAt(const Position& at) const;
    /// `10:04:05`, `line 120` or `step 40`
    [[nodiscard]] std::string labelAt(double share) const;
};

RankAxis wholeAxisOf(const RankReport& report);
/// From a little before the first rank stopped or began to wait.
RankAxis closingAxisOf(const RankReport& report);
/// `10:04:05`
std::string clockOf(std::int64_t time);

} // namespace runsleuth
