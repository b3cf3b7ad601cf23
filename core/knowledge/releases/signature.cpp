#include "core/knowledge/releases/signature.h"

#include "core/base/numbers.h"
#include "core/base/strings.h"

#include <algorithm>

namespace runsleuth {

Signature Signature::parse(std::string_view text) {
    Signature signature;
    bool isPositional = true;
    for (const std::string_view word : split(text, ' ')) {
        if (word == "*")
            signature.takesAnyPositions = true;
        else if (word == "**")
            signature.takesAnyKeywords = true;
        else if (word == ";")
            isPositional = false;
        else if (word.starts_with('>'))
            signature.returnedLengths.push_back(static_cast<int>(parseInteger(word.substr(1)).value_or(0)));
        else if (!word.empty())
            signature.parameters.push_back({.name = word.substr(0, word.find('=')),
                                            .isRequired = !word.ends_with('='),
                                            .isPositional = isPositional});
    }
    return signature;
}

const Signature::Parameter* Signature::parameter(std::string_view name) const {
    const auto found = std::ranges::find(parameters, name, &Parameter::name);
    return found == parameters.end() ? nullptr : &*found;
}

int Signature::positions() const {
    return static_cast<int>(std::ranges::count_if(parameters, &Parameter::isPositional));
}

} // namespace runsleuth
