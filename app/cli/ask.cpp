#include "core/assistant/ask.h"
#include "app/cli/terminal.h"
#include "core/library/last_good.h"
#include "core/platform/interruption.h"
#include "core/report/opinion.h"
#include "core/report/run_sections.h"

namespace runsleuth {

namespace {

/// Nothing where the user interrupts it.
std::optional<Opinion> askUntilInterrupted(const Run& run, const Question& question, const Endpoint& endpoint,
                                           const Library& library) {
    Task task([](const std::string& activity, double fraction) { terminalTask().report(activity, fraction); });
    const CancelOnInterrupt interruptible(task);
    try {
        return askForOpinion(run, question, endpoint, library.knowledge(), task);
    } catch (const Cancelled&) {
        return std::nullopt;
    }
}

/// An answer may have cost minutes or money, so it is shown even where it cannot be kept.
void keep(Library& library, const Run& run, const Opinion& opinion) {
    try {
        library.setOpinion(run, opinion);
    } catch (const Error& error) {
        warn(std::string("the opinion is not stored: ") + error.what());
        return;
    }
    std::vector<Fix> numbered;
    std::ranges::transform(opinion.fixes, std::back_inserter(numbered), &OpinionFix::asFix);
    library.noteShown(run, numbered);
}

Page pageOf(const Run& run) {
    Page page{.title = "A second opinion on " + run.entry.name};
    page.add(opinionSection(run, true));
    Section own{.title = "runsleuth's own verdict"};
    own.blocks = verdictSection(run).blocks;
    std::erase_if(own.blocks, [](const Block& block) { return block.kind == Block::Kind::Item; });
    page.add(std::move(own));
    return page;
}

} // namespace

int askCommand(const Arguments& arguments) {
    const Endpoint endpoint{.command = arguments.via,
                            .url = arguments.url,
                            .model = arguments.model,
                            .proxy = arguments.proxy,
                            .timeout = std::chrono::seconds(arguments.timeoutSeconds.value_or(usualTimeout.count()))};
    if (const std::string fault = faultOf(endpoint); !fault.empty()) {
        warn(fault + ". Use --url URL --model NAME, or --via COMMAND");
        return WrongUsage;
    }
    return withAnyLibrary(arguments, [&](Library& library) {
        const RunPtr run = openOne(library, arguments.paths.front());
        const RunPtr good =
            arguments.against.empty() ? lastGoodRun(library, *run) : openOne(library, arguments.against);
        const Question question =
            questionAbout(briefOf(run, good, arguments.mostBytes.value_or(longestBrief), arguments.withSource));
        Run answered = *run;
        answered.opinion = askUntilInterrupted(*run, question, endpoint, library);
        if (!answered.opinion) {
            warn("cancelled; no opinion is stored");
            return Interrupted;
        }
        keep(library, *run, *answered.opinion);
        if (arguments.json)
            print(jsonOf(answered));
        else
            print(pageOf(answered));
        return Done;
    });
}

} // namespace runsleuth
