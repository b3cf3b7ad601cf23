#include "core/base/limits.h"
#include "core/base/search.h"
#include "core/ingest/formats/formats.h"
#include "core/ingest/formats/launch_script.h"

namespace runsleuth {

namespace {

class ScriptReader final : public WholeFileReader {
public:
    explicit ScriptReader(const ReadContext& context) : WholeFileReader(context, limits::settingsFile) {}

private:
    void read(std::string_view bytes) override {
        out().facts.commands = launchesIn(bytes, out().facts.path);
        if (out().facts.commands.empty())
            skipFile(out().facts, "source code or documentation");
    }
};

bool isScript(const FileHead& head) {
    if (!head.isText || !isNamedLikeScript(head.path))
        return false;
    // The other extensions are also given to logs, of which some begin with a copy of their script.
    return isOneOf(head.extension(), {"sh", "bash", "zsh", "sbatch", "slurm"}) ||
           (head.isWhole && startsWithAny(head.bytes, {"#!", "#SBATCH", "#PBS", "#BSUB", "#$"}) &&
            !contains(head.bytes, "Traceback"));
}

} // namespace

const Format scriptFormat{.name = "script", .recognises = isScript, .open = openAs<ScriptReader>};

} // namespace runsleuth
