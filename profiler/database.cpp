#include "profiler/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "model/diagnostic.hpp"

namespace udop {
namespace {

constexpr long application_id = 0x55444F50;  // "UDOP"
constexpr long format_version = 3;
constexpr int patience_milliseconds = 30'000;

constexpr const char* columns =
    "key, kernel, workers, seconds, startup, length, udop, shapes, hardware, from_run, measured, tiling";

// A new file starts as format 1 too, so that there is one way to the present format.
constexpr const char* format_1 =
    "CREATE TABLE times (key TEXT PRIMARY KEY, kernel TEXT NOT NULL, workers INTEGER NOT NULL, seconds REAL,"
    " measured TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP) WITHOUT ROWID;";
constexpr const char* to_format_2 =
    "ALTER TABLE times ADD startup REAL; ALTER TABLE times ADD length REAL;"
    "ALTER TABLE times ADD udop TEXT NOT NULL DEFAULT ''; ALTER TABLE times ADD shapes TEXT NOT NULL DEFAULT "
    "'';"
    "ALTER TABLE times ADD hardware TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE times ADD from_run INTEGER NOT NULL DEFAULT 0;"
    "CREATE INDEX runs ON times (key) WHERE from_run; CREATE INDEX old_rows ON times (key) WHERE udop = '';";
constexpr const char* to_format_3 = "ALTER TABLE times ADD tiling TEXT NOT NULL DEFAULT '';";

/// The statements that bring a file of that format up to date.
std::string upgrade_from(long version) {
    return fmt::format("{}{} PRAGMA user_version = {};", version < 2 ? to_format_2 : "",
                       version < 3 ? to_format_3 : "", format_version);
}

std::optional<StoredTiling> tiling_in(const std::string& column) {
    return column.empty() ? std::nullopt : std::optional(stored_tiling_from_json(Json::parse(column)));
}

}  // namespace

class ProfileDatabase::Statement {
public:
    Statement(const ProfileDatabase& database, const char* sql) : database_(database) {
        database.check(sqlite3_prepare_v2(database.connection_.get(), sql, -1, &statement_, nullptr));
    }
    Statement(const Statement&) = delete;
    Statement& operator=(const Statement&) = delete;
    ~Statement() { sqlite3_finalize(statement_); }

    /// The text must outlive the statement.
    Statement& bind(const std::string& text) {
        return checked(sqlite3_bind_text(statement_, ++bound_, text.c_str(), -1, SQLITE_STATIC));
    }
    Statement& bind(long number) { return checked(sqlite3_bind_int64(statement_, ++bound_, number)); }
    Statement& bind(std::optional<double> number) {
        bound_++;
        return checked(number ? sqlite3_bind_double(statement_, bound_, *number)
                              : sqlite3_bind_null(statement_, bound_));
    }

    /// Whether that gave a row.
    bool step() {
        const int status = sqlite3_step(statement_);
        if (status != SQLITE_ROW && status != SQLITE_DONE) database_.check(status);
        return status == SQLITE_ROW;
    }

    [[nodiscard]] std::string text(int column) const {
        const unsigned char* text = sqlite3_column_text(statement_, column);
        return {text, text + sqlite3_column_bytes(statement_, column)};
    }
    [[nodiscard]] long integer(int column) const { return sqlite3_column_int64(statement_, column); }
    [[nodiscard]] std::optional<double> real(int column) const {
        if (sqlite3_column_type(statement_, column) == SQLITE_NULL) return std::nullopt;
        return sqlite3_column_double(statement_, column);
    }

private:
    Statement& checked(int status) {
        database_.check(status);
        return *this;
    }

