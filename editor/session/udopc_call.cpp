#include "editor/session/udopc_call.hpp"

#include <QProcess>

#include "editor/session/prefix.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

class Call : public QProcess {
public:
    using QProcess::QProcess;

    /// QProcess would report its end to an owner that is half destroyed.
    ~Call() override {
        disconnect();
        kill();
        waitForFinished();
    }
};

}  // namespace

void call_program(const QString& program, const QStringList& arguments, QObject* owner,
                  std::function<void(const Answer&)> done, const QProcessEnvironment& environment) {
    auto* const call = new Call(owner);
    const auto finish = [call, done = std::move(done)](bool succeeded, const QString& reason) {
        call->deleteLater();
        const QString errors = QString::fromUtf8(call->readAllStandardError()).trimmed();
        done({succeeded, QString::fromUtf8(call->readAllStandardOutput()),
              errors.isEmpty() && !succeeded ? reason : errors});
    };
    QObject::connect(call, &QProcess::finished, call, [=](int code, QProcess::ExitStatus status) {
        finish(status == QProcess::NormalExit && code == 0, program + " failed without a message");
    });
    const auto on_error = [=](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            finish(false, QString("cannot start %1: %2").arg(program, call->errorString()));
    };
    QObject::connect(call, &QProcess::errorOccurred, call, on_error, Qt::QueuedConnection);
    call->setProcessEnvironment(environment);
    call->setWorkingDirectory("/");
    call->setStandardInputFile(QProcess::nullDevice());
    call->start(program, arguments);
}

void call_udopc(const QStringList& arguments, QObject* owner, std::function<void(const Answer&)> done) {
    call_program(qt(udopc_program()), arguments, owner, std::move(done));
}

}  // namespace udop::editor
