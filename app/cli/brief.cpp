#include "core/report/brief.h"
#include "app/cli/terminal.h"
#include "core/library/last_good.h"

namespace runsleuth {

int briefCommand(const Arguments& arguments) {
    return withAnyLibrary(arguments, [&](Library& library) {
        const RunPtr run = openOne(library, arguments.paths.front());
        const RunPtr good =
            arguments.against.empty() ? lastGoodRun(library, *run) : openOne(library, arguments.against);
        print(briefOf(run, good, arguments.mostBytes.value_or(longestBrief), arguments.withSource).text);
        return Done;
    });
}

} // namespace runsleuth
