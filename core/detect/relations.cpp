#include "core/detect/relations.h"

#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/patterns/table.h"

#include <fmt/core.h>

#include <bit>
#include <set>
#include <span>

namespace runsleuth {

namespace {

using Kind = Relation::Kind;
using Numbers = std::vector<std::int64_t>;

/// A message states its sizes first, and hints and addresses after.
constexpr std::size_t longestMessageRead = 400;
/// With more, as in a printed tensor, some would equal a setting by chance.
constexpr std::size_t mostNumbers = 12;
/// Smaller numbers are too common for it to mean anything that two are equal, or nearly.
constexpr std::int64_t leastForEquality = 8;
constexpr std::int64_t leastForNearness = 32;
/// People choose limits such as 512 and 1,000; a size that comes from the data is seldom so round.
constexpr std::int64_t leastRoundLimit = 64;
constexpr std::int64_t roundStep = 100;

struct Pair {
    std::int64_t smaller = 0;
    std::int64_t larger = 0;
};

Numbers numbersIn(const std::string& text) {
    static const Pattern digits(R"(\b\d{1,12}\b)");
    Numbers numbers;
    for (auto found = digits.groups(text, 0); !found.empty();
         found = digits.groups(text, static_cast<std::size_t>(found[0].data() - text.data()) + found[0].size()))
        numbers.push_back(parseInteger(found[0]).value_or(0));
    return numbers;
}

/// Without the numbers that are no sizes: addresses, versions, ranks and the like.
std::string sizesOnly(std::string_view message) {
    std::string text = collapseSpaces(message.substr(0, longestMessageRead));
    for (const PatternTable::Entry& entry : PatternTable::named("situation/not-sizes").entries)
        if (mayMatch(entry.pattern, lower(text)))
            text = entry.pattern.replaceAll(text, " ");
    return text;
}

/// The two sizes that disagree: the only two in the message, or the one place in which its two shapes differ.
std::optional<Pair> disagreeing(const Numbers& numbers) {
    if (numbers.size() % 2 != 0)
        return std::nullopt;
    const std::size_t axes = numbers.size() / 2;
    std::vector<Pair> differences;
    for (std::size_t axis = 0; axis < axes; ++axis)
        if (const auto [smaller, larger] = std::minmax(numbers[axis], numbers[axes + axis]); smaller != larger)
            differences.push_back({.smaller = smaller, .larger = larger});
    return differences.size() == 1 && differences.front().smaller > 1 ? std::optional(differences.front())
                                                                      : std::nullopt;
}

/// The elements that a reshape asks for, and those that it was given, which the message states last.
std::optional<Pair> elementsOfReshape(const Numbers& numbers) {
    if (numbers.size() < 2)
        return std::nullopt;
    double asked = 1;
    for (const std::int64_t size : std::span(numbers).first(numbers.size() - 1))
        asked *= static_cast<double>(size);
    const std::optional<std::int64_t> whole = wholeNumber(asked);
    return whole ? disagreeing({*whole, numbers.back()}) : std::nullopt;
}

bool isRound(std::int64_t number) {
    return number >= leastRoundLimit &&
           (std::has_single_bit(static_cast<std::uint64_t>(number)) || number % roundStep == 0);
}

std::optional<Relation> betweenSizes(const Pair& pair, std::string_view text) {
    const auto relation = [&](Kind kind, std::string sentence) {
        return Relation{.kind = kind, .number = pair.larger, .other = pair.smaller, .sentence = std::move(sentence)};
    };
    const auto [smaller, larger] = pair;
    if (PatternTable::named("situation/division").foundIn(text))
        return larger % smaller == 0
                   ? std::nullopt
                   : std::optional(relation(Kind::NoMultiple, fmt::format("{} is no multiple of {}", larger, smaller)));
    if (larger == smaller + 1)
        return relation(Kind::OneMore, fmt::format("{} is one more than {}", larger, smaller));
    if (larger == 2 * smaller)
        return relation(Kind::Double, fmt::format("{} is twice {}", larger, smaller));
    if (larger % smaller == 0)
        return relation(Kind::Multiple, fmt::format("{} is {} times {}", larger, larger / smaller, smaller));
    if (isRound(smaller) && !isRound(larger) && larger % leastRoundLimit != 0)
        return relation(Kind::PastRound,
                        fmt::format("{} is past {}, which is round enough to be a limit", larger, smaller));
    return std::nullopt;
}

std::optional<Relation> toSetting(std::int64_t number, const std::string& key, std::int64_t value) {
    const auto relation = [&](Kind kind, std::string_view how) {
        return Relation{.kind = kind,
                        .number = number,
                        .other = value,
                        .setting = key,
                        .sentence =
                            fmt::format("{} is {} `{}`{}", number, how, replaceAll(afterLast(key, '.'), "`", "'"),
                                        kind == Kind::Equal ? "" : fmt::format(" ({})", value))};
    };
    if (number == value && number >= leastForEquality)
        return relation(Kind::Equal, "the value of");
    if (std::min(number, value) < leastForNearness)
        return std::nullopt;
    if (number == value - 1)
        return relation(Kind::OneLess, "one less than");
    if (number == value + 1)
        return relation(Kind::OneMore, "one more than");
    return std::nullopt;
}

std::vector<Relation> toSettings(const Numbers& numbers, const Config& config, const std::vector<TracedName>& traced) {
    std::vector<Relation> relations;
    for (const TracedName& name : traced) {
        const std::optional<std::int64_t> value = name.value ? parseInteger(name.value->text) : std::nullopt;
        for (const std::int64_t number : std::set(numbers.begin(), numbers.end()))
            if (std::optional<Relation> relation = value ? toSetting(number, name.setting, *value) : std::nullopt)
                relations.push_back(std::move(*relation));
    }
    for (const auto& [key, entry] : config) {
        const std::optional<std::int64_t> value = parseInteger(entry.value.text);
        for (const std::int64_t number : std::set(numbers.begin(), numbers.end())) {
            std::optional<Relation> relation = value ? toSetting(number, key, *value) : std::nullopt;
            if (relation && PatternTable::named("situation/size-settings").foundIn(afterLast(key, '.')) &&
                std::ranges::count(relations, relation->sentence, &Relation::sentence) == 0)
                relations.push_back(std::move(*relation));
        }
    }
    return relations;
}

} // namespace

std::vector<Relation> relationsIn(std::string_view message, const Config& config,
                                  const std::vector<TracedName>& traced) {
    const std::string text = sizesOnly(message);
    const Numbers numbers = numbersIn(text);
    if (numbers.size() > mostNumbers || !PatternTable::named("situation/about-sizes").foundIn(text))
        return {};
    if (PatternTable::named("situation/reshape").foundIn(text)) {
        std::vector<Relation> relations = toSettings(numbers, config, traced);
        const std::optional<Pair> elements = contains(text, "-1") ? std::nullopt : elementsOfReshape(numbers);
        const bool divides = elements && elements->larger % elements->smaller == 0;
        // A short last batch leaves too few elements, and a further channel or axis a multiple of them.
        if (elements && elements->smaller == numbers.back())
            relations.push_back({.kind = Kind::NoMultiple,
                                 .number = elements->smaller,
                                 .other = elements->larger,
                                 .sentence = fmt::format("there are only {} of the {} elements that the shape needs",
                                                         elements->smaller, elements->larger)});
        else if (std::optional<Relation> between = divides ? betweenSizes(*elements, text) : std::nullopt)
            relations.push_back(std::move(*between));
        return relations;
    }
    // Where two sizes disagree, those that agree explain nothing.
    const std::optional<Pair> pair = disagreeing(numbers);
    std::vector<Relation> relations = toSettings(pair ? Numbers{pair->smaller, pair->larger} : numbers, config, traced);
    if (std::optional<Relation> between = pair ? betweenSizes(*pair, text) : std::nullopt)
        relations.push_back(std::move(*between));
    return relations;
}

} // namespace runsleuth
