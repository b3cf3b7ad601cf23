#include "core/base/numbers.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/ingest/console/saved_state.h"
#include "core/ingest/formats/date_order.h"
#include "core/ingest/formats/formats.h"

#include <nlohmann/json.hpp>

namespace runsleuth {

namespace {

class ConsoleReader final : public Reader {
public:
    explicit ConsoleReader(const ReadContext& context)
        : m_scanner(context.out, context.styles), m_dates(chooseDateOrder(context)) {
        m_scanner.state.dateOrder = m_dates.order;
        m_scanner.state.rank = rankInPath(context.head.path);
        m_scanner.state.numbersAreRanks = leadingNumbersAreRanks(context.head.bytes);
    }
    void feed(std::string_view bytes) override { m_scanner.feedAhead(bytes); }
    void catchUp() override { m_scanner.catchUp(); }
    void finish() override { m_scanner.finish(); }
    bool save(Json& state) const override {
        state = saveConsoleState(m_scanner.state);
        return m_dates.settled;
    }
    void restore(const Json& state) override { restoreConsoleState(state, m_scanner.state); }

private:
    ConsoleScanner m_scanner;
    DateChoice m_dates;
};

} // namespace

std::optional<int> rankInPath(std::string_view path) {
    if (!containsAny(lower(path), {"attempt_", "rank", "workerlog"}))
        return std::nullopt;
    static const Pattern named(
        R"((?i)attempt_\d+/(\d{1,6})/|(?:^|[/_.-])(?:rank|workerlog)[_.-]?(\d{1,6})(?:[/_.-]|$))");
    const auto parts = named.groups(path);
    const auto rank = parts.empty() ? std::nullopt : parseInteger(parts[parts[1].empty() ? 2 : 1]);
    return rank ? std::optional(static_cast<int>(*rank)) : std::nullopt;
}

const Format consoleFormat{
    .name = "console", .recognises = [](const FileHead& head) { return head.isText; }, .open = openAs<ConsoleReader>};

} // namespace runsleuth
