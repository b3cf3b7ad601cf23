#include "app/cli/terminal.h"
#include "core/report/documents.h"
#include "core/report/tables.h"

namespace runsleuth {

int compareCommand(const Arguments& arguments) {
    return withAnyLibrary(arguments, [&](Library& library) {
        const RunPtr a = openOne(library, arguments.paths.at(0));
        Comparison comparison = library.compared(a, openOne(library, arguments.paths.at(1)));
        if (!arguments.all)
            comparison.unchanged.clear();
        if (arguments.json)
            print(jsonOf(comparison));
        else
            print(comparisonPage(comparison, arguments.all));
        return Done;
    });
}

} // namespace runsleuth