    const ProfileDatabase& database_;
    sqlite3_stmt* statement_ = nullptr;
    int bound_ = 0;
};

class ProfileDatabase::Transaction {
public:
    explicit Transaction(const ProfileDatabase& database) : database_(database) {
        database.execute("BEGIN IMMEDIATE");
    }
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    /// After a commit there is nothing to roll back.
    ~Transaction() { sqlite3_exec(database_.connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

    void commit() const { database_.execute("COMMIT"); }

private:
    const ProfileDatabase& database_;
};

ProfileDatabase::ProfileDatabase(std::filesystem::path path)
    : path_(std::move(path)), connection_(nullptr, sqlite3_close) {
    // An absolute path is never one of the names that SQLite reads as something else, such as ":memory:".
    const std::filesystem::path file = std::filesystem::absolute(path_);
    std::error_code left_to_open;
    std::filesystem::create_directories(file.parent_path(), left_to_open);
    sqlite3* connection = nullptr;
    const int status =
        sqlite3_open_v2(file.c_str(), &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
    connection_.reset(connection);
    check(status);
    sqlite3_busy_timeout(connection, patience_milliseconds);

    if (is_blank()) create_tables();
    if (number("PRAGMA application_id") != application_id)
        refuse("it belongs to another program", "name another file with --db");
    const long version = number("PRAGMA user_version");
    if (version < 1 || version > format_version)
        refuse(fmt::format("it has format {}, and this udopc knows none beyond {}", version, format_version),
               "use a newer udopc, or name another file with --db");
    if (version < format_version) migrate();
}

std::optional<StoredTime> ProfileDatabase::find(const std::string& key) const {
    std::vector<StoredTime> rows = select("WHERE key = ?", key);
    return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
}

std::vector<StoredTime> ProfileDatabase::all() const {
    return select("ORDER BY udop, kernel, hardware, shapes, workers, from_run, measured, key");
}

std::vector<StoredTime> ProfileDatabase::from_runs() const { return select("WHERE from_run"); }

bool ProfileDatabase::has_old_rows() const { return !select("WHERE udop = '' LIMIT 1").empty(); }

long ProfileDatabase::store(const std::vector<StoredTime>& times, Keep keep) {
    if (times.empty()) return 0;
    const std::string sql =
        fmt::format("INSERT OR REPLACE INTO times ({}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", columns);
    const std::string now = date_of(std::chrono::system_clock::now());
    long stored = 0;
    const Transaction transaction(*this);
    for (const StoredTime& time : times) {
        const std::string& date = time.measured.empty() ? now : time.measured;
        const std::optional<StoredTime> earlier = find(time.key);
        if (earlier && (keep == Keep::first || (keep == Keep::newer && earlier->measured >= date))) continue;
        const std::string tiling = time.tiling ? to_json(*time.tiling).dump() : "";
        Statement insert(*this, sql.c_str());
        insert.bind(time.key).bind(time.kernel).bind(time.workers);
        insert.bind(time.seconds).bind(time.startup).bind(time.length);
        insert.bind(time.udop)
            .bind(time.shapes)
            .bind(time.hardware)
            .bind(long{time.from_run})
            .bind(date)
            .bind(tiling)
            .step();
        stored++;
    }
    transaction.commit();
    return stored;
}

void ProfileDatabase::forget(const std::vector<std::string>& keys) {
    if (keys.empty()) return;
    const Transaction transaction(*this);
    for (const std::string& key : keys) Statement(*this, "DELETE FROM times WHERE key = ?").bind(key).step();
    transaction.commit();
}

std::vector<StoredTime> ProfileDatabase::select(const std::string& clause, const std::string& value) const {
    Statement query(*this, fmt::format("SELECT {} FROM times {}", columns, clause).c_str());
    if (!value.empty()) query.bind(value);
    std::vector<StoredTime> rows;
    while (query.step())
        rows.push_back({query.text(0), query.text(1), query.integer(2), query.real(3), query.real(4),
                        query.real(5), query.text(6), query.text(7), query.text(8), query.integer(9) != 0,
                        query.text(10), tiling_in(query.text(11))});
    return rows;
}

void ProfileDatabase::execute(const std::string& sql) const {
    check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

long ProfileDatabase::number(const char* sql) const {
    Statement query(*this, sql);
    return query.step() ? query.integer(0) : 0;
}

bool ProfileDatabase::is_blank() const {
    return number("SELECT count(*) FROM sqlite_master") == 0 && number("PRAGMA application_id") == 0 &&
           number("PRAGMA user_version") == 0;
}

void ProfileDatabase::create_tables() const {
    const Transaction transaction(*this);
    // Another compiler may have been first to the lock.
    if (is_blank())
        execute(fmt::format("{}{} PRAGMA application_id = {};", format_1, upgrade_from(1), application_id));
    transaction.commit();
}

void ProfileDatabase::migrate() const {
    if (!is_writable()) {
        // A temporary view hides the table of its name.
        const char* since_format_2 =
            "NULL AS startup, NULL AS length, '' AS udop, '' AS shapes, '' AS hardware, 0 AS from_run,";
        execute(fmt::format("CREATE TEMP VIEW times AS SELECT *, {} '' AS tiling FROM main.times",
                            number("PRAGMA user_version") == 1 ? since_format_2 : ""));
        return;
    }
    const Transaction transaction(*this);
    if (const long version = number("PRAGMA user_version"); version < format_version)
        execute(upgrade_from(version));
    transaction.commit();
}

bool ProfileDatabase::is_writable() const { return sqlite3_db_readonly(connection_.get(), "main") == 0; }

void ProfileDatabase::check(int status) const {
    if (status == SQLITE_OK) return;
    const std::string cause = sqlite3_errmsg(connection_.get());
    if (status == SQLITE_BUSY) refuse(cause, "end the program that holds it, or name another file with --db");
    if (status == SQLITE_CORRUPT) refuse(cause, "delete it, and the times will be measured again");
    refuse(cause, "name another file with --db");
}

void ProfileDatabase::refuse(const std::string& cause, const std::string& remedy) const {
    throw DiagnosticError(
        {.message = fmt::format("cannot use '{}' as the profile database: {}", path_.string(), cause),
         .hint = remedy});
}

}  // namespace udop
