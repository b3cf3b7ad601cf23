#pragma once

#include "tests/support/sandbox.h"

/// What the ranks of a job print and dump.
namespace runsleuth::test {

struct SampleCollective {
    int group = 0; ///< Its local id.
    std::string_view name = "all_reduce";
    int elements = 8;
    bool completed = true;
};

/// A flight-recorder dump, as NCCL writes it in JSON. `groups` has the members of each, by local id.
Texts::value_type flightDump(int rank, const std::vector<std::vector<int>>& groups,
                             const std::vector<SampleCollective>& issued);
/// The two lines that NCCL's watchdog prints on a timeout.
std::string watchdogTimeout(int rank, int group = 0,
                            const std::string& work = "SeqNum=54, OpType=ALLREDUCE, NumelIn=8");
/// Lines of every rank, eight to a host, with a time and a step time. `secondsOf` gives a rank's.
std::string timedSteps(int ranks, int first, int last, const std::function<double(int rank)>& secondsOf,
                       int lateBySeconds = 0);

struct SampleExit {
    int rank = 0;
    int localRank = 0;
    int code = 1;
};
/// torchrun's closing error, with the last as its root cause. A process's id is 1000 more than its rank.
std::string torchrunSummary(const std::string& host, const std::vector<SampleExit>& exits);

} // namespace runsleuth::test
