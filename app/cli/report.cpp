#include "core/report/report.h"
#include "app/cli/terminal.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/platform/files.h"
#include "core/report/numbered_fixes.h"

namespace runsleuth {

int reportCommand(const Arguments& arguments) {
    const std::string format = arguments.format.empty() ? lower(afterLast(arguments.output, '.')) : arguments.format;
    return withAnyLibrary(arguments, [&](Library& library) {
        const RunPtr run = openOne(library, arguments.paths.front());
        ReportOptions options{.redact = !arguments.noRedact,
                              .withSource = arguments.withSource,
                              .against = arguments.against.empty() ? nullptr : openOne(library, arguments.against),
                              .without = {arguments.without.begin(), arguments.without.end()}};
        if (isOneOf(format, {"html", "htm", "json"}))
            options.format = format == "json" ? ReportFormat::Json : ReportFormat::Html;
        if (options.against && options.withSource)
            options.against = library.withFunctionThatFailed(options.against, *run);
        const Report report = makeReport(run, options);
        if (arguments.output.empty() || arguments.output == "-") {
            print(report.text);
        } else {
            refuseToOverwrite(*run, arguments.output);
            writeFileSafely(arguments.output, report.text);
        }
        if (!options.without.contains("fixes"))
            library.noteShown(*run, numberedFixes(*run, false));
        return Done;
    });
}

} // namespace runsleuth
