#include "core/base/numbers.h"
#include "core/ingest/console/stack_dumps.h"
#include "core/ingest/formats/formats.h"
#include "core/ingest/formats/json_documents.h"
#include "core/ingest/formats/json_settings.h"

#include <nlohmann/json.hpp>

namespace runsleuth {

bool readPySpyDump(const Json& json, const ReadContext& context) {
    const auto isThread = [](const Json& each) { return each.contains("owns_gil") && each.contains("frames"); };
    if (!json.is_array() || json.empty() || !std::ranges::all_of(json, isThread))
        return false;
    context.out.facts.format = "py-spy";
    std::map<std::int64_t, StackDump> processes;
    for (const Json& thread : json) {
        std::vector<Frame> frames;
        for (const Json& frame : thread["frames"]) {
            const std::string line = textAt(frame, "line");
            frames.push_back(stackFrame(textAt(frame, "name"), textAt(frame, "filename"), line == "0" ? "" : line));
        }
        offerThread(processes[parseInteger(textAt(thread, "pid")).value_or(0)], std::move(frames));
    }
    for (auto& [pid, dump] : processes) {
        dump.source = StackDump::Source::PySpy;
        dump.rank = rankInPath(context.head.path);
        dump.pid = pid;
        addStackDump(std::move(dump), context.out.facts);
    }
    return true;
}

} // namespace runsleuth
