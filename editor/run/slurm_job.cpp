#include "editor/run/slurm_job.hpp"

#include <QFile>
#include <QProcess>
#include <algorithm>
#include <map>
#include <utility>

#include "editor/session/udopc_call.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

// The controller serves a whole site, so it is asked ever more seldom while nothing happens.
constexpr int shortest_pause_ms = 1000;
constexpr int longest_pause_ms = 30'000;
constexpr int patience_with_squeue_ms = 60'000;
constexpr int patience_with_scancel_ms = 15'000;
constexpr int file_interval_ms = 250;
// NFS may show a file long after another host wrote it. A job that did not complete may have written none.
constexpr int patience_after_completion_ms = 70'000;
constexpr int patience_after_failure_ms = 1500;
constexpr qint64 most_bytes_read = 3 << 20;

/// The states that a job never leaves, and what each says of one that did not succeed.
const std::map<QString, const char*> last_states{{"BOOT_FAIL", "could not boot its nodes"},
                                                 {"CANCELLED", "was cancelled"},
                                                 {"COMPLETED", nullptr},
                                                 {"DEADLINE", "missed its deadline"},
                                                 {"FAILED", nullptr},
                                                 {"NODE_FAIL", "lost a node"},
                                                 {"OUT_OF_MEMORY", "ran out of memory"},
                                                 {"PREEMPTED", "was preempted"},
                                                 {"TIMEOUT", "ran out of time"}};

/// A user's SQUEUE_PARTITION could hide the job, and SCANCEL_INTERACTIVE would wait for an answer.
QProcessEnvironment without_preferences() {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : environment.keys())
        if (name.startsWith("SQUEUE_") || name.startsWith("SCANCEL_")) environment.remove(name);
    return environment;
}

/// What the file has gained. Of too much, the end.
QByteArray read_on(const QString& name, qint64& offset) {
    QFile file(name);
    if (!file.open(QFile::ReadOnly)) return {};
    if (file.size() < offset) offset = 0;  // A requeued job starts its files again.
    offset = std::max(offset, file.size() - most_bytes_read);
    file.seek(offset);
    QByteArray bytes = file.read(file.size() - offset);
    offset += bytes.size();
    return bytes;
}

QString failure_of(const QString& state, const std::optional<int>& status) {
    if (status == 0) return {};
    if (last_states.contains(state) && last_states.at(state) != nullptr) return last_states.at(state);
    if (status) return QString("exited with status %1").arg(*status);
    return "left no exit status: it never started, was killed, or its hosts cannot write to the output "
           "folder";
}

/// Slurm's own "error:" would make a warning read as one.
QString reason_in(const QString& errors) { return errors.section('\n', -1).section("error: ", -1); }

}  // namespace

SlurmJob::SlurmJob(QString number, const std::filesystem::path& output_folder)
    : number_(std::move(number)), folder_(qt(output_folder)), pause_ms_(shortest_pause_ms) {
    file_timer_.callOnTimeout(this, &SlurmJob::look_at_files);
    file_timer_.start(file_interval_ms);
    query_timer_.setSingleShot(true);
    query_timer_.callOnTimeout(this, &SlurmJob::ask);
    query_timer_.start(0);
}

QString SlurmJob::file(const char* ending) const { return folder_ + "/slurm-" + number_ + ending; }

std::optional<int> SlurmJob::exit_status() const {
    qint64 start = 0;
    bool is_number = false;
    const int status = read_on(file(".status"), start).trimmed().toInt(&is_number);
    return is_number ? std::optional(status) : std::nullopt;
}

void SlurmJob::look_at_files() {
    const std::optional<int> status = exit_status();  // First, so that the output is whole if there is one.
    Q_EMIT wrote(read_on(file(".out"), output_read_), read_on(file(".err"), errors_read_));
    // Only a success is sure to be the end: Slurm may put a job that it has interrupted back in the queue.
    if (status == 0 || (last_state_ && (status || wait_for_status_.hasExpired()))) {
        file_timer_.stop();
        query_timer_.stop();
        query_.reset();
        Q_EMIT ended(failure_of(last_state_.value_or(""), status));
        return;
    }
    const int files = status ? 2 : QFile::exists(file(".out")) ? 1 : 0;
    if (std::exchange(files_seen_, files) != files) ask_soon();
}

void SlurmJob::ask_soon() {
    pause_ms_ = shortest_pause_ms;
    if (!is_asking_ && query_timer_.remainingTime() > pause_ms_) query_timer_.start(pause_ms_);
}

void SlurmJob::ask() {
    query_ = std::make_unique<QObject>();  // This ends a query that hangs.
    if (is_asking_) return take_answer({.errors = "squeue does not answer"});
    is_asking_ = true;
    query_timer_.start(patience_with_squeue_ms);
    call_program(
        "squeue", {"--noheader", "--states=all", "--format=%T|%r", "--jobs=" + number_}, query_.get(),
        [this](const Answer& answer) { take_answer(answer); }, without_preferences());
}

void SlurmJob::take_answer(const Answer& answer) {
    is_asking_ = false;
    query_timer_.start(pause_ms_);
    pause_ms_ = std::min(pause_ms_ * 3 / 2, longest_pause_ms);
    if (!answer.succeeded && (answer.errors.contains("Invalid job id") || exit_status())) return note_end({});
    const bool was_troubled = std::exchange(is_troubled_, !answer.succeeded);
    if (!answer.succeeded) {
        if (!was_troubled)
            Q_EMIT troubled("cannot ask for the job's state, and will go on trying: " +
                            reason_in(answer.errors));
        return show_state("state unknown");
    }
    // A heterogeneous job has a line for each of its parts.
    const QString line = answer.output.trimmed().section('\n', 0, 0);
    const QString state = line.section('|', 0, 0);
    if (state.isEmpty()) return note_end({});
    const bool is_over = last_states.contains(state);
    const QString reason = is_over ? "" : line.section('|', 1);  // A cancelled job keeps why it was waiting.
    show_state(state.toLower().replace('_', ' ') +
               (reason.isEmpty() || reason == "None" ? "" : " (" + reason + ')'));
    if (is_over) note_end(state);
}

void SlurmJob::show_state(const QString& words) {
    if (std::exchange(state_, words) != words) Q_EMIT state_changed(words);
}

void SlurmJob::note_end(const QString& state) {
    query_timer_.stop();
    last_state_ = state;
    wait_for_status_.setRemainingTime(state == "COMPLETED" ? patience_after_completion_ms
                                                           : patience_after_failure_ms);
}

void SlurmJob::cancel() {
    const auto take = [this](const Answer& answer) {
        ask_soon();
        if (answer.succeeded || !file_timer_.isActive()) return;
        Q_EMIT troubled("cannot cancel the job: " + reason_in(answer.errors));
        Q_EMIT cancel_failed();
    };
    call_program("scancel", {number_}, this, take, without_preferences());
}

std::optional<QString> SlurmJob::cancel_and_wait() const {
    QProcess scancel;
    scancel.setProcessEnvironment(without_preferences());
    scancel.start("scancel", {number_});
    if (!scancel.waitForFinished(patience_with_scancel_ms)) return "scancel: " + scancel.errorString();
    if (scancel.exitStatus() == QProcess::NormalExit && scancel.exitCode() == 0) return std::nullopt;
    return QString::fromUtf8(scancel.readAllStandardError()).trimmed();
}

}  // namespace udop::editor
