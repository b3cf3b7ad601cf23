#include "core/series/parameter_count.h"

#include "core/base/numbers.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

/// Outside these, a figure is in some other unit, or counts tensors.
constexpr double fewestParameters = 1e4;
constexpr double mostParameters = 1e13;
/// One model's count differs by this much when it is rounded, or its vocabulary is padded.
constexpr double sameModel = 1.02;

/// `1,024`, `7.24B`, `223 M`
std::optional<double> parseCount(std::string_view printed, double scale) {
    static const std::map<char, double> suffixes{{'k', 1e3}, {'m', 1e6}, {'b', 1e9}};
    std::string text = lower(replaceAll(printed, ",", ""));
    if (!text.empty() && (suffixes.contains(text.back()) || text.back() == '.')) {
        scale = text.back() == '.' ? scale : suffixes.at(text.back());
        text.pop_back();
    }
    const double count = parseNumber(trim(text)).value_or(0) * scale;
    return count >= fewestParameters && count <= mostParameters ? std::optional(count) : std::nullopt;
}

std::vector<double> countsIn(const std::vector<Captures>& matches, const std::string& group, double scale = 1) {
    std::vector<double> counts;
    for (const Captures& match : matches)
        if (const auto found = match.find(group); found != match.end())
            if (const std::optional<double> count = parseCount(found->second, scale))
                counts.push_back(*count);
    return counts;
}

ParameterCount loggedCount(const TrainingSigns& signs) {
    ParameterCount count;
    const auto take = [&](std::optional<double>& into, const std::vector<double>& counts) {
        if (into || counts.empty())
            return;
        into = std::ranges::max(counts);
        count.differs = count.differs || *into > sameModel * std::ranges::min(counts);
    };
    for (const PatternTable::Entry& entry : PatternTable::named("training/parameters").entries) {
        const std::vector<Captures> matches = signs.matches(entry.pattern);
        if (const std::vector<double> shards = countsIn(matches, "shard"); !shards.empty())
            return {.total = std::ranges::max(shards), .isOfOneDevice = true};
        take(count.total, countsIn(matches, "total"));
        take(count.total, countsIn(matches, "millions", 1e6));
        take(count.trainable, countsIn(matches, "trainable"));
    }
    return count;
}

/// Norms and biases are left out: they are under a thousandth of a model that is large enough to matter.
ParameterCount countByDimensions(const TrainingSigns& signs) {
    const auto size = [&](std::string_view label, double otherwise = 0) {
        const std::optional<std::int64_t> count = signs.countOf(label);
        return count ? static_cast<double>(*count) : otherwise;
    };
    const double hidden = size("hidden");
    const double table = hidden > 0 ? size("vocabulary") * hidden : 0;
    if (table == 0 || size("layers") == 0 || signs.has("other-parts"))
        return {};
    if (signs.has("gpt-2"))
        // Four matrices of attention, and two of four times their size.
        return {.total = table + (size("positions") * hidden) + (size("layers") * 12 * hidden * hidden),
                .embeddings = table};
    const double heads = size("heads");
    if (!signs.has("gated") || heads == 0 || size("inner") == 0)
        return {};
    const double attention = 2 * hidden * size("head", hidden / heads) * (heads + size("kv-heads", heads));
    const double embeddings = signs.has("tied") ? table : 2 * table;
    return {.total = embeddings + (size("layers") * (attention + (3 * hidden * size("inner")))),
            .embeddings = embeddings};
}

} // namespace

ParameterCount parameterCountOf(const TrainingSigns& signs) {
    ParameterCount count = loggedCount(signs);
    const ParameterCount reckoned = count.isOfOneDevice ? ParameterCount() : countByDimensions(signs);
    count.embeddings = reckoned.embeddings;
    if (!count.total && reckoned.total) {
        count.total = std::max(reckoned.total, count.trainable);
        count.isFromDimensions = count.total != count.trainable;
    }
    return count;
}

std::string readableCount(double count) {
    if (count >= 1e9)
        return fmt::format("{:.2f} billion", count / 1e9);
    return count >= 1e6 ? fmt::format("{:.1f} million", count / 1e6) : fmt::format("{:.0f}", count);
}

} // namespace runsleuth
