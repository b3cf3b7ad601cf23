#include "tests/support/rank_samples.h"

#include "tests/support/samples.h"

#include <fmt/core.h>

namespace runsleuth::test {

Texts::value_type flightDump(int rank, const std::vector<std::vector<int>>& groups,
                             const std::vector<SampleCollective>& issued) {
    const auto nameOf = [&](int id) { return std::to_string(id == 0 ? 0 : (10'000 * id) + groups.at(id).front()); };
    const auto kindOf = [](int id) { return id == 0 ? "default_pg" : fmt::format("mesh_{}", id); };
    nlohmann::json dump{{"version", "2.9"}, {"entries", nlohmann::json::array()}};
    for (int id = 0; id < std::ssize(groups); ++id) {
        dump["pg_config"][nameOf(id)] = {{"desc", kindOf(id)}, {"ranks", nlohmann::json(groups[id]).dump()}};
        dump["pg_status"][std::to_string(id)] = {{"last_enqueued_collective", 0}, {"last_completed_collective", 0}};
    }
    for (const SampleCollective& each : issued) {
        nlohmann::json& status = dump["pg_status"][std::to_string(each.group)];
        const int number = status["last_enqueued_collective"].get<int>() + 1;
        status["last_enqueued_collective"] = number;
        if (each.completed)
            status["last_completed_collective"] = number;
        dump["entries"].push_back(
            {{"pg_id", each.group},
             {"process_group", nlohmann::json::array({nameOf(each.group), kindOf(each.group)})},
             {"collective_seq_id", number},
             {"p2p_seq_id", 0},
             {"profiling_name", fmt::format("nccl:{}", each.name)},
             {"input_sizes", {{each.elements}}},
             {"state", each.completed ? "completed" : "scheduled"},
             {"frames",
              {{{"name", each.name},
                {"filename", "/x/site-packages/torch/distributed/distributed_c10d.py"},
                {"line", 9}},
               {{"name", "step"}, {"filename", "/srv/proj/train.py"}, {"line", 20 + each.group}}}}});
    }
    return {fmt::format("trace_rank_{}.json", rank), dump.dump()};
}

std::string watchdogTimeout(int rank, int group, const std::string& work) {
    return fmt::format(
        "[rank{0}]:[E301 10:30:00.000000000 ProcessGroupNCCL.cpp:683] [Rank {1}] Watchdog caught collective operation "
        "timeout: WorkNCCL({3}, Timeout(ms)=600000) ran for 600002 milliseconds before timing out.\n"
        "[rank{0}]:[E301 10:30:00.000000000 ProcessGroupNCCL.cpp:2241] [PG ID {2} PG GUID {2} Rank {1}]  failure "
        "detected by watchdog at work sequence id: 54\n",
        rank, group == 0 ? rank : rank % 2, group, work);
}

std::string timedSteps(int ranks, int first, int last, const std::function<double(int rank)>& secondsOf,
                       int lateBySeconds) {
    std::string log;
    for (int step = first; step <= last; ++step) {
        const int seconds = (10 * step) + lateBySeconds;
        for (int rank = 0; rank < ranks; ++rank)
            log += fmt::format(
                "node{:03}: [rank{}]: 2025-03-01 10:{:02}:{:02} step {} | loss {:.3f} | step_time {:.2f} s\n", rank / 8,
                rank, seconds / 60, seconds % 60, step, 1 + (1.0 / step), secondsOf(rank));
    }
    return log;
}

std::string torchrunSummary(const std::string& host, const std::vector<SampleExit>& exits) {
    std::string text = traceback("torch.distributed.elastic.multiprocessing.errors.ChildFailedError: ") +
                       "=====\ntrain.py FAILED\nFailures:\n";
    for (const SampleExit& exit : exits)
        text += fmt::format(
            "{}[1]:\n  time      : 2025-03-01_10:31:00\n  host      : {}\n  rank      : {} (local_rank: {})\n"
            "  exitcode  : {} (pid: {})\n  error_file: <N/A>\n",
            &exit == &exits.back() ? "Root Cause (first observed failure):\n" : "", host, exit.rank, exit.localRank,
            exit.code, 1000 + exit.rank);
    return text + "=====\n";
}

} // namespace runsleuth::test
