#include "core/verdict/versions/refusal.h"

#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/patterns/pattern.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

/// About a line of a terminal.
constexpr std::size_t mostParametersShown = 10;

} // namespace

std::optional<Refusal> Refusal::in(std::string_view message) {
    static const Pattern refused(
        R"(^(?P<scope>[\w.<>]*?)(?:(?P<owner>\w+)\.)?(?P<function>\w+)\(\) (?:)"
        R"(got an unexpected keyword argument '(?P<keyword>\w+)')"
        R"(|missing \d+ required \S+ arguments?: '(?P<missing>\w+)')"
        R"(|takes (?:from \d+ to )?(?P<taken>\d{1,3}) positional arguments? but (?P<given>\d{1,3}) ))");
    std::optional<Captures> parts = refused.capture(firstLine(message));
    if (!parts)
        return std::nullopt;
    Captures& named = *parts;
    Refusal refusal{.owner = named["owner"],
                    .function = named["function"],
                    .isNested = contains(named["scope"], "<locals>"),
                    .argument = named["keyword"] + named["missing"],
                    .taken = static_cast<int>(parseInteger(named["taken"]).value_or(0)),
                    .given = static_cast<int>(parseInteger(named["given"]).value_or(0))};
    if (named["keyword"].empty())
        refusal.kind = refusal.argument.empty() ? Kind::TooManyPositions : Kind::MissingArgument;
    return refusal;
}

std::string asWritten(std::string_view function, const Signature& signature) {
    std::vector<std::string> words;
    bool wasPositional = true;
    for (const Signature::Parameter& parameter : signature.parameters) {
        if (wasPositional && !parameter.isPositional)
            words.emplace_back("*");
        wasPositional = parameter.isPositional;
        words.push_back(std::string(parameter.name) + (parameter.isRequired ? "" : "=..."));
    }
    if (signature.takesAnyKeywords)
        words.emplace_back("**kwargs");
    if (words.size() > mostParametersShown) {
        words.resize(mostParametersShown);
        words.emplace_back("...");
    }
    return fmt::format("{}({})", function, join(words, ", "));
}

} // namespace runsleuth
