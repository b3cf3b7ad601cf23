#pragma once

#include <string_view>
#include <vector>

namespace runsleuth {

/// What a function of some release takes and returns. Its names last as long as the index.
struct Signature {
    struct Parameter {
        std::string_view name;
        bool isRequired = false;
        bool isPositional = false;
    };

    std::vector<Parameter> parameters; ///< With `self`, as Python's messages count it.
    bool takesAnyPositions = false;
    bool takesAnyKeywords = false;
    std::vector<int> returnedLengths; ///< Empty unless it always returns a tuple of a known length.

    /// From the index's `self a b= * ; c= ** >2`.
    static Signature parse(std::string_view text);

    /// Null where there is none.
    [[nodiscard]] const Parameter* parameter(std::string_view name) const;
    [[nodiscard]] int positions() const;
};

} // namespace runsleuth
