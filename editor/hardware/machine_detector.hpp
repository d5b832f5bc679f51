#pragma once

#include <QObject>
#include <string>

#include "model/cluster.hpp"

namespace udop::editor {

/// Asks `udopc probe` what this machine has.
class MachineDetector : public QObject {
    Q_OBJECT

public:
    explicit MachineDetector(QObject* parent = nullptr) : QObject(parent) {}

    /// Returns at once. One of the signals follows.
    void start();

Q_SIGNALS:
    void detected(const Cluster& cluster);
    void failed(const QString& reason);
};

}  // namespace udop::editor
