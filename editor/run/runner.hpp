#pragma once

#include <QObject>
#include <QProcess>
#include <QStringList>
#include <QTimer>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "editor/run/job.hpp"
#include "editor/run/messages.hpp"
#include "editor/run/ticket.hpp"
#include "editor/session/prefix.hpp"

namespace udop::editor {

class SlurmJob;

/// Kernels have standard output to themselves. Standard error is mostly the tools'.
enum class Voice { kernels, tools };

/// Compiles a graph with udopc, and runs it with launch.sh, here or as a Slurm job.
class Runner : public QObject {
    Q_OBJECT
public:
    explicit Runner(std::filesystem::path compiler = udopc_program());
    /// Waits until its processes have ended, and emits nothing. A Slurm job goes on.
    ~Runner() override;

    /// Not while it is busy. Each `started` is followed by one `finished`, from the event loop.
    void start(Job job);
    /// A run here finishes the tokens in flight, until the second call. Anything else ends at once.
    void stop();
    [[nodiscard]] bool busy() const { return phase_ != Phase::idle; }

    /// Follows a Slurm job that was left running for this graph, if there is one, as if it had started it.
    bool pick_up(const std::filesystem::path& graph);
    /// Empty unless it follows a Slurm job. `leave_running` and `cancel_and_wait` need one.
    [[nodiscard]] QString slurm_job() const;
    /// After Save As, it is the new file that picks the job up again.
    void rename_graph(const std::filesystem::path& graph);
    void leave_running();
    /// For a window that closes. Gives the reason if it failed.
    std::optional<QString> cancel_and_wait();

    /// These are of the last job that started. Its paths are absolute.
    [[nodiscard]] const Job& job() const { return job_; }
    [[nodiscard]] std::filesystem::path output_folder() const;
    [[nodiscard]] const std::filesystem::path& working_folder() const { return working_folder_; }

Q_SIGNALS:
    void started();
    /// A few words for a status bar.
    void progressed(const QString& text);
    /// At most ten times a second for each voice.
    void printed(udop::editor::Voice voice, const QStringList& lines);
    void finished(const udop::editor::Outcome& outcome);

private:
    enum class Phase { idle, compiling, running, submitting, following };

    void begin(Job job, Phase phase);
    void compile();
    void read_plan_and_probes();
    void launch();
    void send(int signal);
    void end_process();
    void execute(const std::filesystem::path& program, const std::vector<std::string>& arguments);
    void on_exit(int status, QProcess::ExitStatus how);
    void conclude(const QString& failure);
    void take_output(const QByteArray& output, const QByteArray& errors);
    void pass_on_lines(bool at_end);
    void say(const QString& line);
    void fail_soon(const QString& message);
    void finish(bool succeeded);

    // In runner_slurm.cpp.
    void take_submission();
    void follow();
    void keep_ticket();
    void cancel();
    void on_job_end(const QString& failure);

    std::filesystem::path compiler_;
    Phase phase_ = Phase::idle;
    Job job_;
    Outcome outcome_;
    std::unique_ptr<Workspace> workspace_;
    std::filesystem::path working_folder_;
    Ticket ticket_;
    std::unique_ptr<SlurmJob> slurm_;
    LineBuffer output_;
    LineBuffer errors_;
    ProblemReader problems_;
    QTimer line_timer_;
    QTimer kill_timer_;
    QProcess process_;
};

}  // namespace udop::editor
