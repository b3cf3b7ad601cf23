// What users record about runs and their launches.
#include "core/base/numbers.h"
#include "core/base/phrases.h"
#include "core/base/strings.h"
#include "core/base/time.h"
#include "core/library/history.h"
#include "core/library/keeper.h"
#include "core/library/library.h"
#include "core/library/stored_opinion.h"
#include "core/model/fixes.h"

#include <fmt/core.h>

#include <ranges>

namespace runsleuth {

namespace {

using Kind = Annotation::Kind;

Anchor anchorOf(const Run& run) {
    return {.file = run.attempts.back().file, .line = run.attempts.back().firstLine};
}

int ordinalOf(const Run& run) {
    return static_cast<int>(run.attempts.size()) - 1;
}

void annotate(Store& store, const Run& run, Kind kind, std::string value) {
    store.annotate(run.recording, {.anchor = anchorOf(run),
                                   .launch = ordinalOf(run),
                                   .kind = kind,
                                   .value = std::move(value),
                                   .made = currentTime()});
}

/// Among those that it offers, those of its second opinion, and those that it has set aside as tried in vain.
std::optional<Fix> fixWithId(const Run& run, std::string_view id) {
    const std::vector<Fix> fixes = allFixesOf(run.diagnoses);
    if (const auto fix = std::ranges::find(fixes, id, &Fix::id); fix != fixes.end())
        return *fix;
    for (const OpinionFix& fix : run.opinion.value_or(Opinion()).fixes)
        if (fix.id == id)
            return fix.asFix();
    if (const auto tried = std::ranges::find(run.outcomes, id, &FixOutcome::fixId); tried != run.outcomes.end())
        return Fix{.id = tried->fixId, .title = tried->title, .how = tried->how};
    return std::nullopt;
}

struct Showing {
    int launch = 0;
    std::int64_t time = 0;
    std::string ids;
};

/// The last time that fixes were numbered for the user: those of one launch, or for 0 those of any.
std::optional<Showing> lastShowing(const Store& store, std::int64_t run, int onlyLaunch) {
    std::optional<Showing> last;
    int number = 0;
    for (const StoredLaunch& launch : store.launches(run)) {
        if (++number != onlyLaunch && onlyLaunch != 0)
            continue;
        for (const Annotation& each : store.annotations(launch.recording))
            if (each.kind == Kind::ShownFixes && each.launch == launch.ordinal && (!last || each.made >= last->time))
                last = {.launch = number, .time = each.made, .ids = each.value};
    }
    return last;
}

} // namespace

void Library::rename(const RunEntry& entry, const std::string& name) {
    writableStore(entry).rename(entry.id, name);
}

void Library::setTag(const RunEntry& entry, const std::string& tag, bool present) {
    if (tag.empty() || std::ranges::any_of(tag, isSpace))
        throw Error("a tag is one word, and `" + tag + "` is not");
    writableStore(entry).setTag(entry.id, tag, present);
}

void Library::setNote(const Run& run, const std::string& note) {
    annotate(writableStore(run.entry), run, Kind::Note, note);
}

void Library::setFigures(const Run& run, const EnteredFigures& figures) {
    Store& store = writableStore(run.entry);
    annotate(store, run, Kind::BatchSize, figures.batchSize > 0 ? std::to_string(*figures.batchSize) : "");
    annotate(store, run, Kind::CapacityBytes, figures.capacityBytes > 0.0 ? exactNumber(*figures.capacityBytes) : "");
    m_main->judge(run.entry.id, Task());
}

void Library::setOpinion(const Run& run, const Opinion& opinion) {
    annotate(writableStore(run.entry), run, Kind::Opinion, storedFormOf(opinion));
}

void Library::recordOutcome(const Run& run, const Fix& fix, std::optional<bool> worked) {
    Store& store = writableStore(run.entry);
    if (!worked) {
        store.removeOutcome(run.recording, ordinalOf(run), fix.id);
        return;
    }
    if (run.entry.fingerprint.empty())
        throw Error(run.entry.name + ": the run has no failure to fix");
    store.recordOutcome(run.recording, {.anchor = anchorOf(run),
                                        .launch = ordinalOf(run),
                                        .outcome = {.fingerprint = run.entry.fingerprint,
                                                    .fixId = fix.id,
                                                    .title = fix.title,
                                                    .how = fix.how,
                                                    .worked = *worked}});
}

OfferedFix Library::recordFixedBy(const RunPtr& failed, const RunPtr& fixed) {
    const bool isRerun = failed->entry.id == fixed->entry.id;
    int number = isRerun ? std::min(failed->launch, fixed->launch - 1) : failed->launch;
    while (number > 0 && failed->launches.at(number - 1).cause.empty())
        --number;
    if (number == 0)
        throw Error(failed->entry.name + ": the run has no earlier failure to fix");
    const RunPtr launch = number == failed->launch ? failed : load(failed->entry.id, number);
    if (fixed->entry.fingerprint == launch->entry.fingerprint)
        throw Error(fixed->entry.name + ": it has the same failure, so it cannot be the fix");
    OfferedFix offered{.launch = launch, .fix = changesAsFix(*launch, *fixed)};
    recordOutcome(*launch, offered.fix, true);
    return offered;
}

OfferedFix Library::findFix(const RunPtr& run, bool launchWasNamed, const std::string& name) {
    const auto launchNumbered = [&](int number) { return number == run->launch ? run : load(run->entry.id, number); };
    const std::string& runName = run->entry.name;
    const std::optional<std::int64_t> number = parseInteger(name);
    if (!number) {
        for (const Launch& each : std::views::reverse(run->launches)) {
            if (each.cause.empty() || (launchWasNamed && each.number != run->launch))
                continue;
            const RunPtr launch = launchNumbered(each.number);
            if (const std::optional<Fix> fix = fixWithId(*launch, name))
                return {.launch = launch, .fix = *fix};
        }
        throw Error(fmt::format("{}: it has no fix {}; `runsleuth diagnose --json` gives their ids", runName, name));
    }
    const std::optional<Showing> showing =
        lastShowing(keeperOf(run->entry.id).store(), run->entry.id, launchWasNamed ? run->launch : 0);
    if (!showing) {
        // With one launch, the only list that the user can have seen is the present one.
        if (run->launches.size() > 1)
            throw Error(fmt::format("{}: it was launched {}, and no fixes were shown for {}; `runsleuth diagnose "
                                    "id={}@N` numbers those of launch N",
                                    runName, counted(std::ssize(run->launches), "time"),
                                    launchWasNamed ? "that launch" : "any", run->entry.id));
        if (const std::vector<Fix> fixes = allFixesOf(run->diagnoses); *number >= 1 && *number <= std::ssize(fixes))
            return {.launch = run, .fix = fixes[*number - 1]};
    } else if (const std::vector<std::string_view> ids = split(showing->ids, '\n');
               *number >= 1 && *number <= std::ssize(ids)) {
        const RunPtr launch = launchNumbered(showing->launch);
        if (const std::optional<Fix> fix = fixWithId(*launch, ids[*number - 1]))
            return {.launch = launch, .fix = *fix};
        throw Error(fmt::format(
            "{}: the verdict has changed since fix {} was shown; `runsleuth diagnose` numbers the fixes anew", runName,
            name));
    }
    throw Error(fmt::format("{}: no fix {} was shown for it; `runsleuth diagnose --all` numbers them", runName, name));
}

void Library::noteShown(const Run& run, const std::vector<Fix>& numbered) {
    if (numbered.empty() || !run.entry.isKept)
        return;
    std::vector<std::string> ids;
    std::ranges::transform(numbered, std::back_inserter(ids), &Fix::id);
    try {
        Store& store = writableStore(run.entry);
        const std::optional<Showing> last = lastShowing(store, run.entry.id, 0);
        // A shorter showing of the same list leaves the further numbers good.
        if (!last || last->launch != run.launch || !(last->ids + "\n").starts_with(join(ids, "\n") + "\n"))
            annotate(store, run, Kind::ShownFixes, join(ids, "\n"));
    } catch (const LibraryError&) { // NOLINT(bugprone-empty-catch): no mark can be written there either.
    }
}

void Library::noteOpened(const RunEntry& entry) {
    try {
        if (entry.isKept)
            writableStore(entry).touch(entry.id);
    } catch (const LibraryError&) { // NOLINT(bugprone-empty-catch): it only orders the list.
    }
}

} // namespace runsleuth
