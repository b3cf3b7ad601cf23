// What was concluded about each recording, as rows that can be queried without reading its facts.
#include "core/base/strings.h"
#include "core/store/pulse_codec.h"
#include "core/store/rows.h"
#include "core/store/store.h"

namespace runsleuth {

namespace {

constexpr std::size_t longestEventText = 400;

/// Inserts rows through one prepared statement, with null for what is not known.
class Inserter {
public:
    Inserter(Database& database, const std::string& table, std::int64_t recording, std::size_t moreColumns)
        : m_statement(database, "INSERT INTO " + table + " VALUES (?, " +
                                    join(std::vector<std::string>(moreColumns, "?"), ", ") + ")") {
        execute(database, "DELETE FROM " + table + " WHERE recording = ?", recording);
        m_statement.bind(1, recording);
    }

    template <typename... Values>
    void add(const Values&... values) {
        int index = 1;
        (bind(++index, values), ...);
        m_statement.exec();
        m_statement.reset();
    }

private:
    template <typename Known>
    void bind(int index, const Known& value) {
        m_statement.bind(index, value);
    }
    template <typename Known>
    void bind(int index, const std::optional<Known>& value) {
        if (value)
            m_statement.bind(index, *value);
        else
            m_statement.bind(index);
    }

    Query m_statement;
};

std::optional<std::int64_t> known(std::int64_t number) {
    return number == unknown ? std::nullopt : std::optional(number);
}

std::optional<double> valueOf(const std::optional<Point>& point) {
    return point ? std::optional(point->value) : std::nullopt;
}

void writeLaunches(Database& database, std::int64_t recording, const Run& run) {
    Inserter rows(database, "launches", recording, 11);
    int ordinal = 0;
    for (const Attempt& attempt : run.attempts)
        rows.add(ordinal++, nameOf(attempt.status), attempt.cause, attempt.summary, attempt.fingerprint, attempt.file,
                 attempt.firstLine, attempt.steps, static_cast<int>(attempt.counts), attempt.batch.size,
                 attempt.peakBytes);
}

void writeSettings(Database& database, std::int64_t recording, const Run& run) {
    Inserter rows(database, "settings", recording, 4);
    for (const auto& [key, entry] : run.config)
        rows.add(std::string("config"), key, entry.value.text, entry.value.number());
    for (const auto& [key, text] : run.environment.facts)
        rows.add(std::string("environment"), key, text, Value::parse(text).number());
    for (const auto& [name, version] : run.environment.packages)
        rows.add(std::string("package"), name, version, std::optional<double>());
}

void writeMetrics(Database& database, std::int64_t recording, const Run& run) {
    Inserter rows(database, "metrics", recording, 11);
    for (const Series& series : run.series)
        rows.add(series.name, series.source, series.rank, series.device, series.unit, series.count,
                 known(series.last.at.step), series.last.value, valueOf(series.min), valueOf(series.max),
                 series.firstNonFinite ? 0 : 1);
}

/// The kinds are `last-step`, `failed-first`, `waited-for`, and the role of each traceback that the rank printed.
void writeRankEvents(Database& database, std::int64_t recording, const Run& run) {
    Inserter rows(database, "rank_events", recording, 7);
    const auto add = [&](int rank, const std::string& kind, const Position& at, const std::string& file,
                         const std::string& text) {
        rows.add(rank, kind, known(at.step), known(at.time), file, at.line > 0 ? std::optional(at.line) : std::nullopt,
                 shorten(text, longestEventText));
    };
    std::map<int, const Series*> furthest;
    for (const Series& series : run.series) {
        if (!series.rank)
            continue;
        const Series*& best = furthest[*series.rank];
        if (best == nullptr || series.last.at.step > best->last.at.step)
            best = &series;
    }
    for (const auto& [rank, series] : furthest)
        add(rank, "last-step", series->last.at, series->source, series->name);
    for (const TracebackGroup& group : run.tracebacks) {
        // The place is that of the copy which was kept, so it is given for that rank alone.
        const Position kept{.time = group.traceback.time.value_or(unknown), .line = group.traceback.firstLine};
        for (const int rank : group.ranks) {
            const bool isKept = group.ranks.size() == 1 || group.traceback.rank == rank;
            add(rank, nameOf(group.role), isKept ? kept : Position(), isKept ? group.file : "",
                group.traceback.exceptions.at(group.root).headline());
        }
    }
    if (!run.failure)
        return;
    const Failure& failure = *run.failure;
    if (failure.rank)
        add(*failure.rank, "failed-first", {.step = failure.step.value_or(unknown), .line = failure.line}, failure.file,
            run.cause());
    for (const int rank : failure.suspectRanks)
        add(rank, "waited-for", {}, {}, {});
}

StoredLaunch launchOf(const SQLite::Statement& row) {
    StoredLaunch stored{.recording = row.getColumn("recording").getInt64(),
                        .ordinal = row.getColumn("ordinal").getInt()};
    Launch& launch = stored.launch;
    launch.status = statusNamed(row.getColumn("status").getString());
    launch.cause = row.getColumn("cause").getString();
    launch.summary = row.getColumn("verdict").getString();
    launch.fingerprint = row.getColumn("failure").getString();
    launch.file = row.getColumn("file").getString();
    launch.firstLine = row.getColumn("first_line").getInt64();
    launch.steps = row.getColumn("steps").getInt64();
    launch.counts =
        static_cast<Abscissa>(std::clamp(row.getColumn("counts").getInt(), 0, static_cast<int>(Abscissa::Order)));
    if (!row.isColumnNull("batch_size"))
        launch.batchSize = row.getColumn("batch_size").getInt64();
    if (!row.isColumnNull("peak_bytes"))
        launch.peakBytes = row.getColumn("peak_bytes").getDouble();
    return stored;
}

} // namespace

void writeVerdict(Database& database, const Recording& recording, const Run& judged) {
    execute(database,
            "UPDATE recordings SET judged_with = ?, logged_time = nullif(?, ?), failed_host = ?, failed_device = ?, "
            "pulse = ? WHERE id = ?",
            recording.judgedWith, judged.entry.loggedTime, unknown, judged.entry.failedHost, judged.entry.failedDevice,
            encodePulse(judged.pulse), recording.id);
    writeLaunches(database, recording.id, judged);
    writeSettings(database, recording.id, judged);
    writeMetrics(database, recording.id, judged);
    writeRankEvents(database, recording.id, judged);
}

std::vector<StoredLaunch> Store::launches(std::int64_t run) const {
    return m_reader->read([&](auto& db) {
        return collect(query(db,
                             "SELECT launches.* FROM launches JOIN recordings ON id = recording WHERE run = ?"
                             " ORDER BY began, id, ordinal",
                             run),
                       launchOf);
    });
}

Traits Store::traits(std::int64_t run) const {
    const std::string ofLastRecording =
        " WHERE recording = (SELECT id FROM recordings WHERE run = ? ORDER BY began DESC, id DESC LIMIT 1)";
    Traits traits;
    m_reader->read([&](auto& db) {
        for (auto rows = query(db, "SELECT key, text FROM settings" + ofLastRecording + " AND area = 'config'", run);
             rows.executeStep();)
            traits.settings[rows.getColumn(0).getString()] = Value::parse(rows.getColumn(1).getString());
        for (auto rows = query(db, "SELECT name FROM metrics" + ofLastRecording, run); rows.executeStep();)
            traits.metrics.insert(rows.getColumn(0).getString());
        for (auto rows = query(db, "SELECT path FROM files" + ofLastRecording, run); rows.executeStep();)
            traits.files.push_back(rows.getColumn(0).getString());
    });
    return traits;
}

} // namespace runsleuth
