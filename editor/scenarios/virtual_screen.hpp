#pragma once

#include <sys/types.h>

#include <QTemporaryDir>
#include <vector>

namespace udop::editor {

/// An X server of our own with a window manager, and empty folders for settings. It must exist before the
/// QApplication, and outlive it. Throws Error.
class VirtualScreen {
public:
    explicit VirtualScreen(const char* size = "1440x920x24");
    VirtualScreen(const VirtualScreen&) = delete;
    VirtualScreen& operator=(const VirtualScreen&) = delete;
    ~VirtualScreen();

private:
    /// Waits for the first line that it writes to descriptor 3.
    std::string start(std::vector<const char*> words);

    QTemporaryDir home_;
    std::vector<pid_t> children_;
};

}  // namespace udop::editor
