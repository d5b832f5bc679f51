#pragma once

#include <QObject>
#include <QProcess>
#include <QStringList>
#include <QTimer>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "editor/run/messages.hpp"
#include "editor/run/run_record.hpp"
#include "model/application.hpp"

namespace udop::editor {

class Workspace;

struct Job {
    std::filesystem::path graph;
    std::filesystem::path cluster;  ///< Empty for this machine.
    UnsavedFiles unsaved;
    /// Outputs, as "step.coarse.next". One that the graph lacks is a warning.
    std::vector<std::string> probes;
    bool run = false;
};

struct ProbeFile {
    std::filesystem::path path;  ///< Lasts until the next run. Empty if the probe got nothing.
    bool is_series = false;      ///< It holds a scalar's values in turn, and not one token.
};

struct Outcome {
    bool succeeded = false;
    bool stopped = false;
    /// There once it has compiled, also if the run then fails. Only a complete run has `seconds`.
    std::optional<RunRecord> record;
    /// A job that fails, other than by being stopped, has at least one error.
    std::vector<Diagnostic> problems;
    bool was_run = false;  ///< It got past compiling, and was launched.
    /// The probes that the run had.
    std::map<std::string, ProbeFile> probes;
};

/// Kernels have standard output to themselves. Standard error is mostly the tools'.
enum class Voice { kernels, tools };

/// Compiles a graph with udopc, and runs it with launch.sh.
class Runner : public QObject {
    Q_OBJECT
public:
    explicit Runner(QObject* parent = nullptr);
    /// Waits until its processes have ended, and emits nothing.
    ~Runner() override;

    /// A job under way is stopped first. Each `started` is followed by one `finished`, from the event loop.
    void start(Job job);
    void stop();
    [[nodiscard]] bool busy() const { return phase_ != Phase::idle; }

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
    enum class Phase { idle, compiling, running };

    void compile();
    void read_compilation();
    void launch();
    void execute(const std::filesystem::path& program, const QStringList& arguments);
    void on_exit(int status, QProcess::ExitStatus how);
    void pass_on_lines(bool at_end);
    void say(const QString& line);
    void fail_soon(const QString& message);
    void finish(bool succeeded);

    Phase phase_ = Phase::idle;
    Job job_;
    std::optional<Job> next_job_;
    Outcome outcome_;
    std::unique_ptr<Workspace> workspace_;
    std::filesystem::path working_folder_;
    LineBuffer output_;
    LineBuffer errors_;
    ProblemReader problems_;
    QTimer line_timer_;
    QTimer kill_timer_;
    QProcess process_;
};

}  // namespace udop::editor
