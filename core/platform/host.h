#pragma once

#include <string>

/// This machine and its processes.
namespace runsleuth {

std::string thisHost();
int thisProcess();
bool isRunning(int process);
/// The processor time that this thread has used, with that of the programs which were run to their end.
double processorSeconds();
std::string newUuid();

} // namespace runsleuth
