#pragma once

#include "core/knowledge/releases/signature.h"

#include <cstdint>
#include <optional>
#include <string>

namespace runsleuth {

/// What Python said of a call that does not fit the function's signature.
struct Refusal {
    enum class Kind : std::uint8_t { UnknownKeyword, MissingArgument, TooManyPositions };

    Kind kind = Kind::UnknownKeyword;
    std::string owner; ///< The class, which Python names from 3.10 on.
    std::string function;
    bool isNested = false; ///< It was defined inside another function.
    std::string argument;
    int taken = 0; ///< Positions, at most.
    int given = 0;

    static std::optional<Refusal> in(std::string_view message);
};

/// `compute_loss(self, model, inputs, return_outputs=...)`, cut short where it is long.
std::string asWritten(std::string_view function, const Signature& signature);

} // namespace runsleuth
