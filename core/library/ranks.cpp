#include "core/library/ranks.h"

#include "core/verdict/ranks/rank_report.h"

namespace runsleuth {

RankReport ranksOf(const Run& run, const Task& task) {
    return rankReportOf(run, task);
}

} // namespace runsleuth
