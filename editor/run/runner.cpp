#include "editor/run/runner.hpp"

#include <sys/prctl.h>

#include <QProcessEnvironment>
#include <algorithm>
#include <csignal>
#include <utility>

#include "base/files.hpp"
#include "base/probe.hpp"
#include "base/program.hpp"
#include "editor/run/workspace.hpp"
#include "editor/session/prefix.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr int line_interval_ms = 100;
// On SIGTERM both programs end all that they started, which takes launch.sh 5 s at most.
constexpr int patience_ms = 8000;

std::string unsaved_json(const UnsavedFiles& unsaved) {
    Json::Object texts;
    for (const auto& [path, text] : unsaved) texts.push_back({path.string(), text});
    return Json(std::move(texts)).dump();
}

/// A formula stands for itself, so that one change to a parameter is one difference between runs.
std::string as_written(const Setting& setting) {
    if (!setting.formula.empty()) return setting.formula;
    const std::string value = to_string(setting.value);
    return setting.type.kind == ParameterType::Kind::path ? fs::path(value).filename().string() : value;
}

bool is_error(const Diagnostic& problem) { return problem.severity == Severity::error; }

}  // namespace

Runner::Runner(QObject* parent) : QObject(parent) {
    // A single shot counts its interval from when the last lines were shown, however long that took.
    line_timer_.setSingleShot(true);
    line_timer_.setInterval(line_interval_ms);
    line_timer_.callOnTimeout(this, [this] { pass_on_lines(false); });
    kill_timer_.setSingleShot(true);
    kill_timer_.setInterval(patience_ms);
    kill_timer_.callOnTimeout(&process_, &QProcess::kill);

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("UDOP_LINE_BUFFERED", "1");
    environment.insert("LANGUAGE", "en");  // We read the compilers' messages.
    process_.setProcessEnvironment(environment);
    process_.setStandardInputFile(QProcess::nullDevice());
    process_.setChildProcessModifier([] {
        std::signal(SIGTERM, SIG_DFL);
        prctl(PR_SET_PDEATHSIG, SIGTERM);  // Not even a crash of the editor leaves a run behind.
    });

    const auto drain = [this] {
        output_.add(process_.readAllStandardOutput());
        errors_.add(process_.readAllStandardError());
        if (!line_timer_.isActive()) line_timer_.start();
    };
    connect(&process_, &QProcess::readyReadStandardOutput, this, drain);
    connect(&process_, &QProcess::readyReadStandardError, this, drain);
    connect(&process_, &QProcess::finished, this, &Runner::on_exit, Qt::QueuedConnection);
    connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            fail_soon("cannot run " + process_.program() + ": " + process_.errorString());
    });
}

Runner::~Runner() {
    process_.disconnect(this);
    if (process_.state() == QProcess::NotRunning) return;
    process_.closeReadChannel(QProcess::StandardOutput);
    process_.closeReadChannel(QProcess::StandardError);
    process_.terminate();
    if (process_.waitForFinished(patience_ms)) return;
    process_.kill();
    process_.waitForFinished();
}

fs::path Runner::output_folder() const { return workspace_ ? workspace_->output_folder() : fs::path(); }

void Runner::start(Job job) {
    if (busy()) {
        stop();
        next_job_ = std::move(job);
        return;
    }
    job_ = std::move(job);
    outcome_ = {};
    problems_ = {};
    phase_ = Phase::compiling;
    try {
        compile();
    } catch (const std::runtime_error& error) {
        fail_soon(error.what());
    }
    Q_EMIT started();
    Q_EMIT progressed("Compiling…");
}

void Runner::stop() {
    next_job_.reset();
    if (!busy() || std::exchange(outcome_.stopped, true)) return;
    process_.terminate();
    kill_timer_.start();
    Q_EMIT progressed("Stopping…");
}

void Runner::compile() {
    job_.graph = fs::absolute(job_.graph);
    if (!job_.cluster.empty()) job_.cluster = fs::absolute(job_.cluster);
    if (!workspace_ || workspace_->graph() != job_.graph) {
        workspace_.reset();
        workspace_ = std::make_unique<Workspace>(job_.graph);
    }
    const fs::path beside_graph = job_.graph.parent_path();
    working_folder_ = fs::is_directory(beside_graph) ? beside_graph : workspace_->folder();
    problems_ = ProblemReader(working_folder_, job_.unsaved);

    fs::create_directories(workspace_->folder());  // The user may have emptied the cache.
    const fs::path unsaved = workspace_->folder() / "unsaved.json";
    write_file(unsaved, unsaved_json(job_.unsaved));
    QStringList arguments{qt(job_.graph), "-o", qt(output_folder()), "--unsaved", qt(unsaved)};
    if (!job_.cluster.empty()) arguments << "--hw" << qt(job_.cluster);
    execute(udopc_program(), arguments);
}

