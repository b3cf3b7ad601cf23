#include "core/verdict/advice/changes.h"

#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/base/versions.h"
#include "core/knowledge/knowledge_base.h"
#include "core/verdict/advice/notation.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace runsleuth {

namespace {

struct Scaling {
    std::string_view name;
    double factor = 1;
};
constexpr std::array scalings{Scaling{.name = "tenth", .factor = 0.1}, Scaling{.name = "half", .factor = 0.5},
                              Scaling{.name = "less", .factor = 0.75}, Scaling{.name = "double", .factor = 2},
                              Scaling{.name = "tenfold", .factor = 10}};

/// What to do with one option.
struct Turn {
    std::string verb = "Set";
    std::optional<std::string> to; ///< Absent where only the direction is known.
    bool isDone = false;
};

Turn scaled(const RunOption& option, double factor) {
    Turn turn{.verb = factor < 1 ? "Lower" : "Raise"};
    const std::optional<double> from = option.setting == nullptr ? std::nullopt : option.setting->second.value.number();
    if (!from || !std::isfinite(*from) || *from < 0)
        return turn;
    if (*from != std::floor(*from)) {
        turn.to = fmt::format("{:.2g}", *from * factor);
    } else if (const std::optional<std::int64_t> whole = wholeNumber(std::floor(*from * factor)); whole && *whole > 0) {
        turn.to = std::to_string(*whole);
    } else {
        turn.isDone = factor < 1;
    }
    return turn;
}

/// Nothing where the option has no value for that direction.
std::optional<Turn> turnOf(const RunOption& option, const std::string& to) {
    if (const auto* const scaling = std::ranges::find(scalings, to, &Scaling::name); scaling != scalings.end())
        return scaled(option, scaling->factor);
    // A value that the rule meant to take from the message, and did not find, is still in its braces.
    if (to == "?" || to.starts_with('{'))
        return Turn{.verb = "Change"};
    std::string value = to;
    if (to == "on" || to == "off")
        value = to == "on" ? option.option.on : option.option.off;
    if (value.empty())
        return std::nullopt;
    return Turn{.to = value, .isDone = option.setting != nullptr && isSameValue(option.setting->second.value, value)};
}

std::string placeOf(const Change& change) {
    return asCode(change.file) + (change.line > 0 ? fmt::format(", line {}", change.line) : "");
}

std::string sentenceOf(const RunOption& option, const Turn& turn, bool withCompanions, const Change& change) {
    const LeverOption& named = option.option;
    const std::string name = asCode(spelling(named));
    std::string text;
    if (turn.to == "present" || turn.to == "absent")
        text = (turn.to == "present" ? "Add " : "Remove ") + name;
    else
        text = turn.verb + " " + name + (turn.to ? " to " + asCode(spelling(*turn.to, named.notation)) : "");
    if (withCompanions)
        for (const auto& [other, value] : named.with)
            text += fmt::format(" and {} to {}", asCode(other), asCode(spelling(value, named.notation)));
    if (!named.where.empty())
        text += " " + named.where;
    else if (option.stack != nullptr && option.stack->role != Stack::Role::Base)
        text += " in " + option.stack->title + "'s options";
    if (option.setting != nullptr)
        text += fmt::format("; it is {} in {}", asCode(option.setting->second.value.text), placeOf(change));
    else if (!change.file.empty())
        text += "; the command is in " + placeOf(change);
    else if (!turn.to && !named.byDefault.empty())
        text += "; the run does not record it, and its default is " + asCode(spelling(named.byDefault, named.notation));
    return text + ".";
}

Change changeOf(const RunOption& option, const Turn& turn) {
    Change change{.name = option.option.name};
    if (turn.to)
        change.to = Value::parse(turn.to == "present" || turn.to == "absent" ? (turn.to == "present" ? "true" : "false")
                                                                             : *turn.to);
    if (option.setting != nullptr) {
        change.from = option.setting->second.value;
        change.file = option.setting->second.file;
        change.line = option.setting->second.line;
    }
    return change;
}

void addEdit(Fix& fix, const RunOption& option, const Turn& turn, bool withCompanions, const Brief& brief) {
    fix.change = changeOf(option, turn);
    if (!turn.to)
        return;
    const Edit edit = editOf(option, *turn.to, withCompanions, brief.grounds.attempt);
    fix.change->diff = edit.diff;
    if (!edit.command.empty())
        fix.command = edit.command;
    if (!edit.script.empty()) {
        fix.change->file = edit.script;
        fix.change->line = edit.line;
    }
}

std::optional<Offer> withLever(Offer offer, const ChangeRule& change, const Brief& brief) {
    offer.lever = change.name;
    const Lever* lever = builtInLevers().lever(change.name);
    if (lever == nullptr)
        return offer;
    for (const RunOption& option : optionsFor(*lever, brief.scene, brief.grounds.attempt.config)) {
        const std::optional<Turn> turn = turnOf(option, change.to);
        if (!turn)
            continue;
        if (turn->isDone)
            return std::nullopt;
        Fix& fix = offer.fix;
        addEdit(fix, option, *turn, change.to == "on", brief);
        fix.how.insert(0, sentenceOf(option, *turn, change.to == "on", fix.change.value_or(Change())) + " ");
        if (option.stack != nullptr)
            fix.sources.push_back({.url = option.option.url,
                                   .shows = "Defines " + asCode(option.option.name) + ".",
                                   .title = "The source of the option"});
        break;
    }
    return offer;
}

std::optional<Offer> withSetting(Offer offer, const ChangeRule& change, const Brief& brief) {
    const RunOption option{.option = {.name = change.name},
                           .setting = recordedSetting(brief.grounds.attempt.config, change.name)};
    const Turn turn = turnOf(option, change.to).value_or(Turn{.to = change.to});
    if (turn.isDone)
        return std::nullopt;
    // Where the run does not record it, nothing says how it is written, and the fix's own words have to do.
    if (option.setting == nullptr) {
        offer.fix.change = changeOf(option, turn);
        return offer;
    }
    addEdit(offer.fix, option, turn, false, brief);
    offer.fix.how += fmt::format(" {} is {} in {}.", asCode(change.name), asCode(option.setting->second.value.text),
                                 placeOf(offer.fix.change.value_or(Change())));
    return offer;
}

std::optional<Offer> withPackage(Offer offer, const ChangeRule& change, const Brief& brief) {
    Change made{.target = Change::Target::Package, .name = change.name, .to = Value::ofText(change.to)};
    if (const std::string version = brief.grounds.attempt.environment.version(change.name); !version.empty()) {
        if (versionIsIn(version, change.to))
            return std::nullopt;
        made.from = Value::ofText(version);
        offer.fix.how += fmt::format(" This run has {} {}.", change.name, asCode(version));
    }
    offer.fix.change = std::move(made);
    return offer;
}

} // namespace

std::optional<Offer> withChange(Offer offer, const ChangeRule& change, const Brief& brief) {
    if (change.target == ChangeRule::Target::Lever)
        return withLever(std::move(offer), change, brief);
    return change.target == ChangeRule::Target::Setting ? withSetting(std::move(offer), change, brief)
                                                        : withPackage(std::move(offer), change, brief);
}

} // namespace runsleuth
