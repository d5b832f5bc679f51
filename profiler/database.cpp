#include "profiler/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <thread>

#include "toolchain/interrupt.hpp"

namespace udop {
namespace {

constexpr long application_id = 0x55444F50;  // "UDOP"
constexpr long format_version = 3;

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
    "CREATE INDEX runs ON times (key) WHERE from_run;";
constexpr const char* to_format_3 = "ALTER TABLE times ADD tiling TEXT NOT NULL DEFAULT '';";

/// The statements that bring a file of that format up to date.
std::string upgrade_from(long version) {
    return fmt::format("{}{} PRAGMA user_version = {};", version < 2 ? to_format_2 : "",
                       version < 3 ? to_format_3 : "", format_version);
}

/// SQLite cannot tell that a value is damaged. Such a tiling counts as none.
std::optional<StoredTiling> tiling_in(const std::string& column) try {
    return column.empty() ? std::nullopt : std::optional(stored_tiling_from_json(Json::parse(column)));
} catch (const TextError&) {
    return std::nullopt;
}

const char* remedy_for(int status) {
    switch (status) {
        case SQLITE_BUSY:
            return "end the program that holds it, or name another file with --db";
        case SQLITE_READONLY:
            return "make it and its folder writable, or name a copy with --db";
        case SQLITE_FULL:
        case SQLITE_IOERR:
            return "its times are unharmed: make room on its disk, or name another file with --db";
        case SQLITE_CORRUPT:
        case SQLITE_NOTADB:
            return "move it away, or name another file with --db";
        default:
            return "name another file with --db";
    }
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

    /// Of a query for `columns`.
    [[nodiscard]] StoredTime row() const {
        return {text(0), text(1), integer(2), real(3),         real(4),  real(5),
                text(6), text(7), text(8),    integer(9) != 0, text(10), tiling_in(text(11))};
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

ProfileDatabase::ProfileDatabase(std::filesystem::path path, LockPatience patience, int open_flags)
    : path_(std::move(path)), wait_(std::make_unique<Wait>()), connection_(nullptr, sqlite3_close) {
    // An absolute path is never one of the names that SQLite reads as something else, such as ":memory:".
    const std::filesystem::path file = std::filesystem::absolute(path_);
    std::error_code left_to_open;
    std::filesystem::create_directories(file.parent_path(), left_to_open);
    sqlite3* connection = nullptr;
    const int status = sqlite3_open_v2(file.c_str(), &connection, open_flags, nullptr);
    connection_.reset(connection);
    check(status);
    wait_->notice = fmt::format("waiting up to {} s for another program to unlock '{}'",
                                std::chrono::duration<double>(patience.limit).count(), path_.string());
    wait_->patience = std::move(patience);
    sqlite3_busy_handler(connection, wait_for_lock, wait_.get());
}

ProfileDatabase::ProfileDatabase(std::filesystem::path path, LockPatience patience)
    : ProfileDatabase(std::move(path), std::move(patience), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE) {
    if (is_blank()) create_tables();
    if (number("PRAGMA application_id") != application_id)
        throw DiagnosticError(refusal("it belongs to another program", "name another file with --db"));
    const long version = number("PRAGMA user_version");
    if (version < 1 || version > format_version)
        throw DiagnosticError(refusal(
            fmt::format("it has format {}, and this udopc knows none beyond {}", version, format_version),
            "use a newer udopc, or name another file with --db"));
    check_integrity();
    if (version < format_version) migrate();
}

int ProfileDatabase::wait_for_lock(void* wait, int tries) {
    constexpr int parts_of_limit = 10;
    auto& [patience, notice, start] = *static_cast<Wait*>(wait);
    const auto now = std::chrono::steady_clock::now();
    if (tries == 0) start = now;
    if (now - start > patience.limit / parts_of_limit && patience.tell && !notice.empty())
        patience.tell(std::exchange(notice, {}));
    if (now - start > patience.limit || interrupted()) return 0;
    std::this_thread::sleep_for(std::chrono::milliseconds(std::min(tries + 1, 50)));
    return 1;
}

std::vector<StoredTime> ProfileDatabase::salvage(const std::filesystem::path& path) {
    const ProfileDatabase database(path, {}, SQLITE_OPEN_READONLY);
    // With this, SQLite reads a file that is shorter than its header says.
    sqlite3_db_config(database.connection_.get(), SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
    const std::string sql = fmt::format("SELECT {} FROM times WHERE key >= ? AND key < ?", columns);
    std::vector<StoredTime> rows;
    // A damaged page ends only the query for its own range. Keys are hashes, in hexadecimal.
    constexpr int ranges = 256;
    for (int range = 0; range < ranges; range++) {
        const std::string first = fmt::format("{:02x}", range), end = first + 'g';
        try {
            Statement query(database, sql.c_str());
            query.bind(first).bind(end);
            while (query.step()) rows.push_back(stored_time_from_json(to_json(query.row())));
        } catch (const Error&) {
            continue;
        }
    }
    return rows;
}

std::optional<StoredTime> ProfileDatabase::find(const std::string& key) const {
    std::vector<StoredTime> rows = select("WHERE key = ?", key);
    return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
}

std::vector<StoredTime> ProfileDatabase::all() const {
    return select("ORDER BY udop, kernel, hardware, shapes, workers, from_run, measured, key");
}

std::vector<StoredTime> ProfileDatabase::from_runs() const { return select("WHERE from_run"); }

long ProfileDatabase::store(const std::vector<StoredTime>& times, Keep keep,
                            const std::vector<std::string>& superseded) {
    if (times.empty() && superseded.empty()) return 0;
    const std::string sql =
        fmt::format("INSERT OR REPLACE INTO times ({}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", columns);
    const std::string now = date_of(std::chrono::system_clock::now());
    long stored = 0;
    const Transaction transaction(*this);
    for (const std::string& key : superseded)
        Statement(*this, "DELETE FROM times WHERE key = ?").bind(key).step();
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

std::vector<StoredTime> ProfileDatabase::select(const std::string& clause, const std::string& value) const {
    Statement query(*this, fmt::format("SELECT {} FROM times {}", columns, clause).c_str());
    if (!value.empty()) query.bind(value);
    std::vector<StoredTime> rows;
    while (query.step()) rows.push_back(query.row());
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

// Damage that was found only later would cost a compilation, and would not be mended.
void ProfileDatabase::check_integrity() const {
    Statement query(*this, "PRAGMA quick_check(1)");
    if (query.step() && query.text(0) != "ok")
        throw DamagedDatabase(refusal(sqlite3_errstr(SQLITE_CORRUPT), remedy_for(SQLITE_CORRUPT)));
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

// SQLite writes its journal beside the file.
bool ProfileDatabase::is_writable() const {
    const std::filesystem::path file = sqlite3_db_filename(connection_.get(), "main");
    return sqlite3_db_readonly(connection_.get(), "main") == 0 &&
           access(file.parent_path().c_str(), W_OK) == 0;
}

void ProfileDatabase::check(int status) const {
    if (status == SQLITE_OK) return;
    std::string cause = sqlite3_errmsg(connection_.get());
    if (const int reason = sqlite3_system_errno(connection_.get()); reason != 0 && status == SQLITE_IOERR)
        cause += fmt::format(" ({})", std::generic_category().message(reason));
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
        throw DamagedDatabase(refusal(cause, remedy_for(status)));
    throw DiagnosticError(refusal(cause, remedy_for(status)));
}

Diagnostic ProfileDatabase::refusal(const std::string& cause, const std::string& remedy) const {
    return {.message = fmt::format("cannot use '{}' as the profile database: {}", path_.string(), cause),
            .hint = remedy};
}

}  // namespace udop