void Runner::read_compilation() {
    const Dataflow flow = program_from_json(Json::parse(read_file(output_folder() / "program.json"))).flow;
    RunRecord& record = outcome_.record.emplace(read_plan(output_folder()));
    record.cluster = job_.cluster.filename();
    for (const Setting& setting : flow.settings) record.settings.emplace(setting.name, as_written(setting));
    if (!job_.run) return;

    for (const std::string& name : job_.probes) {
        try {
            const PortRef output = find_output(flow, name);
            const fs::path file =
                workspace_->probe_folder() / (std::to_string(outcome_.probes.size()) + ".npy");
            outcome_.probes.emplace(
                name, ProbeFile{file, flow.nodes[output.node].outputs[output.port].axes.empty()});
        } catch (const Error& error) {
            say(QString("warning: ") + error.what());
        }
    }
}

void Runner::launch() {
    fs::remove_all(workspace_->probe_folder());
    fs::create_directory(workspace_->probe_folder());
    QStringList arguments;
    for (const auto& [name, file] : outcome_.probes) arguments << "--probe" << qt(name) + '=' + qt(file.path);
    phase_ = Phase::running;
    outcome_.was_run = true;
    execute(output_folder() / "launch.sh", arguments);
    Q_EMIT progressed("Running…");
}

void Runner::execute(const fs::path& program, const QStringList& arguments) {
    process_.setWorkingDirectory(qt(working_folder_));
    process_.start(qt(program), arguments);
}

void Runner::on_exit(int status, QProcess::ExitStatus how) try {
    pass_on_lines(true);
    if (outcome_.stopped) return finish(false);
    if (how == QProcess::CrashExit || status != 0) {
        if (std::ranges::none_of(problems_.problems(), is_error)) {
            say(QString("error: %1 %2 %3")
                    .arg(phase_ == Phase::compiling ? "udopc" : "the run",
                         how == QProcess::CrashExit ? "was killed by signal" : "exited with status")
                    .arg(status));
        }
        return finish(false);
    }
    if (phase_ == Phase::running) {
        add_report(*outcome_.record, output_folder());
        return finish(true);
    }
    read_compilation();
    job_.run ? launch() : finish(true);
} catch (const std::runtime_error& error) {
    fail_soon(error.what());
}

void Runner::pass_on_lines(bool at_end) {
    if (const QStringList lines = output_.take(at_end); !lines.isEmpty())
        Q_EMIT printed(phase_ == Phase::running ? Voice::kernels : Voice::tools, lines);
    const QStringList lines = errors_.take(at_end);
    if (lines.isEmpty()) return;
    for (const QString& line : lines) problems_.read(line);
    Q_EMIT printed(Voice::tools, lines);

    const QString profiling = "udopc: profiling ";
    if (phase_ == Phase::compiling && !outcome_.stopped && lines.back().startsWith(profiling))
        Q_EMIT progressed("Timing " + lines.back().mid(profiling.size()) + "…");
}

void Runner::say(const QString& line) {
    problems_.read(line);
    Q_EMIT printed(Voice::tools, {line});
}

void Runner::fail_soon(const QString& message) {
    QTimer::singleShot(0, this, [this, message] {
        say("error: " + message);
        finish(false);
    });
}

void Runner::finish(bool succeeded) {
    kill_timer_.stop();
    Outcome outcome = std::move(outcome_);
    outcome.succeeded = succeeded;
    outcome.problems = problems_.problems();
    // A kernel may print what looks like an error and carry on, and what a stopped program says is no fault.
    if (succeeded)
        for (Diagnostic& problem : outcome.problems) problem.severity = Severity::warning;
    if (outcome.stopped) std::erase_if(outcome.problems, is_error);
    std::error_code ignored;
    for (auto& [name, file] : outcome.probes)
        if (!succeeded || !fs::exists(file.path, ignored)) file.path.clear();

    phase_ = Phase::idle;
    std::optional<Job> next = std::exchange(next_job_, std::nullopt);
    Q_EMIT finished(outcome);
    if (next) start(std::move(*next));
}

}  // namespace udop::editor
