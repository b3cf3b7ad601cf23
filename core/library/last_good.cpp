#include "core/library/last_good.h"

namespace runsleuth {

RunPtr lastGoodRun(Library& library, const Run& run) {
    if (run.status == Status::Completed && run.diagnoses.empty())
        return nullptr;
    for (int number = run.launch - 1; number > 0; --number)
        if (const Launch& launch = run.launches.at(number - 1);
            launch.status == Status::Completed && launch.cause.empty())
            return library.load(run.entry.id, number);
    const std::optional<RunEntry> similar = library.similarSuccess(run);
    return similar ? library.load(similar->id) : nullptr;
}

} // namespace runsleuth
