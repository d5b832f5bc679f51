#include "profiler/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "model/diagnostic.hpp"

namespace udop {
namespace {

constexpr long application_id = 0x55444F50;  // "UDOP"
constexpr long format_version = 1;
constexpr int patience_milliseconds = 30'000;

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
    if (const long version = number("PRAGMA user_version"); version != format_version)
        refuse(fmt::format("it has format {}, and this udopc knows only format {}", version, format_version),
               "use a newer udopc, or name another file with --db");
}

std::optional<StoredTime> ProfileDatabase::find(const std::string& key) const {
    Statement query(*this, "SELECT kernel, workers, seconds FROM times WHERE key = ?");
    if (!query.bind(key).step()) return std::nullopt;
    return StoredTime{key, query.text(0), query.integer(1), query.real(2)};
}

void ProfileDatabase::store(const std::vector<StoredTime>& times) {
    execute("BEGIN IMMEDIATE");
    for (const StoredTime& time : times) {
        Statement insert(*this,
                         "INSERT OR IGNORE INTO times (key, kernel, workers, seconds) VALUES (?, ?, ?, ?)");
        insert.bind(time.key).bind(time.kernel).bind(time.workers).bind(time.seconds).step();
    }
    execute("COMMIT");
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
    execute("BEGIN IMMEDIATE");
    // Another compiler may have been first to the lock.
    if (is_blank())
        execute(
            fmt::format("CREATE TABLE times (key TEXT PRIMARY KEY, kernel TEXT NOT NULL, workers INTEGER NOT "
                        "NULL, seconds REAL,"
                        " measured TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP) WITHOUT ROWID;"
                        "PRAGMA application_id = {}; PRAGMA user_version = {};",
                        application_id, format_version));
    execute("COMMIT");
}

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
