#pragma once

#include <string>

/// Opening the user's source in the editor that they chose. The desktop's own choice for a `.py` file may be to run it.
namespace runsleuth {

class Workspace;

/// Asks for the editor the first time.
void openInEditor(Workspace& workspace, const std::string& file, int line);
/// False where the user chose none.
bool askForEditor(Workspace& workspace);

} // namespace runsleuth
