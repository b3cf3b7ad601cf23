#include "core/ingest/console/rank_exits.h"

#include "core/base/numbers.h"
#include "core/base/strings.h"
#include "core/patterns/pattern.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

/// More processes than any job has; a log that is restarted for ever keeps the latest.
constexpr std::size_t mostExits = 65'536;

std::int64_t numberIn(std::string_view digits) {
    return parseInteger(digits).value_or(0);
}

std::string launcherOf(const LexedLine& line) {
    return fmt::format("{} {}", line.label, line.rank.value_or(-1));
}

} // namespace

const Cue rankExitCue({"closing signal", "forcefully exiting via", "first observed failure",
                       "host      :", "(local_rank: ", "exitcode  :"});

void ExitReader::read(const LexedLine& line, FileFacts& facts) {
    static const Pattern signalled(R"((Sending|Unable to shutdown) process (\d{1,9}) (?:closing signal|via ))");
    static const Pattern host(R"(^host +: ([\w.-]{1,200})$)");
    static const Pattern rank(R"(^rank +: (\d{1,6}) \(local_rank: (\d{1,6})\))");
    static const Pattern code(R"(^exitcode +: (-?\d{1,9}) \(pid: (\d{1,9})\))");
    const std::string_view text = trim(line.body);
    const std::string launcher = launcherOf(line);
    if (handled.size() + drafts.size() > mostExits)
        *this = {};

    if (const auto stop = signalled.groups(text); !stop.empty()) {
        handled[fmt::format("{} {}", launcher, stop[2])] =
            stop[1] == "Sending" ? RankExit::Handling::Signalled : RankExit::Handling::Forced;
    } else if (text.starts_with("Root Cause (first observed failure)")) {
        drafts[launcher] = {.listedAsRootCause = true};
    } else if (const auto name = host.groups(text); !name.empty()) {
        drafts[launcher].host = name[1];
    } else if (const auto ranks = rank.groups(text); !ranks.empty()) {
        RankExit& draft = drafts[launcher];
        draft.rank = static_cast<int>(numberIn(ranks[1]));
        draft.localRank = static_cast<int>(numberIn(ranks[2]));
        draft.line = line.number;
    } else if (const auto ending = code.groups(text); !ending.empty()) {
        auto draft = drafts.extract(launcher);
        if (draft.empty() || draft.mapped().line == 0)
            return;
        RankExit& exit = draft.mapped();
        exit.code = static_cast<int>(numberIn(ending[1]));
        exit.pid = numberIn(ending[2]);
        if (const auto how = handled.extract(fmt::format("{} {}", launcher, ending[2])); !how.empty())
            exit.handling = how.mapped();
        exit.line = line.number;
        exit.time = facts.lastTime;
        if (facts.exits.size() >= mostExits)
            facts.exits.erase(facts.exits.begin(), facts.exits.begin() + (mostExits / 2));
        facts.exits.push_back(std::move(exit));
    }
}

} // namespace runsleuth
