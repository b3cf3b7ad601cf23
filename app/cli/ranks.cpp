#include "core/library/ranks.h"
#include "app/cli/terminal.h"
#include "core/report/ranks.h"

#include <nlohmann/json.hpp>

namespace runsleuth {

int ranksCommand(const Arguments& arguments) {
    return withAnyLibrary(arguments, [&](Library& library) {
        const RankReport report = ranksOf(*openOne(library, arguments.paths.front()), terminalTask());
        if (arguments.json)
            print(textOf(documentOf(report)));
        else
            print(ranksPage(report, arguments.all));
        return Done;
    });
}

} // namespace runsleuth
