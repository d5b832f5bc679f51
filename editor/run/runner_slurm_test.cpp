#include <gmock/gmock.h>

#include <QTemporaryDir>
#include <QTest>

#include "base/files.hpp"
#include "editor/run/log_panel.hpp"
#include "editor/run/token_file.hpp"
#include "editor/run/workspace.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

constexpr int job_patience_ms = 100'000;

constexpr const char* kernels = R"(#include <stdio.h>
/// UDOP Act
/// - int out
/// EFFECTS
/// KERNEL act
/// > Act
/// @cpu
void act(int* out, long firing) { printf("firing %ld\n", firing), *out = 10 * firing; }
)";

/// The real compiler, with scripts in place of launch.sh and of Slurm's commands. They live in $MOCKS.
class MockedRun : public testing::Test {
protected:
    MockedRun() {
        write_file(folder / "k.c", kernels);
        write_file(graph, R"({"include": ["k.c"], "nodes": {"actor": {"udop": "Act", "count": 3}}})");
        qputenv("MOCKS", folder.c_str());
        qputenv("REAL_UDOPC", udopc_program().c_str());
        qputenv("PATH", (folder.string() + ':' + old_path.toStdString()).c_str());
        mock("udopc",
             R"("$REAL_UDOPC" "$@" && mv "$3/launch.sh" "$3/real.sh" && cp "$MOCKS/launch" "$3/launch.sh")");
        mock("launch", R"(printf '%s\n' "$@" >"$MOCKS/arguments"; echo 42)");
        mock("scancel", R"(echo "$@" >"$MOCKS/cancelled"; echo 'CANCELLED|None' >"$MOCKS/state")");
        mock("squeue", R"(echo "$@" >>"$MOCKS/queries"; cat "$MOCKS/state")");
        write_file(folder / "state", "PENDING|Resources\n");
        open_window();
    }
    ~MockedRun() override {
        log.reset();
        runner.reset();
        while (const auto left = Workspace::with_job(graph)) remove_ticket(left->folder());
        qputenv("PATH", old_path);
    }

    void mock(const std::string& name, const std::string& script) const {
        write_file(folder / name, "#!/bin/bash\n" + script + '\n');
        fs::permissions(folder / name, fs::perms::owner_all);
    }

    void open_window() {
        log.reset();
        runner.emplace(folder / "udopc");
        log.emplace(*runner);
        QObject::connect(&*runner, &Runner::finished, [this](const Outcome& got) { outcome = got; });
    }

    [[nodiscard]] Job job() const {
        return {.graph = graph, .probes = {"actor.out"}, .run = true, .under_slurm = true};
    }
    [[nodiscard]] std::string text() const { return log->text().toStdString(); }
    bool logs(const QString& words) {
        return QTest::qWaitFor([&] { return log->text().contains(words); }, job_patience_ms);
    }
    bool ends() {
        return QTest::qWaitFor([&] { return !runner->busy(); }, job_patience_ms);
    }

    /// As Slurm would, with the probe that the submission named.
    void run_the_job(const fs::path& output) const {
        mock("job", R"(mapfile -t words <"$MOCKS/arguments"; cd "$1"
                       ./real.sh "${words[@]:0:2}" >slurm-42.out 2>slurm-42.err; echo $? >slurm-42.status)");
        EXPECT_EQ(QProcess::execute(qt(folder / "job"), {qt(output)}), 0);
    }

    const QTemporaryDir temporary;
    const fs::path folder = to_path(temporary.path());
    const fs::path graph = folder / "graph.json";
    const QByteArray old_path = qgetenv("PATH");
    Outcome outcome;
    std::optional<Runner> runner;
    std::optional<LogPanel> log;
};

TEST_F(MockedRun, FollowsAJobThroughAFailedQueryToItsResults) {
    Job traced = job();
    traced.trace = true;
    runner->start(traced);
    ASSERT_TRUE(logs("Job 42: pending (Resources)")) << text();
    EXPECT_THAT(read_file(folder / "arguments"), testing::EndsWith("--trace\n--no-wait\n"));
    EXPECT_THAT(read_file(folder / "queries"), HasSubstr("--jobs=42"));

    mock("squeue", "echo 'slurm_load_jobs error: Unable to contact slurm controller' >&2; exit 1");
    ASSERT_TRUE(logs("will go on trying: Unable to contact slurm controller"));
    mock("squeue", "echo 'RUNNING|None'");
    write_file(runner->output_folder() / "slurm-42.out", "firing 0\n");
    ASSERT_TRUE(logs("firing 0") && logs("Job 42: running"));

    write_file(runner->output_folder() / "trace.json", "[]");
    run_the_job(runner->output_folder());
    ASSERT_TRUE(ends() && outcome.succeeded) << text();
    EXPECT_THAT(text(), HasSubstr("firing 1\nfiring 2\n"));
    EXPECT_EQ(log->text().count("firing 0"), 1);
    EXPECT_EQ(outcome.record->stages.at("actor").firings, 3);
    EXPECT_EQ(TokenFile(outcome.probes.at("actor.out").path).number(2, Part::real), 20);
    EXPECT_EQ(outcome.trace, runner->output_folder() / "trace.json");
    EXPECT_TRUE(outcome.problems.empty());
}

