#include "core/record/task.h"

#include "core/base/errors.h"
#include "core/base/hash.h"
#include "core/base/numbers.h"
#include "core/base/paths.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/base/time.h"
#include "core/platform/host.h"
#include "core/platform/permissions.h"
#include "core/record/asking.h"

#include <fmt/core.h>

#include <array>

namespace runsleuth {

namespace {

namespace fs = std::filesystem;

/// The names of one launcher's variables.
struct Launcher {
    const char* sign = nullptr; ///< Only its tasks have this one.
    const char* rank = nullptr;
    const char* localRank = nullptr;
    const char* size = nullptr;
    const char* hosts = "";
    std::array<const char*, 3> launch; ///< Together, they tell one launch from the next.
};

/// Innermost first, since a task inherits the variables of the launchers around its own.
constexpr std::array launchers{
    Launcher{"TORCHELASTIC_RUN_ID",
             "RANK",
             "LOCAL_RANK",
             "WORLD_SIZE",
             "",
             {"TORCHELASTIC_RUN_ID", "MASTER_PORT", "TORCHELASTIC_RESTART_COUNT"}},
    Launcher{"OMPI_COMM_WORLD_RANK",
             "OMPI_COMM_WORLD_RANK",
             "OMPI_COMM_WORLD_LOCAL_RANK",
             "OMPI_COMM_WORLD_SIZE",
             "",
             {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "SLURM_JOB_ID"}},
    Launcher{"SLURM_PROCID",
             "SLURM_PROCID",
             "SLURM_LOCALID",
             "SLURM_NTASKS",
             "SLURM_NNODES",
             {"SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT"}},
};
constexpr std::size_t hashInName = 8;

bool startsRanksItself(const std::vector<std::string>& command) {
    return std::ranges::any_of(command, [](const std::string& word) {
        return isOneOf(baseName(word), {"torchrun", "torch.distributed.run", "torch.distributed.launch", "accelerate",
                                        "deepspeed", "srun", "mpirun", "mpiexec"});
    });
}

fs::path attemptFolder(const fs::path& run, std::int64_t number) {
    return run / fmt::format("attempt_{}", number);
}

/// 0 where there is none.
std::int64_t lastAttemptIn(const fs::path& run) {
    constexpr std::string_view prefix = "attempt_";
    std::int64_t last = 0;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(run, ignored))
        if (const std::string name = entry.path().filename(); name.starts_with(prefix))
            last = std::max(last, parseInteger(name.substr(prefix.size())).value_or(0));
    return last;
}

/// The folder appears with its mark or not at all, so tasks that race for it agree on whose it is.
void makeUnlessThere(const fs::path& attempt, const std::string& mark) {
    std::error_code failure;
    if (fs::exists(attempt, failure))
        return;
    const fs::path draft = attempt.parent_path() / (".new-" + newUuid());
    createPrivateFolder(draft / mark);
    fs::rename(draft, attempt, failure);
    std::error_code ignored;
    fs::remove_all(draft, ignored);
    if (failure && failure != std::errc::directory_not_empty && failure != std::errc::file_exists)
        throw Error(attempt.string() + ": " + failure.message());
}

} // namespace

std::string LaunchTask::logName() const {
    return (label.empty() ? "output" : label) + ".log";
}

std::string LaunchTask::fileName(std::string_view stem, std::string_view extension) const {
    return fmt::format("{}{}{}.{}", stem, label.empty() ? "" : ".", label, extension);
}

LaunchTask taskOf(const std::vector<std::string>& command, const Variables& variables) {
    const auto number = [&](const char* name) { return parseInteger(valueOf(variables, name)).value_or(0); };
    const std::int64_t job = number("SLURM_JOB_ID");
    const auto* const launcher =
        std::ranges::find_if(launchers, [&](const Launcher& each) { return variables.contains(each.sign); });
    if (launcher == launchers.end() || number(launcher->size) < 2)
        return {};
    LaunchTask task{.isFirst = number(launcher->rank) == 0, .isFirstOnHost = number(launcher->localRank) == 0};
    for (const char* name : launcher->launch)
        task.launch += valueOf(variables, name) + "/";
    // A restart is another launch of the same run.
    task.launchName =
        job > 0
            ? fmt::format("job-{}.{}", job, number("SLURM_STEP_ID"))
            : "launch-" + hexHashOf(valueOf(variables, launcher->launch[0]) + valueOf(variables, launcher->launch[1]))
                              .substr(0, hashInName);
    // One task on each host usually starts a process for each GPU. So may a batch script, which is task 0 of no step.
    const bool isBatchScript = launcher == &launchers.back() && task.isFirst && !variables.contains("SLURM_STEP_ID");
    if (isBatchScript)
        task.launchName.clear();
    const bool isNode =
        isBatchScript || startsRanksItself(command) || number(launcher->hosts) == number(launcher->size);
    task.label = fmt::format("{}{}", isNode ? "node" : "rank", number(launcher->rank));
    return task;
}

fs::path defaultRecordFolder(const LaunchTask& task, std::int64_t now, int process) {
    const std::string time = replaceAll(isoTime(now), ":", "-");
    return fs::path("recorded-runs") /
           (task.launchName.empty() ? fmt::format("{}-{}", time, process) : task.launchName);
}

fs::path claimAttempt(const fs::path& run, const LaunchTask& task) {
    const std::string mark = ".launch-" + (task.launch.empty() ? newUuid() : hexHashOf(task.launch));
    createPrivateFolder(run);
    for (std::int64_t number = lastAttemptIn(run);; ++number) {
        const fs::path attempt = attemptFolder(run, number);
        makeUnlessThere(attempt, mark);
        // A launcher may give two launches the same name, and the task's log is then there already.
        if (std::error_code absent; fs::exists(attempt / mark, absent) && createPrivateFile(attempt / task.logName()))
            return attempt;
    }
}

} // namespace runsleuth
