#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/VariadicBind.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runsleuth {

using IdleStatements = std::map<std::string, SQLite::Statement>;

/// Keeps the statements that it has run, since preparing one takes longer than running it.
struct Database : SQLite::Database {
    explicit Database(SQLite::Database opened) : SQLite::Database(std::move(opened)) {}

    IdleStatements idle;
};

/// A statement that goes back to its database's idle ones after use.
class Query : public SQLite::Statement {
public:
    Query(Database& database, const std::string& sql);
    /// For a database that is asked only once.
    Query(SQLite::Database& database, const std::string& sql) : SQLite::Statement(database, sql) {}
    Query(Query&& other) noexcept;
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    Query& operator=(Query&&) = delete;
    ~Query();

private:
    IdleStatements* m_home = nullptr;
};

template <typename AnyDatabase, typename... Values>
Query query(AnyDatabase& database, const std::string& sql, const Values&... values) {
    Query statement(database, sql);
    SQLite::bind(statement, values...);
    return statement;
}

template <typename AnyDatabase, typename... Values>
int execute(AnyDatabase& database, const std::string& sql, const Values&... values) {
    return query(database, sql, values...).exec();
}

/// What `convert` makes of each row.
template <typename Convert>
auto collect(Query rows, Convert convert) {
    std::vector<decltype(convert(rows))> values;
    while (rows.executeStep())
        values.push_back(convert(rows));
    return values;
}

/// The first column of each row.
std::vector<std::int64_t> numbersOf(Query rows);

inline void bindBlob(SQLite::Statement& statement, int index, const std::string& bytes) {
    statement.bindNoCopy(index, static_cast<const void*>(bytes.data()), static_cast<int>(bytes.size()));
}

} // namespace runsleuth
