#include "editor/run/runner.hpp"

#include <sys/prctl.h>

#include <QProcessEnvironment>
#include <algorithm>
#include <csignal>
#include <utility>

#include "editor/run/slurm_job.hpp"
#include "editor/run/workspace.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr int line_interval_ms = 100;
// Told to end at once, both programs end all that they started, which takes launch.sh 5 s at most.
constexpr int patience_ms = 8000;
constexpr int end_at_once = SIGHUP;  // On SIGTERM, launch.sh would drain the run.

bool is_error(const Diagnostic& problem) { return problem.severity == Severity::error; }

}  // namespace

Runner::Runner(fs::path compiler) : compiler_(std::move(compiler)) {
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
        std::signal(end_at_once, SIG_DFL);
        std::signal(SIGTERM, SIG_DFL);
        prctl(PR_SET_PDEATHSIG, end_at_once);  // Not even a crash of the editor leaves a run behind.
    });

    const auto drain = [this] {
        // What a submission prints is the job's number, which is read at its end.
        take_output(phase_ == Phase::submitting ? QByteArray() : process_.readAllStandardOutput(),
                    process_.readAllStandardError());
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
    blockSignals(true);
    // Ending sbatch half way could leave a job that nobody knows of.
    if (phase_ == Phase::submitting &&
        (process_.state() == QProcess::NotRunning || process_.waitForFinished(patience_ms))) {
        ticket_.number = process_.readAllStandardOutput().trimmed().toStdString();
        if (is_job_number(ticket_.number)) follow();
        if (slurm_) cancel_and_wait();
    }
    if (process_.state() == QProcess::NotRunning) return;
    process_.closeReadChannel(QProcess::StandardOutput);
    process_.closeReadChannel(QProcess::StandardError);
    end_process();
    if (process_.waitForFinished(patience_ms)) return;
    process_.kill();
    process_.waitForFinished();
}

fs::path Runner::output_folder() const { return workspace_ ? workspace_->output_folder() : fs::path(); }

void Runner::start(Job job) {
    try {
        begin(std::move(job), Phase::compiling);
        compile();
    } catch (const std::runtime_error& error) {
        fail_soon(error.what());
    }
    Q_EMIT started();
    Q_EMIT progressed("Compiling…");
}

void Runner::begin(Job job, Phase phase) {
    job_ = std::move(job);
    outcome_ = {};
    problems_ = {};
    phase_ = phase;
    job_.graph = fs::absolute(job_.graph);
    if (!job_.cluster.empty()) job_.cluster = fs::absolute(job_.cluster);
    if (!workspace_ || workspace_->graph() != job_.graph) {
        workspace_.reset();
        workspace_ = std::make_unique<Workspace>(job_.graph);
    }
    std::error_code ignored;
    const fs::path beside_graph = job_.graph.parent_path();
    working_folder_ = fs::is_directory(beside_graph, ignored) ? beside_graph : workspace_->folder();
    problems_ = ProblemReader(working_folder_, job_.unsaved);
}

void Runner::stop() {
    if (!busy()) return;
    if (phase_ == Phase::following) return cancel();
    const bool is_first = !std::exchange(outcome_.stopped, true);
    if (is_first && phase_ == Phase::running) {
        send(SIGTERM);
        Q_EMIT progressed("Finishing; press Stop again to end at once");
        return say("Finishing the tokens in flight; press Stop again to end at once.");
    }
    // A submission is let through, and its job is cancelled.
    if (!is_first || phase_ != Phase::submitting) end_process();
    Q_EMIT progressed("Stopping…");
}

void Runner::send(int signal) {
    if (process_.processId() > 0) kill(static_cast<pid_t>(process_.processId()), signal);
}

void Runner::end_process() {
    send(end_at_once);
    if (!kill_timer_.isActive()) kill_timer_.start();
}

void Runner::compile() { execute(compiler_, prepare_compilation(job_, *workspace_)); }

void Runner::read_plan_and_probes() {
    for (const std::string& warning : read_compilation(job_, *workspace_, outcome_))
        say("warning: " + qt(warning));
}

void Runner::launch() {
    const std::vector<std::string> arguments = prepare_launch(job_, *workspace_, outcome_);
    phase_ = job_.under_slurm ? Phase::submitting : Phase::running;
    outcome_.was_run = !job_.under_slurm;
    ticket_ = {.graph = job_.graph, .cluster = job_.cluster, .probes = job_.probes};
    execute(output_folder() / "launch.sh", arguments);
    Q_EMIT progressed(job_.under_slurm ? "Submitting…" : "Running…");
}

void Runner::execute(const fs::path& program, const std::vector<std::string>& arguments) {
    QStringList words;
    for (const std::string& argument : arguments) words << qt(argument);
    process_.setWorkingDirectory(qt(working_folder_));
    process_.start(qt(program), words);
}

void Runner::on_exit(int status, QProcess::ExitStatus how) try {
    pass_on_lines(true);
    const bool has_crashed = how == QProcess::CrashExit;
    if (has_crashed || status != 0) {
        const char* subject = phase_ == Phase::compiling ? "udopc"
                              : phase_ == Phase::running ? "the run"
                                                         : "the submission";
        return conclude(QString("%1 %2 %3")
                            .arg(subject, has_crashed ? "was killed by signal" : "exited with status")
                            .arg(status));
    }
    if (phase_ == Phase::submitting) return take_submission();
    if (phase_ == Phase::running || outcome_.stopped) return conclude({});
    read_plan_and_probes();
    job_.run ? launch() : finish(true);
} catch (const std::runtime_error& error) {
    fail_soon(error.what());
}

void Runner::conclude(const QString& failure) {
    if (outcome_.stopped) return finish(false);
    if (failure.isEmpty())
        add_report(*outcome_.record, output_folder());
    else if (std::ranges::none_of(problems_.problems(), is_error))
        say("error: " + failure);
    finish(failure.isEmpty());
}

void Runner::take_output(const QByteArray& output, const QByteArray& errors) {
    output_.add(output);
    errors_.add(errors);
    if (!line_timer_.isActive()) line_timer_.start();
}

void Runner::pass_on_lines(bool at_end) {
    if (const QStringList lines = output_.take(at_end); !lines.isEmpty())
        Q_EMIT printed(phase_ == Phase::compiling ? Voice::tools : Voice::kernels, lines);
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
    if (outcome.was_run && fs::exists(workspace_->trace_file(), ignored))
        outcome.trace = workspace_->trace_file();

    phase_ = Phase::idle;
    Q_EMIT finished(outcome);
}

}  // namespace udop::editor
