#pragma once

#include "core/assistant/mcp/run_finder.h"
#include "core/report/shareable.h"

#include <nlohmann/json.hpp>

/// What the tools answer, and what they share in doing so.
namespace runsleuth::mcp {

/// One call of a tool, whose arguments fit its schema.
struct Call {
    const Document& arguments;
    RunFinder& runs;
    const Task& task;

    [[nodiscard]] std::string text(const char* name) const { return arguments.value(name, ""); }
    [[nodiscard]] std::optional<std::int64_t> number(const char* name) const;
    /// The one that this argument and `launch` name.
    [[nodiscard]] RunPtr run() const;
    /// Where the page starts. Throws Error for a cursor that we cannot have given.
    [[nodiscard]] std::int64_t cursor() const;
};

/// A run as an agent may see it.
class RedactedRun {
public:
    explicit RedactedRun(const RunPtr& original, const RunPtr& against = nullptr);

    /// Its text has still to pass through one of the functions below.
    [[nodiscard]] const Run& run() const { return *m_shareable.run; }
    [[nodiscard]] const Comparison& comparison() const { return m_shareable.comparison.value(); }

    Document redacted(Document document);
    std::string redacted(const std::string& text);
    std::string lineOf(const FileFacts& log, const LogLine& line);

private:
    Shareable m_shareable;
    Redactor m_redactor;
};

/// The items of one page, which must be redacted already.
class ResultPage {
public:
    explicit ResultPage(std::int64_t mostItems) : m_mostItems(mostItems) {}

    /// False where the page is full, and then `place` is where the next one starts.
    bool add(Document item, std::int64_t place);
    /// The answer, with the items under that name and `next_cursor`.
    [[nodiscard]] std::string answer(Document fields, const char* name) const;
    [[nodiscard]] std::optional<std::int64_t> next() const { return m_next; }

private:
    std::int64_t m_mostItems;
    Document m_items = Document::array();
    std::size_t m_bytes = 0;
    std::optional<std::int64_t> m_next;
};

/// As JSON on one line, marked as data, and cut to fit.
std::string answerOf(const Document& fields);

// In run_tools.cpp.
std::string findRuns(const Call& call);
std::string diagnoseRun(const Call& call);
std::string briefOfRun(const Call& call);
std::string compareRuns(const Call& call);

// In log_tools.cpp.
std::string listLogs(const Call& call);
std::string searchLogs(const Call& call);
std::string readLog(const Call& call);

// In metric_tools.cpp.
std::string listMetrics(const Call& call);
std::string readMetric(const Call& call);

} // namespace runsleuth::mcp
