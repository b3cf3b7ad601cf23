#include "app/cli/terminal.h"
#include "core/io/stream.h"
#include "core/platform/folders.h"
#include "core/platform/terminal.h"
#include "core/record/recorder.h"
#include "core/report/run_sections.h"

namespace runsleuth {

int recordCommand(const Arguments& arguments) {
    if (arguments.command.empty()) {
        warn("give the job after two dashes: runsleuth record -- python train.py");
        return WrongUsage;
    }
    constexpr int widthForFiles = 100;
    const bool isOnTerminal = isTerminal(StandardStream::Errors);
    const bool colour = isOnTerminal && environmentVariable("NO_COLOR").empty();
    const int width = terminalWidth().value_or(widthForFiles);
    const auto verdictOn = [&](const FailedRecord& record) {
        // The library may be locked, or on the disk that has just filled.
        LibraryOptions options = libraryOptionsOf(arguments);
        options.file.clear();
        Library library(options);
        MemoryStream output(record.lastOutput);
        const RunPtr run = record.folder.empty() ? library.importText(output, "the job's last output", Task())
                                                 : library.open(record.folder, Task()).run;
        const std::string where =
            record.folder.empty() ? "" : printable("runsleuth: recorded in " + record.folder.string()) + "\n";
        return "\n" + toTerminal(diagnosisPage(*run, true), colour, width) + where;
    };
    recordJob({.command = arguments.command,
               .folder = arguments.output,
               .saysWhere = isOnTerminal && arguments.output.empty(),
               .verdictOn = verdictOn});
}

} // namespace runsleuth
