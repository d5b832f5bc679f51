#pragma once

#include <QDeadlineTimer>
#include <QObject>
#include <QTimer>
#include <filesystem>
#include <memory>
#include <optional>

namespace udop::editor {

struct Answer;

/// Follows a submitted job to its end, through its files and through `squeue`. Its own end leaves the job be.
class SlurmJob : public QObject {
    Q_OBJECT
public:
    SlurmJob(QString number, const std::filesystem::path& output_folder);

    void cancel();
    /// For a window that closes. Gives the reason if it failed.
    [[nodiscard]] std::optional<QString> cancel_and_wait() const;

Q_SIGNALS:
    /// "pending (Resources)", "running".
    void state_changed(const QString& state);
    void wrote(const QByteArray& output, const QByteArray& errors);
    /// A command of Slurm's failed. The job is followed all the same.
    void troubled(const QString& message);
    void cancel_failed();
    /// `failure` is empty after a success, and else as in "ran out of time". Nothing follows this signal.
    void ended(const QString& failure);

private:
    [[nodiscard]] QString file(const char* ending) const;
    [[nodiscard]] std::optional<int> exit_status() const;
    void look_at_files();
    void ask();
    void ask_soon();
    void take_answer(const Answer& answer);
    void show_state(const QString& words);
    void note_end(const QString& state);

    QString number_;
    QString folder_;
    qint64 output_read_ = 0;
    qint64 errors_read_ = 0;
    int files_seen_ = 0;
    QString state_;
    bool is_troubled_ = false;
    std::optional<QString> last_state_;  // Once Slurm has done with it. Empty if Slurm has forgotten it.
    QDeadlineTimer wait_for_status_;
    int pause_ms_;
    bool is_asking_ = false;
    QTimer file_timer_;
    QTimer query_timer_;
    std::unique_ptr<QObject> query_;
};

}  // namespace udop::editor
