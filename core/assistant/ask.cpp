#include "core/assistant/ask.h"

#include "core/assistant/chat.h"
#include "core/assistant/citation_check.h"
#include "core/assistant/fix_check.h"
#include "core/base/phrases.h"
#include "core/base/strings.h"
#include "core/platform/process.h"

#include <fmt/core.h>

#include <future>

namespace runsleuth {

namespace {

constexpr std::chrono::milliseconds betweenChecks{100};
constexpr std::size_t longestComplaint = 400;

std::string answerOfCommand(const Endpoint& endpoint, const Question& question, const Task& task) {
    const std::string input = question.text();
    std::string answer;
    const auto onOutput = [&](std::string_view piece) {
        if (answer.append(piece).size() > longestAnswer)
            throw Error("the answer is far too long");
    };
    const ProcessResult result =
        runProcess({"/bin/sh", "-c", endpoint.command}, task, onOutput, {.input = input, .endsWithItsChildren = true});
    if (result.exitStatus != 0) {
        const std::string complaint = collapseSpaces(trim(result.errors).empty() ? answer : result.errors);
        throw Error(fmt::format("the command ended with status {}{}{}", result.exitStatus,
                                complaint.empty() ? "" : ": ", shorten(complaint, longestComplaint)));
    }
    return answer;
}

std::string answerInTime(const Endpoint& endpoint, const Question& question, const Task& task) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point deadline = Clock::now() + endpoint.timeout;
    Task waiting;
    std::future<std::string> answer =
        std::async(std::launch::async, trim(endpoint.command).empty() ? answerOfServer : answerOfCommand,
                   std::cref(endpoint), std::cref(question), std::cref(waiting));
    while (answer.wait_for(betweenChecks) != std::future_status::ready) {
        try {
            task.report("Waiting for " + labelOf(endpoint), -1);
            if (Clock::now() >= deadline)
                throw Error(fmt::format("it timed out, with no answer after {}. A slow model needs a longer time-out",
                                        counted(endpoint.timeout.count(), "second")));
        } catch (...) {
            waiting.cancel(); // The future then waits for it to end.
            throw;
        }
    }
    return answer.get();
}

} // namespace

Opinion askForOpinion(const Run& run, const Question& question, const Endpoint& endpoint,
                      const KnowledgeBase& knowledge, const Task& task) {
    if (const std::string fault = faultOf(endpoint); !fault.empty())
        throw Error(fault);
    Opinion opinion;
    try {
        opinion = opinionIn(answerInTime(endpoint, question, task));
    } catch (const Error& error) {
        const std::string url = completionsUrlOf(endpoint);
        throw Error((trim(endpoint.command).empty() ? url.substr(0, url.find('?')) : labelOf(endpoint)) + ": " +
                    error.what());
    }
    opinion.model = labelOf(endpoint);
    opinion.time = currentTime();
    opinion.statusThen = run.status;
    task.report("Checking the answer", -1);
    for (Citation& citation : opinion.evidence)
        citation = checked(std::move(citation), run, question.brief, task);
    for (OpinionFix& fix : opinion.fixes)
        fix.doubts = doubtsAbout(fix, run, knowledge, task);
    return opinion;
}

} // namespace runsleuth
