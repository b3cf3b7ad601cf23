#include "core/record/asking.h"

#include "core/base/strings.h"
#include "core/platform/process.h"

namespace runsleuth {

namespace {

/// Without its daemon, `nvidia-smi` takes seconds for each GPU.
constexpr std::chrono::seconds timeForAnAnswer{30};
constexpr std::size_t longestAnswer = std::size_t{1} << 20U;

} // namespace

std::optional<std::string> answerOf(const std::vector<std::string>& command) {
    std::string answer;
    const auto take = [&](std::string_view piece) { answer += answer.size() < longestAnswer ? piece : ""; };
    try {
        const ProcessResult result = runProcess(command, Task(), take, {.timeLimit = timeForAnAnswer});
        return result.exitStatus == 0 ? std::optional(std::string(trim(answer))) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::string valueOf(const Variables& variables, const std::string& name) {
    const auto found = variables.find(name);
    return found == variables.end() ? std::string() : found->second;
}

} // namespace runsleuth
