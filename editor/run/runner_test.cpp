#include "editor/run/runner.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <QTemporaryDir>
#include <QTest>
#include <csignal>

#include "base/files.hpp"
#include "editor/run/log_panel.hpp"
#include "editor/run/token_file.hpp"
#include "editor/run/workspace.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kernel_source = R"(#include <stdio.h>
#include <unistd.h>
/// UDOP Act
/// - int out
/// PARAM string how
/// EFFECTS
/// KERNEL act
/// > Act
/// @cpu
int act(int* out, long firing, const char* how) {
    *out = 10 * firing;
    printf("firing %ld\n", firing);
    if (how[0] != 'b') return how[0] == 'f' ? -1 : 0;
    const int child = fork();
    while (child == 0) pause();
    for (;;) printf("processes %d %d\n", getpid(), child), fputs("warning: k.c:3: again\n", stderr);
}
)";

class Running : public testing::Test {
protected:
    Running() { write_file(folder / "k.c", kernel_source); }

    /// The graph is never saved.
    [[nodiscard]] Job job(const std::string& how) const {
        const std::string text = R"({"include": ["k.c"], "nodes": {"actor": {"udop": "Act", "count": 3,
                                     "params": {"how": ")" +
                                 how + "\"}}}}";
        const fs::path graph = folder / "untitled.json";
        return {.graph = graph, .unsaved = {{file_identity(graph), text}}, .run = true};
    }

    Outcome await_outcome() {
        Outcome outcome;
        const QObject listener;
        QObject::connect(runner.get(), &Runner::finished, &listener,
                         [&](const Outcome& got) { outcome = got; });
        EXPECT_TRUE(QTest::qWaitFor([&] { return !runner->busy(); }, 100'000));
        return outcome;
    }

    /// Starts a kernel that prints without end, and gives its process and that one's child.
    std::vector<int> start_babbling() {
        QStringList words;
        const QObject listener;
        long batches = 0;
        QObject::connect(runner.get(), &Runner::printed, &listener,
                         [&](Voice voice, const QStringList& lines) {
                             if (voice == Voice::kernels && ++batches > 5) words = lines.back().split(' ');
                         });
        runner->start(job("babble"));
        EXPECT_TRUE(QTest::qWaitFor([&] { return words.size() == 3; }, 100'000));
        return {words.value(1).toInt(), words.value(2).toInt()};
    }

    const QTemporaryDir temporary;
    const fs::path folder = [this] {
        fs::create_directory(to_path(temporary.filePath("my work")));
        return to_path(temporary.filePath("my work"));
    }();
    std::unique_ptr<Runner> runner = std::make_unique<Runner>();
    LogPanel log{*runner};
};

bool is_alive(int process) { return kill(process, 0) == 0; }

TEST_F(Running, RunsAndProbesAGraphThatHasNoFile) {
    Job probed = job("well");
    probed.probes = {"gone.out", "actor.out"};
    runner->start(probed);
    const Outcome outcome = await_outcome();
    ASSERT_TRUE(outcome.succeeded) << log.text().toStdString();
    EXPECT_THAT(log.text().toStdString(), HasSubstr("firing 0\nfiring 1\nfiring 2\n"));
    EXPECT_EQ(outcome.record->bottleneck, "actor");
    EXPECT_EQ(outcome.record->stages.at("actor").firings, 3);
    EXPECT_EQ(outcome.record->settings.at("actor.how"), "well");
    EXPECT_EQ(TokenFile(outcome.probes.at("actor.out").path).number(2, Part::real), 20);
    EXPECT_THAT(outcome.problems,
                ElementsAre(testing::Field(&Diagnostic::message, HasSubstr("no node 'gone'"))));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Running, AFailureNamesItsNode) {
    runner->start(job("fail"));
    const Outcome outcome = await_outcome();
    EXPECT_FALSE(outcome.succeeded || outcome.stopped);
    ASSERT_EQ(outcome.problems.size(), 1);
    EXPECT_EQ(outcome.problems[0].node, "actor");
    EXPECT_FALSE(outcome.record->seconds);
}

TEST_F(Running, ACompilersErrorLeadsToItsLine) {
    write_file(folder / "k.c",
               qt(std::string(kernel_source)).replace("10 * firing", "unheard_of").toStdString());
    runner->start(job("well"));
    const Outcome outcome = await_outcome();
    ASSERT_EQ(outcome.problems.size(), 1) << log.text().toStdString();
    EXPECT_EQ(to_string(outcome.problems[0].place), (folder / "k.c:11:12").string());

    std::string chosen;
    QObject::connect(&log, &LogPanel::place_chosen, [&](const fs::path& file, int line) {
        chosen = file.string() + ':' + std::to_string(line);
    });
    log.resize(900, 600);
    log.show();
    QTextCursor link = log.document()->find("k.c:11:12");
    link.movePosition(QTextCursor::Left);
    QTest::mouseClick(log.viewport(), Qt::LeftButton, {}, log.cursorRect(link).center());
    EXPECT_EQ(chosen, (folder / "k.c:11").string());
}

TEST_F(Running, StopEndsAKernelThatPrintsWithoutEnd) {
    const std::vector<int> processes = start_babbling();
    runner->stop();
    runner->stop();
    EXPECT_TRUE(await_outcome().stopped);
    EXPECT_LE(log.text().count('\n'), 10'000);
    EXPECT_TRUE(std::ranges::none_of(processes, is_alive));
}

TEST_F(Running, ItsProcessesEndWithIt) {
    const std::vector<int> processes = start_babbling();
    runner.reset();
    EXPECT_TRUE(std::ranges::none_of(processes, is_alive));
}

TEST_F(Running, WindowsGetFoldersOfTheirOwnAndOldOnesGo) {
    const QByteArray cache = qgetenv("XDG_CACHE_HOME");
    qputenv("XDG_CACHE_HOME", folder.c_str());
    const Workspace open("/a.json");
    const fs::path closed = Workspace("/a.json").folder();
    EXPECT_NE(closed, open.folder());
    for (const fs::path& old : {closed, open.folder()})
        fs::last_write_time(old, fs::last_write_time(old) - std::chrono::hours(1));
    for (int other = 0; other < 10; other++) const Workspace used("/" + std::to_string(other) + ".json");
    EXPECT_TRUE(fs::exists(open.folder()));
    EXPECT_FALSE(fs::exists(closed));
    qputenv("XDG_CACHE_HOME", cache);
}

TEST_F(Running, ReadsEachToolsMessages) {
    ProblemReader reader(folder, {{file_identity(folder / "new.json"), "{\n \"é\": 1}"}});
    for (const char* line :
         {"new.json:2:7: error: expected: a list", "    2 |  error: no", "      = hint: add one",
          "udopc: error: cannot build kernel 'a':", "k.c:2:3:", "", "Error: Symbol has no type",
          "k.c(3): warning #177-D: never used", "/usr/bin/ld: k.c:4: undefined reference to `f'",
          "collect2: error: ld returned 1 exit status", "udopc: error: cannot build it:", "no room"})
        reader.read(line);
    std::vector<std::string> found;
    for (const Diagnostic& problem : reader.problems())
        found.push_back(fs::path(to_string(problem.place)).filename().string() + '|' + problem.message + '|' +
                        problem.hint);
    EXPECT_THAT(found, ElementsAre("new.json:2:7|expected: a list|add one", "k.c:2:3|Symbol has no type|",
                                   "k.c:3:1|never used|", "k.c:4:1|undefined reference to `f'|",
                                   "|cannot build it: no room|"));
    EXPECT_EQ(reader.problems().at(2).severity, Severity::warning);
}

TEST(LineBuffer, WaitsForTheEndOfALine) {
    LineBuffer buffer;
    buffer.add("\na\r\n10%\r20%\n\xC3");
    EXPECT_EQ(buffer.take(false).join('|').toStdString(), "|a|20%");
    buffer.add("\xA9");
    EXPECT_TRUE(buffer.take(false).isEmpty());
    EXPECT_EQ(buffer.take(true).join('|').toStdString(), "é");
}

}  // namespace
}  // namespace udop::editor
