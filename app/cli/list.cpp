#include "app/cli/terminal.h"
#include "core/base/phrases.h"
#include "core/report/activity.h"
#include "core/report/documents.h"
#include "core/report/tables.h"

namespace runsleuth {

int listCommand(const Arguments& arguments) {
    return withLibrary(arguments, [&](Library& library) {
        std::vector<RunEntry> runs = judgedRuns(library);
        std::ranges::sort(runs, {}, &RunEntry::id);
        if (arguments.json) {
            print(jsonOf(runs));
            return Done;
        }
        Rows rows{{"Id", "Name", "Status", "Cause", "Path"}};
        for (const RunEntry& run : runs)
            rows.push_back(
                {std::to_string(run.id), run.name, stateInWords(run, currentTime()), run.cause, addressOf(run)});
        Section section;
        if (!runs.empty())
            section.table(std::move(rows));
        section.paragraph({{.kind = Span::Kind::Faint,
                            .text = counted(std::ssize(runs), "run") + " in " + library.path().string() + ", " +
                                    readableBytes(static_cast<double>(library.sizeInBytes()))}});
        print(Page{.sections = {section}});
        return Done;
    });
}

} // namespace runsleuth
