#pragma once

#include "core/model/diagnosis.h"

/// What a language model said about a launch. None of it is ours, and none of it is proof.
namespace runsleuth {

/// A line that the model says the run has.
struct Citation {
    std::string file;
    std::int64_t line = 0;
    std::string text;
    std::string doubt; ///< Empty where the run has that text at that place.
};

struct OpinionFix {
    std::string id;
    std::string title;
    std::string how;
    std::vector<std::string> doubts;

    /// For marking it as tried.
    [[nodiscard]] Fix asFix() const { return {.id = id, .title = title, .how = how}; }
};

struct Opinion {
    std::string model;
    std::string cause; ///< One of our own names for causes.
    std::string summary;
    std::vector<Citation> evidence;
    std::vector<OpinionFix> fixes;
    std::int64_t time = unknown;
    Status statusThen = Status::Incomplete; ///< The launch's, which may have gone on since.
};

} // namespace runsleuth
