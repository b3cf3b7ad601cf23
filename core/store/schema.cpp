#include "core/store/schema.h"

#include "core/base/strings.h"
#include "core/io/foreign_database.h"
#include "core/platform/file_systems.h"
#include "core/platform/permissions.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <thread>
#include <utility>

namespace runsleuth {

namespace {

namespace fs = std::filesystem;

constexpr int applicationId = 0x52534C48; // RSLH
/// Checking a larger library would delay every command; there, damage shows when it is read.
constexpr std::uintmax_t largestChecked = 8'000'000;

/// The write-ahead log is faster, but it needs memory that all its users share, and files that all may write.
void chooseJournal(SQLite::Database& database, const fs::path& path) {
    if (path.empty()) {
        database.tryExec("PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -32000");
        return;
    }
    if (fileSystemOf(path) != FileSystem::Local || !isPrivate(path)) {
        database.tryExec("PRAGMA journal_mode = DELETE");
        return;
    }
    // Changing the mode does not wait for a lock, and two programs may be creating the library at once.
    constexpr int mostTries = 100;
    for (int tries = 0; database.tryExec("PRAGMA journal_mode = WAL") == SQLITE_BUSY && tries < mostTries; ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    // A long import empties the log itself, at moments when nothing has to wait for the disk.
    database.exec(
        "PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 20000000; PRAGMA wal_autocheckpoint = 3000");
}

void checkIfSmall(SQLite::Database& database, const fs::path& path) {
    std::error_code absent;
    if (fs::file_size(path, absent) > largestChecked)
        return;
    const std::string verdict = database.execAndGet("PRAGMA quick_check(1)").getString();
    if (verdict != "ok")
        throw LibraryError(
            fmt::format("{}: the library is damaged, and was left as it is: {}", path.string(), verdict));
}

/// Never replaces an earlier backup, which may be of another library that had this name.
void backUp(const fs::path& path, int format) {
    const std::string first = fmt::format("{}.format-{}.backup", path.string(), format);
    std::string backup = first;
    for (int number = 2; !createPrivateFile(backup); ++number)
        backup = fmt::format("{}.{}", first, number);
    try {
        Connection(path).read(
            [&](SQLite::Database& database) { execute(database, "VACUUM INTO ?", databaseUri(backup)); });
    } catch (const LibraryError&) {
        std::error_code ignored;
        fs::remove(backup, ignored);
        throw;
    }
}

void applySteps(SQLite::Database& database, SchemaSteps steps, int from) {
    for (const char* step : steps.subspan(from))
        database.exec(step);
    // SQLite takes many pages that were added and freed in one transaction for damage, and then stops checkpointing.
    database.exec("PRAGMA incremental_vacuum");
    database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId, steps.size()));
}

std::vector<std::string> namesIn(Query rows) {
    return collect(std::move(rows), [](const SQLite::Statement& row) { return row.getColumn(0).getString(); });
}

void copyTable(SQLite::Database& from, SQLite::Database& to, const std::string& table) {
    const std::vector<std::string> columns = namesIn(query(to, "SELECT name FROM pragma_table_info(?)", table));
    SQLite::Statement rows(from, fmt::format("SELECT {} FROM {}", join(columns, ", "), table));
    SQLite::Statement insert(to, fmt::format("INSERT INTO {} VALUES ({})", table,
                                             join(std::vector<std::string>(columns.size(), "?"), ", ")));
    while (rows.executeStep()) {
        for (int i = 0; i < rows.getColumnCount(); ++i) {
            const SQLite::Column value = rows.getColumn(i);
            if (value.isInteger())
                insert.bind(i + 1, value.getInt64());
            else if (value.isFloat())
                insert.bind(i + 1, value.getDouble());
            else if (value.isText())
                insert.bind(i + 1, value.getString());
            else if (value.isBlob() && value.getBytes() > 0)
                insert.bind(i + 1, value.getBlob(), value.getBytes());
            else
                insert.bind(i + 1);
        }
        insert.exec();
        insert.reset();
    }
}

} // namespace

int checkedFormat(SQLite::Database& database, const fs::path& path, std::size_t newest) {
    SQLite::Statement facts(database, "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
                                      " FROM pragma_user_version, pragma_application_id");
    facts.executeStep();
    const int format = facts.getColumn(0).getInt();
    const bool isBlank = format == 0 && facts.getColumn(2).getInt() == 0;
    if ((facts.getColumn(1).getInt() != applicationId && !isBlank) || format < 0)
        throw LibraryError(path.string() + ": this database is not a runsleuth library, and was left as it is");
    if (std::cmp_greater(format, newest))
        throw LibraryError(fmt::format(
            "{}: the library is from a newer runsleuth (format {}; this one reads up to {}), and was left as it is",
            path.string(), format, newest));
    return format;
}

void prepareLibrary(Connection& connection, SchemaSteps steps) {
    const fs::path& path = connection.path();
    const int found = connection.read([&](SQLite::Database& database) {
        const int format = checkedFormat(database, path, steps.size());
        checkIfSmall(database, path);
        if (format == 0)
            database.exec("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL");
        if (std::cmp_less(format, steps.size()) && !path.empty())
            makePrivateUnlessShared(path);
        chooseJournal(database, path);
        return format;
    });
    if (std::cmp_equal(found, steps.size()))
        return;
    connection.write([&](SQLite::Database& database) {
        // Asked again under the lock, since another program may have been quicker.
        const int format = checkedFormat(database, path, steps.size());
        if (format > 0 && std::cmp_less(format, steps.size()))
            backUp(path, format);
        applySteps(database, steps, format);
    });
}

void fillFromFile(Connection& temporary, const fs::path& file) {
    temporary.read([](SQLite::Database& database) { chooseJournal(database, {}); });
    temporary.write([&](SQLite::Database& ours) {
        try {
            ForeignDatabase theirs(file);
            const int format = checkedFormat(theirs.sql(), file, schemaSteps().size());
            if (format == 0)
                throw Error(file.string() + ": not a runsleuth library");
            applySteps(ours, schemaSteps().first(format), 0);
            ours.exec("PRAGMA defer_foreign_keys = ON");
            for (const std::string& table : namesIn(query(
                     ours, "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'sqlite_sequence'"))) {
                if (!theirs.hasTables({table}))
                    throw Error(file.string() + ": the library is damaged: it has no table of " + table);
                copyTable(theirs.sql(), ours, table);
            }
            applySteps(ours, schemaSteps(), format);
            if (query(ours, "PRAGMA foreign_key_check").executeStep())
                throw Error(file.string() + ": the library is damaged: some of its rows are missing");
        } catch (const SQLite::Exception& error) {
            throw Error(file.string() + ": the library cannot be read: " + error.what());
        } catch (const LibraryError& error) {
            throw Error(error.what()); // It is that file which is at fault, and not the library in use.
        }
    });
}

} // namespace runsleuth