TEST_F(MockedRun, AJobOutlastsItsWindowAndKeepsItsFolder) {
    runner->start(job());
    ASSERT_TRUE(logs("pending")) << text();
    const fs::path output = runner->output_folder();
    const fs::path renamed = folder / "renamed.json";
    runner->rename_graph(renamed);
    open_window();
    EXPECT_NE(Workspace(graph).output_folder(), output);
    EXPECT_FALSE(runner->pick_up(graph));

    ASSERT_TRUE(runner->pick_up(renamed));
    EXPECT_FALSE(Runner().pick_up(renamed));
    runner->leave_running();
    EXPECT_TRUE(outcome.left_running);
    EXPECT_FALSE(fs::exists(folder / "cancelled"));

    run_the_job(output);
    mock("squeue", "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1");
    ASSERT_TRUE(runner->pick_up(renamed));
    ASSERT_TRUE(ends() && outcome.succeeded) << text();
    EXPECT_THAT(text(), HasSubstr("Picking up job 42 of renamed.json…\nfiring 0\n"));
    EXPECT_EQ(TokenFile(outcome.probes.at("actor.out").path).number(1, Part::real), 10);
    open_window();
    EXPECT_FALSE(runner->pick_up(renamed));
}

TEST_F(MockedRun, StopCancelsTheJobOrSaysWhyNot) {
    fs::rename(folder / "scancel", folder / "working");
    mock("scancel", "echo 'scancel: error: Access denied' >&2; exit 1");
    runner->start(job());
    ASSERT_TRUE(logs("pending")) << text();
    runner->stop();
    EXPECT_TRUE(logs("cannot cancel the job: Access denied"));
    EXPECT_TRUE(runner->busy());
    fs::rename(folder / "working", folder / "scancel");
    runner->stop();
    EXPECT_TRUE(ends() && outcome.stopped);
    EXPECT_EQ(read_file(folder / "cancelled"), "42\n");
}

TEST_F(MockedRun, StopDuringTheSubmissionLeavesNoJob) {
    mock("launch", R"(echo waiting >&2; until [[ -e $MOCKS/go ]]; do sleep 0.05; done; echo 42)");
    runner->start(job());
    ASSERT_TRUE(logs("waiting")) << text();
    runner->stop();
    write_file(folder / "go", "");
    EXPECT_TRUE(ends() && outcome.stopped);
    EXPECT_EQ(read_file(folder / "cancelled"), "42\n");
}

TEST_F(MockedRun, SaysWhyAJobWasRefusedOrKilled) {
    write_file(folder / "state", "TIMEOUT|TimeLimit\n");
    runner->start(job());
    ASSERT_TRUE(ends());
    EXPECT_THAT(outcome.problems, ElementsAre(Field(&Diagnostic::message, "job 42 ran out of time")));

    mock("launch", "echo 'sbatch: error: invalid partition specified: x' >&2; exit 1");
    runner->start(job());
    ASSERT_TRUE(ends());
    EXPECT_THAT(outcome.problems, ElementsAre(Field(&Diagnostic::message, "invalid partition specified: x")));
    EXPECT_FALSE(outcome.was_run);
}

TEST_F(MockedRun, TheFirstStopDrainsARunAndTheSecondEndsIt) {
    mock("launch", R"(count=0; trap 'count=$((count + 1)); echo signal $count' HUP TERM; echo ready
                      while ((count < 2)); do sleep 0.05; done; echo [] >"${0%/*}/trace.json"; exit 1)");
    runner->start({.graph = graph, .run = true, .trace = true});
    ASSERT_TRUE(logs("ready")) << text();
    runner->stop();
    EXPECT_TRUE(logs("press Stop again to end at once") && logs("signal 1"));
    EXPECT_TRUE(runner->busy());
    runner->stop();
    EXPECT_TRUE(ends() && outcome.stopped);
    EXPECT_THAT(text(), HasSubstr("signal 2"));
    EXPECT_FALSE(outcome.trace.empty());
}

}  // namespace
}  // namespace udop::editor
