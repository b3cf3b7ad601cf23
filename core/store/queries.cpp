#include "core/store/queries.h"

namespace runsleuth {

namespace {

/// Far more than the program has, so only SQL that is put together at run time can reach it.
constexpr std::size_t mostIdleStatements = 500;

SQLite::Statement idleOrNew(Database& database, const std::string& sql) {
    auto idle = database.idle.extract(sql);
    return idle ? std::move(idle.mapped()) : SQLite::Statement(database, sql);
}

} // namespace

Query::Query(Database& database, const std::string& sql)
    : SQLite::Statement(idleOrNew(database, sql)), m_home(&database.idle) {}

Query::Query(Query&& other) noexcept
    : SQLite::Statement(static_cast<SQLite::Statement&&>(other)), m_home(std::exchange(other.m_home, nullptr)) {}

Query::~Query() {
    if (m_home == nullptr || m_home->size() >= mostIdleStatements)
        return;
    try {
        // One that is left in the middle of its rows would keep the library locked.
        reset();
        clearBindings();
        const std::string sql = getQuery();
        m_home->try_emplace(sql, static_cast<SQLite::Statement&&>(*this));
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): one that failed is not kept.
    }
}

std::vector<std::int64_t> numbersOf(Query rows) {
    return collect(std::move(rows), [](const SQLite::Statement& row) { return row.getColumn(0).getInt64(); });
}

} // namespace runsleuth
