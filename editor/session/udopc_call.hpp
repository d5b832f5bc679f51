#pragma once

#include <QObject>
#include <QProcessEnvironment>
#include <QStringList>
#include <functional>

namespace udop::editor {

struct Answer {
    bool succeeded = false;
    QString output;
    QString errors;  ///< Never empty after a failure.
};

/// Starts a short command in the root folder, and returns at once. If `owner` dies first, the command is
/// killed and `done` is never called.
void call_program(const QString& program, const QStringList& arguments, QObject* owner,
                  std::function<void(const Answer&)> done,
                  const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());
void call_udopc(const QStringList& arguments, QObject* owner, std::function<void(const Answer&)> done);

}  // namespace udop::editor
