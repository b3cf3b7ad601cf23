// The description of a launch that `runsleuth record` leaves.
#include "core/base/numbers.h"
#include "core/base/strings.h"
#include "core/ingest/console/setting_scanner.h"
#include "core/ingest/formats/json_documents.h"
#include "core/ingest/formats/json_settings.h"
#include "core/model/pulse.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace runsleuth {

namespace {

constexpr std::int64_t microsecondsPerSecond = 1'000'000;

std::int64_t timeAt(const Json& json, const char* key) {
    const std::string text = textAt(json, key);
    std::string_view rest = text;
    return takeTimestamp(rest).value_or(unknown);
}

Json objectAt(const Json& json, const char* key) {
    return json.contains(key) && json[key].is_object() ? json[key] : Json::object();
}

/// So that the command can be pasted into a shell.
std::string quotedIfNeeded(const std::string& word) {
    static const Pattern plain(R"([\w@%+=:,./-]+)");
    return plain.matchesAll(word) ? word : "'" + replaceAll(word, "'", R"('\'')") + "'";
}

void readCommand(const Json& json, FactWriter& out) {
    std::vector<std::string> words;
    std::vector<std::string> quoted;
    for (const Json& word : json.value("command", Json::array())) {
        words.push_back(word.is_string() ? word.get<std::string>() : compactJson(word));
        quoted.push_back(quotedIfNeeded(words.back()));
    }
    out.facts.environment["command"] = join(quoted, " ");
    scanArguments(words, 0, out);
}

/// In the words that the rules know from other launchers.
std::optional<Ending> endingOf(const Json& json) {
    const std::optional<std::int64_t> status = parseInteger(textAt(json, "exit_status"));
    if (!status)
        return std::nullopt;
    const std::optional<std::int64_t> signal = parseInteger(textAt(json, "signal"));
    const std::string how =
        signal ? fmt::format(". Signal {} ({}) received", *signal, textAt(json, "signal_name")) : "";
    const char* memory =
        *status != 0 && textAt(json, "oom_kills_on_host") == "0" ? ". The kernel killed no process meanwhile" : "";
    return Ending{.failed = *status != 0,
                  .text = fmt::format("The command ended with exit code {}{}{}", *status, how, memory)};
}

} // namespace

bool readRecord(const Json& json, const ReadContext& context) {
    if (!json.is_object() || !json.contains("runsleuth_record"))
        return false;
    FactWriter& out = context.out;
    FileFacts& facts = out.facts;
    facts.format = recordFormatName;
    for (const char* key : {"os", "host", "python", "commit"})
        if (const std::string text = textAt(json, key); !text.empty())
            facts.environment[key] = text;
    if (json.value("uncommitted_changes", Json()) == true)
        facts.environment["uncommitted_changes"] = "true";
    readCommand(json, out);
    const Json variables = objectAt(json, "variables");
    for (const auto& entry : variables.items())
        out.addSetting(entry.key(), Value::parse(textAt(variables, entry.key().c_str())));
    const Json packages = objectAt(json, "packages");
    for (const auto& entry : packages.items())
        out.addPackage(entry.key(), textAt(packages, entry.key().c_str()));
    if (const std::int64_t limit = timeAt(json, "time_limit"); limit != unknown)
        out.addSetting("SLURM_JOB_END_TIME", Value::parse(std::to_string(limit / microsecondsPerSecond)));
    facts.seeTime(timeAt(json, "started"), true);
    facts.seeTime(timeAt(json, "ended"), true);
    facts.ending = endingOf(json);
    return true;
}

} // namespace runsleuth
