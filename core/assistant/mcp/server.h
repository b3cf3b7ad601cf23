#pragma once

#include "core/assistant/mcp/tools.h"

#include <iosfwd>

namespace runsleuth::mcp {

/// Speaks the Model Context Protocol, one message a line, until the input ends and all of it is answered. A request
/// that states its own version is served by that; `initialize` starts a session of one of the earlier versions.
void serve(RunFinder& runs, std::istream& input, std::ostream& output);

} // namespace runsleuth::mcp
