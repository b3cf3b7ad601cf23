#pragma once

#include "app/cli/arguments.h"

/// Each gives its exit status, or throws Error for unusable input.
namespace runsleuth {

int annotateCommand(const Arguments& arguments);
int askCommand(const Arguments& arguments);
int briefCommand(const Arguments& arguments);
int checkRulesCommand(const Arguments& arguments);
int compareCommand(const Arguments& arguments);
int diagnoseCommand(const Arguments& arguments);
int exportCommand(const Arguments& arguments);
int forgetCommand(const Arguments& arguments);
int importCommand(const Arguments& arguments);
int listCommand(const Arguments& arguments);
int listRulesCommand(const Arguments& arguments);
int logCommand(const Arguments& arguments);
int mcpCommand(const Arguments& arguments);
int metricsCommand(const Arguments& arguments);
int ranksCommand(const Arguments& arguments);
int recordCommand(const Arguments& arguments);
int reportCommand(const Arguments& arguments);
int sweepCommand(const Arguments& arguments);
int triageCommand(const Arguments& arguments);
int watchCommand(const Arguments& arguments);

} // namespace runsleuth
