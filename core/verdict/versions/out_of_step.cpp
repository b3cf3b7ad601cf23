#include "core/verdict/versions/out_of_step.h"

#include "core/base/phrases.h"
#include "core/base/time.h"
#include "core/verdict/advice/options.h"
#include "core/verdict/versions/install_command.h"
#include "core/verdict/versions/installed.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

/// Libraries that follow each other catch up within weeks, so a quarter of a year is a real lag.
constexpr std::int64_t leastMonthsApart = 3;
constexpr double secondsInAMonth = 30.44 * 24 * 3600;

/// From the latest day that the one can be of to the earliest that the other can.
std::int64_t monthsOlder(const Installed& one, const Installed& other) {
    const bool mayBeLater = one.last + 1 == one.package->count() && (one.version.empty() || one.isLaterThanTheIndex());
    const bool mayBeEarlier = other.first == 0 && !other.package->placeOf(other.version);
    const auto from = parseDate(one.package->at(one.last).date, DateOrder::YearFirst);
    const auto to = parseDate(other.package->at(other.first).date, DateOrder::YearFirst);
    return from && to && !mayBeLater && !mayBeEarlier
               ? static_cast<std::int64_t>(secondsBetween(*from, *to) / secondsInAMonth)
               : 0;
}

std::string label(const Installed& installed) {
    const std::string& name = installed.package->name;
    if (installed.version.empty())
        return asCode(name + installed.range) + " (by the traceback's lines)";
    const std::optional<int> place = installed.package->placeOf(installed.version);
    return asCode(name + " " + installed.version) + (place ? " of " + installed.package->at(*place).date : "");
}

} // namespace

std::optional<Fix> bringIntoStep(const std::string& user, const std::string& used, const Environment& environment,
                                 const ReleaseIndex& index) {
    if (index.package(user) == nullptr || index.package(used) == nullptr)
        return std::nullopt;
    Installed older = Installed::of(*index.package(user), environment);
    Installed newer = Installed::of(*index.package(used), environment);
    if (!older.isKnown() || !newer.isKnown())
        return std::nullopt;
    if (monthsOlder(older, newer) < leastMonthsApart)
        std::swap(older, newer);
    const std::int64_t months = monthsOlder(older, newer);
    const Package& behind = *older.package;
    const Package& ahead = *newer.package;
    const std::optional<int> upgrade = behind.newestOn(ahead.at(newer.last).date);
    const std::optional<int> downgrade = ahead.newestOn(behind.at(older.last).date);
    // A library that has had no release since cannot catch up, so the other must go back.
    const bool canUpgrade = upgrade > older.last;
    if (months < leastMonthsApart || (!canUpgrade && !downgrade))
        return std::nullopt;

    const Installed& moved = canUpgrade ? older : newer;
    const std::string& name = moved.package->name;
    const std::string range = "==" + moved.package->at((canUpgrade ? upgrade : downgrade).value_or(0)).version;
    Fix fix{.title = fmt::format("{} {} to match {}", canUpgrade ? "Upgrade" : "Downgrade", asCode(name),
                                 asCode(canUpgrade ? ahead.name : behind.name)),
            .how =
                fmt::format("The failure lies between {} and {}, which is at least {} newer. Install {}, the version "
                            "of the other's time.",
                            label(older), label(newer), counted(months, "month"), asCode(name + range)),
            .command = installCommand(name, range, environment, index),
            .change = Change{.target = Change::Target::Package, .name = name, .to = Value::ofText(range)}};
    if (canUpgrade && downgrade)
        fix.how += fmt::format(" If it has to stay, downgrade to {}.",
                               asCode(ahead.name + "==" + ahead.at(*downgrade).version));
    if (!moved.version.empty())
        fix.change->from = Value::ofText(moved.version);
    return fix;
}

} // namespace runsleuth
