#include "core/record/description.h"

#include "core/base/errors.h"
#include "core/base/numbers.h"
#include "core/base/time.h"
#include "core/record/asking.h"

#include <nlohmann/json.hpp>

#include <cerrno>
#include <fstream>

namespace runsleuth {

namespace {

using Document = nlohmann::ordered_json;

Document textOrNull(const std::string& text) {
    return text.empty() ? Document() : Document(text);
}

std::string jsonOf(const Description& description) {
    const std::optional<JobEnd>& end = description.end;
    const std::optional<bool>& changed = description.hasUncommittedChanges;
    const bool wasKilled = end && end->signal != 0;
    const Document document{
        {"runsleuth_record", 1},
        {"command", description.command},
        {"folder", description.folder},
        {"host", description.host},
        {"os", description.system},
        {"started", isoTime(description.started)},
        {"ended", end ? Document(isoTime(description.ended)) : Document()},
        {"exit_status", end ? Document(end->exitStatus) : Document()},
        {"signal", wasKilled ? Document(end->signal) : Document()},
        {"signal_name", wasKilled ? Document(nameOfSignal(end->signal)) : Document()},
        {"oom_kills_on_host", description.killsForMemory ? Document(*description.killsForMemory) : Document()},
        {"time_limit", description.timeLimit ? Document(isoTime(*description.timeLimit)) : Document()},
        {"commit", textOrNull(description.commit)},
        {"uncommitted_changes", changed ? Document(*changed) : Document()},
        {"variables", description.variables},
        {"python", description.python ? Document(description.python->version) : Document()},
        {"packages", description.python ? Document(description.python->packages) : Document()}};
    return document.dump(2, ' ', false, Document::error_handler_t::replace) + "\n";
}

} // namespace

void write(const Description& description, const std::filesystem::path& file) {
    // Readers skip a file of this name. It is not synced, which on a disk that is taking a checkpoint lasts minutes.
    const std::filesystem::path draft = file.string() + ".swp";
    std::ofstream out(draft, std::ios::binary);
    out << jsonOf(description);
    out.close();
    std::error_code failure(out ? 0 : errno, std::generic_category());
    if (out)
        std::filesystem::rename(draft, file, failure);
    if (std::error_code ignored; !out || failure) {
        std::filesystem::remove(draft, ignored);
        throw Error(failure.message());
    }
}

std::string presentCommit() {
    return answerOf({"git", "rev-parse", "--verify", "HEAD"}).value_or("");
}

std::optional<bool> hasUncommittedChanges() {
    // It takes no lock that the user's own git could trip over, and starts no monitor.
    const std::optional<std::string> changes = answerOf(
        {"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "status", "--porcelain", "--untracked-files=no"});
    return changes ? std::optional(!changes->empty()) : std::nullopt;
}

std::optional<std::int64_t> slurmTimeLimit(const Variables& variables) {
    std::string seconds = valueOf(variables, "SLURM_JOB_END_TIME");
    if (const auto job = parseInteger(valueOf(variables, "SLURM_JOB_ID")); job > 0 && seconds.empty())
        seconds = answerOf({"env", "SLURM_TIME_FORMAT=%s", "squeue", "--noheader", "--format=%e",
                            "--jobs=" + std::to_string(*job)})
                      .value_or("");
    const std::int64_t time = timeFromNumber(parseNumber(seconds).value_or(0));
    return time == unknown ? std::nullopt : std::optional(time);
}

} // namespace runsleuth
