// The tools that list, search and read logs.
#include "core/assistant/mcp/answers.h"
#include "core/base/search.h"
#include "core/base/strings.h"

#include <fmt/core.h>

namespace runsleuth::mcp {

namespace {

constexpr std::int64_t logsOnAPage = 60;
constexpr std::int64_t matchesOnAPage = 40;
constexpr std::int64_t usualLineCount = 60;
constexpr std::size_t longestLine = 1'000;
/// A search's cursor is the index of a log times this, plus a line.
constexpr std::int64_t linesPerLog = 1'000'000'000'000;

std::vector<const FileFacts*> logsOf(const Run& run) {
    std::vector<const FileFacts*> logs;
    for (const FileFacts& file : run.files)
        if (!file.text.blocks.empty())
            logs.push_back(&file);
    return logs;
}

/// The index of the one that `file` names, by its path or as `log=N`. Nothing where it is not given.
std::optional<std::size_t> logNamed(const Call& call, const std::vector<const FileFacts*>& logs) {
    const std::string name = call.text("file");
    if (name.empty())
        return std::nullopt;
    for (std::size_t i = 0; i < logs.size(); ++i)
        if (logs[i]->path == name || name == fmt::format("log={}", i + 1))
            return i;
    throw Error("the run has no such log; list_logs gives each a handle such as log=1, which file takes too");
}

Document identityOf(RedactedRun& subject, const FileFacts& log, std::size_t index) {
    return {{"file", subject.redacted(log.path)}, {"handle", fmt::format("log={}", index + 1)}};
}

LineFilter filterOf(const Call& call) {
    LineFilter filter{.text = call.text("text")};
    if (const std::optional<std::int64_t> rank = call.number("rank"))
        filter.rank = static_cast<int>(*rank);
    if (const std::string severity = call.text("severity"); !severity.empty())
        filter.atLeast = severity == "error" ? Severity::Error : Severity::Warning;
    return filter;
}

} // namespace

std::string listLogs(const Call& call) {
    RedactedRun subject(call.run());
    const std::vector<const FileFacts*> logs = logsOf(subject.run());
    ResultPage page(logsOnAPage);
    for (auto i = static_cast<std::size_t>(call.cursor()); i < logs.size(); ++i) {
        Document item = identityOf(subject, *logs[i], i);
        item["lines"] = logs[i]->text.lineCount();
        if (!page.add(item, static_cast<std::int64_t>(i)))
            break;
    }
    return page.answer({{"total", logs.size()}}, "logs");
}

std::string searchLogs(const Call& call) {
    RedactedRun subject(call.run());
    const Run& run = subject.run();
    const std::vector<const FileFacts*> logs = logsOf(run);
    const std::optional<std::size_t> only = logNamed(call, logs);
    const LineFilter filter = filterOf(call);
    ResultPage page(matchesOnAPage);
    for (auto i = static_cast<std::size_t>(call.cursor() / linesPerLog); i < logs.size() && !page.next(); ++i) {
        if (only && i != *only)
            continue;
        LineFilter here = filter;
        // In one rank's own file, lines need not name it.
        if (filter.rank && logs[i]->ranks == std::vector{*filter.rank})
            here.rank.reset();
        for (const std::int64_t number : run.pages->findLines(logs[i]->text, here, call.task)) {
            const std::int64_t place = (static_cast<std::int64_t>(i) * linesPerLog) + number;
            if (place < call.cursor())
                continue;
            call.task.throwIfCancelled();
            const std::string text = subject.lineOf(*logs[i], run.pages->lines(logs[i]->text, number, 1).at(0));
            // A match inside what is replaced would give a secret away, one letter a search.
            if (!contains(lower(text), lower(filter.text)))
                continue;
            Document item = identityOf(subject, *logs[i], i);
            item.update({{"line", number}, {"text", shorten(text, longestLine)}});
            if (!page.add(item, place))
                break;
        }
    }
    return page.answer(Document::object(), "matches");
}

std::string readLog(const Call& call) {
    RedactedRun subject(call.run());
    const Run& run = subject.run();
    const std::vector<const FileFacts*> logs = logsOf(run);
    if (logs.empty())
        throw Error("the run has no log");
    const auto telling =
        std::ranges::find(logs, run.failure ? run.failure->file : run.attempts.back().file, &FileFacts::path);
    const std::size_t index =
        logNamed(call, logs).value_or(telling == logs.end() ? 0 : static_cast<std::size_t>(telling - logs.begin()));
    const FileFacts& log = *logs[index];

    const std::int64_t count = call.number("count").value_or(usualLineCount);
    const std::int64_t first =
        call.cursor() > 0
            ? call.cursor()
            : call.number("first_line").value_or(std::max<std::int64_t>(log.text.lineCount() - count + 1, 1));
    if (first > log.text.lineCount())
        throw Error(fmt::format("the log ends at line {}", log.text.lineCount()));
    // One more than is wanted, which tells whether there is a next page.
    const std::vector<LogLine> lines = run.pages->lines(log.text, first, static_cast<int>(count) + 1);
    // A value may be told as private by a later line.
    for (const LogLine& line : lines)
        subject.lineOf(log, line);
    ResultPage page(count);
    for (const LogLine& line : lines)
        if (!page.add(fmt::format("{}| {}", line.number, shorten(subject.lineOf(log, line), longestLine)), line.number))
            break;
    Document fields = identityOf(subject, log, index);
    fields["total_lines"] = log.text.lineCount();
    return page.answer(fields, "lines");
}

} // namespace runsleuth::mcp
