#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sqlite3.h>

#include <thread>

#include "base/files.hpp"
#include "model/planning/planning_testing.hpp"
#include "profiler/database_file.hpp"
#include "toolchain/hash.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

void run_sql(const std::filesystem::path& file, const char* sql) {
    sqlite3* connection = nullptr;
    sqlite3_open(file.c_str(), &connection);
    EXPECT_EQ(sqlite3_exec(connection, sql, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(connection);
}

TEST(Database, KeepsTheFirstTimeOfEachKey) {
    const TestFolder folder;
    ProfileDatabase(folder / "new/times.db").store({{"a", "it's", 2, 0.5}, {"b", "idle", 1, std::nullopt}});
    ProfileDatabase database(folder / "new/times.db");
    database.store({{"a", "later", 2, 0.75}});
    EXPECT_EQ(database.find("a")->seconds, 0.5);
    EXPECT_EQ(database.find("a")->kernel, "it's");
    EXPECT_EQ(database.find("b")->seconds, std::nullopt);
    EXPECT_FALSE(database.find("c"));
}

TEST(Database, RefusesAndSparesWhatIsNewerOrNotOurs) {
    const TestFolder folder({{"text", std::string(200, 'x')}});
    run_sql(folder / "foreign", "CREATE TABLE people (name)");
    ProfileDatabase(folder / "newer").store({});
    run_sql(folder / "newer", "PRAGMA user_version = 4");
    for (const auto& [name, cause] : {std::pair<std::string, std::string>{"text", "file is not a database"},
                                      {"foreign", "it belongs to another program"},
                                      {"newer", "it has format 4, and this udopc knows none beyond 3"}}) {
        const std::filesystem::path file = folder / name;
        const std::string before = read_file(file);
        EXPECT_EQ(folder.relative(refusal_of([&] { const ProfileDatabase database(file); })),
                  "cannot use '" + name + "' as the profile database: " + cause);
        EXPECT_EQ(read_file(file), before);
    }
}

TEST(Database, BringsFormat2UpToDate) {
    const TestFolder folder;
    ProfileDatabase(folder / "times.db").store({{"a", "blur", 2, 0.5}});
    run_sql(folder / "times.db", "ALTER TABLE times DROP tiling; PRAGMA user_version = 2");
    EXPECT_EQ(ProfileDatabase(folder / "times.db").find("a").value().seconds, 0.5);
}

TEST(Database, MayBeCreatedAndFilledByManyAtOnce) {
    const TestFolder folder;
    constexpr int writers = 6;
    {
        std::vector<std::jthread> threads;
        for (int writer = 0; writer < writers; writer++)
            threads.emplace_back([&, writer] {
                ProfileDatabase(folder / "times.db").store({{std::to_string(writer), "k", 1, 1.0}});
            });
    }
    const ProfileDatabase database(folder / "times.db");
    for (int writer = 0; writer < writers; writer++) EXPECT_TRUE(database.find(std::to_string(writer)));
}

TEST(Database, TakesSqlForText) {
    const TestFolder folder;
    const std::string text = "'); DROP TABLE times; -- \" ? %\n";
    const StoredTime row{
        .key = text, .kernel = text, .udop = text, .shapes = text, .hardware = text, .measured = text};
    ProfileDatabase database(folder / "file:a?mode=ro#%41");
    database.store({row, {"other"}});
    EXPECT_EQ(to_json(database.find(text).value()), to_json(row));
    database.forget({text});
    EXPECT_EQ(database.all().size(), 1);
    EXPECT_TRUE(fs::exists(folder / "file:a?mode=ro#%41"));
}

TEST(Database, KeepsSupersededRowsUnlessTheNewOnesAreStored) {
    const TestFolder folder;
    ProfileDatabase database(folder / "times.db");
    database.store({{"old"}});
    run_sql(folder / "times.db",
            "CREATE TRIGGER no BEFORE INSERT ON times BEGIN SELECT RAISE(ABORT, 'no'); END");
    EXPECT_THROW(database.store({{"new"}}, ProfileDatabase::Keep::first, {"old"}), DiagnosticError);
    EXPECT_TRUE(database.find("old"));
}

TEST(Database, SaysThatItWaitsForALockAndThenGivesUp) {
    const TestFolder folder;
    std::vector<std::string> lines;
    ProfileDatabase database(folder / "times.db", {[&](std::string_view line) { lines.emplace_back(line); },
                                                   std::chrono::milliseconds(50)});
    sqlite3* holder = nullptr;
    sqlite3_open((folder / "times.db").c_str(), &holder);
    sqlite3_exec(holder, "BEGIN EXCLUSIVE", nullptr, nullptr, nullptr);
    EXPECT_THAT(refusal_of([&] { database.store({{"a"}}); }), HasSubstr("database is locked"));
    EXPECT_THAT(lines, ElementsAre(HasSubstr("waiting up to 0.05 s for another program to unlock")));
    sqlite3_close(holder);
    EXPECT_EQ(database.store({{"a"}}), 1);
}

TEST(Import, IgnoresNoKey) {
    Json row = to_json(StoredTime{"a"});
    row.set("startpu", 1);
    const TestFolder folder(
        {{"times.json", Json(Json::Object{{"version", 1}, {"times", Json::Array{row}}}).dump()}});
    EXPECT_EQ(refusal_of([&] { import_times(folder / "times.json"); }),
              "unknown key 'startpu'; did you mean 'startup'?");
}

class Damage : public testing::Test {
protected:
    static constexpr std::size_t rows = 2000, page = 4096;

    Damage() {
        std::vector<StoredTime> times;
        for (std::size_t row = 0; row < rows; row++)
            times.push_back({Hasher().add(std::to_string(row)).hex(), "k", 1, 0.5});
        ProfileDatabase(file).store(times);
        bytes = read_file(file);
    }

    /// The rows that a file with these bytes has once it is opened. The bytes must be kept under `kept`.
    std::size_t rows_after(const std::string& damaged, const DatabaseFile& database,
                           const std::string& kept) {
        write_file(file, damaged);
        std::string told;
        const std::size_t count = database.open([&](std::string_view line) { told += line; }).all().size();
        EXPECT_THAT(told, HasSubstr(fmt::format("is kept as '{}'saved {} of", kept, count)));
        EXPECT_EQ(read_file(folder / kept), damaged);
        return count;
    }

    TestFolder folder;
    fs::path file = folder / "profile.db";
    std::string bytes;
};

TEST_F(Damage, CostsOnlyTheRowsThatItHit) {
    const DatabaseFile chosen(file, {});
    EXPECT_GT(rows_after(bytes.substr(0, bytes.size() / 2), chosen, "profile.db.damaged"), rows / 4);
    EXPECT_GT(rows_after(bytes.replace(10 * page, page, page, 'x'), chosen, "profile.db.damaged-2"),
              rows * 9 / 10);
}

TEST_F(Damage, ToTheHeaderIsMendedOnlyInTheCache) {
    write_file(file, bytes.replace(0, page, page, 'x'));
    EXPECT_THROW(std::ignore = DatabaseFile(file, {}).open({}), DamagedDatabase);
    EXPECT_EQ(read_file(file), bytes);
    EXPECT_EQ(rows_after(bytes, DatabaseFile({}, file.parent_path()), "profile.db.damaged"), 0);
}

}  // namespace
}  // namespace udop
