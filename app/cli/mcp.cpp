#include "app/cli/terminal.h"
#include "core/assistant/mcp/server.h"

#include <iostream>

namespace runsleuth {

int mcpCommand(const Arguments& arguments) {
    mcp::RunFinder runs(arguments.roots.empty() ? std::vector<std::string>{"."} : arguments.roots,
                        libraryOptionsOf(arguments));
    std::ranges::for_each(runs.problems(), warn);
    mcp::serve(runs, std::cin, std::cout);
    return Done;
}

} // namespace runsleuth
