#pragma once

#include "core/knowledge/releases/package.h"
#include "core/model/run.h"

namespace runsleuth {

/// What is known of the version of an indexed package that ran.
struct Installed {
    const Package* package = nullptr;
    std::string version; ///< As recorded; empty where it is not, or where the frames say otherwise.
    std::string range;   ///< As inferred.
    /// The indexed releases that it may be, or lies between. All of them where nothing is known.
    int first = 0;
    int last = 0;

    static Installed of(const Package& package, const Environment& environment);

    [[nodiscard]] bool isKnown() const { return !version.empty() || !range.empty(); }
    [[nodiscard]] bool isLaterThanTheIndex() const;
    /// `you have 5.2.0`; empty where nothing is known.
    [[nodiscard]] std::string clause() const;
};

/// `4.45`, or `4.45 to 4.47`, for an inferred range.
std::string inWords(const Installed& installed);

} // namespace runsleuth
