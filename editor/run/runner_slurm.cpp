// The runner's steps from the submission of a Slurm job to its end.
#include "editor/run/runner.hpp"
#include "editor/run/slurm_job.hpp"
#include "editor/run/workspace.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {

QString Runner::slurm_job() const { return slurm_ ? qt(ticket_.number) : QString(); }

void Runner::take_submission() {
    kill_timer_.stop();
    ticket_.number = process_.readAllStandardOutput().trimmed().toStdString();
    if (!is_job_number(ticket_.number)) throw Error("launch.sh did not print the number of a job");
    follow();
    say(QString("Submitted as job %1, in %2").arg(slurm_job(), qt(output_folder())));
    Q_EMIT progressed("Job " + slurm_job() + ": submitted");
    if (outcome_.stopped) cancel();
}

bool Runner::pick_up(const std::filesystem::path& graph) try {
    std::unique_ptr<Workspace> left = busy() ? nullptr : Workspace::with_job(graph);
    const std::optional<Ticket> ticket = left ? read_ticket(left->folder()) : std::nullopt;
    if (!ticket) return false;
    workspace_ = std::move(left);
    ticket_ = *ticket;
    begin({.graph = graph,
           .cluster = ticket_.cluster,
           .probes = ticket_.probes,
           .run = true,
           .under_slurm = true},
          Phase::following);
    outcome_.stopped = ticket_.cancelled;
    follow();
    Q_EMIT started();
    Q_EMIT progressed("Job " + slurm_job() + ": asking Slurm…");
    return true;
} catch (const Error&) {
    return false;  // The cache cannot be written, which the next compilation will report.
}

void Runner::follow() {
    phase_ = Phase::following;
    slurm_ = std::make_unique<SlurmJob>(qt(ticket_.number), output_folder());
    keep_ticket();
    connect(slurm_.get(), &SlurmJob::wrote, this, &Runner::take_output);
    connect(slurm_.get(), &SlurmJob::ended, this, &Runner::on_job_end);
    connect(slurm_.get(), &SlurmJob::state_changed, this, [this](const QString& state) {
        const QString text = "Job " + slurm_job() + ": " + state;
        Q_EMIT printed(Voice::tools, {text});
        Q_EMIT progressed(text);
    });
    connect(slurm_.get(), &SlurmJob::troubled, this,
            [this](const QString& message) { Q_EMIT printed(Voice::tools, {"warning: " + message}); });
    connect(slurm_.get(), &SlurmJob::cancel_failed, this, [this] {
        outcome_.stopped = false;
        keep_ticket();
        Q_EMIT progressed("Job " + slurm_job() + " could not be cancelled");
    });
}

void Runner::keep_ticket() try {
    ticket_.cancelled = outcome_.stopped;
    write_ticket(workspace_->folder(), ticket_);
} catch (const Error& error) {
    say(QString("warning: the job cannot be picked up if this window closes: ") + error.what());
}

void Runner::rename_graph(const std::filesystem::path& graph) {
    ticket_.graph = graph;
    if (slurm_) keep_ticket();
}

void Runner::cancel() {
    outcome_.stopped = true;
    keep_ticket();
    slurm_->cancel();
    Q_EMIT progressed("Job " + slurm_job() + ": cancelling…");
}

std::optional<QString> Runner::cancel_and_wait() {
    std::optional<QString> failure = slurm_->cancel_and_wait();
    outcome_.stopped = !failure;
    keep_ticket();  // The job takes a while to end, and has its folder until then.
    return failure;
}

void Runner::leave_running() {
    slurm_.reset();
    pass_on_lines(true);
    workspace_.reset();  // The next build gets another.
    outcome_ = {.left_running = true, .record = std::move(outcome_.record)};
    finish(false);
}

void Runner::on_job_end(const QString& failure) try {
    const QString job = "job " + slurm_job();
    slurm_.release()->deleteLater();  // We are inside its signal.
    remove_ticket(workspace_->folder());
    pass_on_lines(true);
    outcome_.was_run = true;
    if (failure.isEmpty()) outcome_.stopped = false;  // It was done before the cancellation came.
    if (!outcome_.record) read_plan_and_probes();
    conclude(failure.isEmpty() ? failure : job + ' ' + failure);
} catch (const std::runtime_error& error) {
    say(QString("error: ") + error.what());
    finish(false);
}

}  // namespace udop::editor
