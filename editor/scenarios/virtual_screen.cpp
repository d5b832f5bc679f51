#include "editor/scenarios/virtual_screen.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <ranges>

#include "base/error.hpp"

namespace udop::editor {

VirtualScreen::VirtualScreen(const char* size) {
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(name, home_.path().toUtf8());
    qputenv("QT_QPA_PLATFORM", "xcb");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    qputenv("DISPLAY",
            (':' + start({"Xvfb", "-displayfd", "3", "-nolisten", "tcp", "-noreset", "-screen", "0", size}))
                .c_str());
    start({"openbox", "--sm-disable", "--startup", "sh -c 'echo ready > \"$UDOP_READY\"'"});
}

VirtualScreen::~VirtualScreen() {
    for (const pid_t child : std::views::reverse(children_)) {
        kill(child, SIGTERM);
        waitpid(child, nullptr, 0);
    }
}

std::string VirtualScreen::start(std::vector<const char*> words) {
    words.push_back(nullptr);
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw Error("cannot make a pipe");
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], 3);
        // The window manager closes the descriptor before it runs its command.
        setenv("UDOP_READY", ("/proc/" + std::to_string(getpid()) + "/fd/3").c_str(), 1);
        for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(open("/dev/null", O_WRONLY), stream);
        execvp(words[0], const_cast<char* const*>(words.data()));
        _exit(EXIT_FAILURE);
    }
    children_.push_back(child);
    close(ends[1]);
    std::string line;
    for (char byte = 0; read(ends[0], &byte, 1) == 1 && byte != '\n';) line += byte;
    close(ends[0]);
    if (line.empty()) throw Error(std::string("cannot start ") + words[0]);
    return line;
}

}  // namespace udop::editor
