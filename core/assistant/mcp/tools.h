#pragma once

#include "core/assistant/mcp/run_finder.h"
#include "core/report/documents.h"

/// The tools that an agent can call.
namespace runsleuth::mcp {

struct Tool;

struct ToolResult {
    std::string text; ///< Redacted, and no longer than a brief.
    bool isError = false;
};

/// As `tools/list` gives them.
Document descriptionsOfTools();
/// Null where there is none.
const Tool* toolNamed(std::string_view name);
/// A wrong argument or a run that cannot be read is a result too, so that the agent can put it right.
ToolResult call(const Tool& tool, const Document& arguments, RunFinder& runs, const Task& task);

} // namespace runsleuth::mcp
