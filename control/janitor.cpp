#include "control/janitor.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "control/children.hpp"

namespace udop::control {
namespace {
namespace fs = std::filesystem;

constexpr char file_chore = 'f';
constexpr char folder_chore = 'd';
constexpr char group_chore = 'g';

void remove_paths(const Words& chores) {
    std::error_code ignored;
    for (const std::string& chore : chores) {
        if (chore[0] == file_chore) unlink(chore.c_str() + 1);
        if (chore[0] == folder_chore) fs::remove_all(chore.substr(1), ignored);
    }
}

/// It first has time to end by itself, as it will when it finds its master gone.
void end_group(pid_t group) {
    for (const int signal : {SIGTERM, SIGKILL}) {
        for (const double deadline = now() + 1.5; now() < deadline; usleep(20'000))
            if (kill(-group, 0) != 0) return;
        kill(-group, signal);
    }
}

int outlive_master(Descriptor socket) {
    std::string text;
    while (socket) read_some(socket, text);
    const Words chores = split(text, {"\0", 1});
    remove_paths(chores);
    for (const std::string& chore : chores)
        if (chore[0] == group_chore) end_group(std::stoi(chore.substr(1)));
    remove_paths(chores);
    return 0;
}

}  // namespace

Janitor::Janitor() {
    Ends ends = make_socket_pair();
    const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    process_ = start_copy(
        [&] { return outlive_master(std::move(ends.theirs)); },
        {.output = nowhere.get(), .errors = nowhere.get(), .kept = ends.theirs.get(), .is_apart = true});
    socket_ = std::move(ends.ours);
}

Janitor::~Janitor() {
    sweep();
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
}

void Janitor::add(const std::string& chore) {
    chores_.push_back(chore);
    send(socket_.get(), chore.c_str(), chore.size() + 1, MSG_NOSIGNAL);
}

void Janitor::remove_file_later(const std::string& path) { add(file_chore + path); }

void Janitor::remove_folder_later(const std::string& path) { add(folder_chore + path); }

void Janitor::guard(pid_t group) { add(group_chore + std::to_string(group)); }

fs::path Janitor::make_folder(const fs::path& parent, const std::string& prefix) {
    std::string path = fs::absolute(parent) / (prefix + "XXXXXX");
    if (mkdtemp(path.data()) == nullptr)
        throw Error("cannot write to " + parent.string() + ": " + std::strerror(errno));
    remove_folder_later(path);
    return path;
}

void Janitor::sweep() { remove_paths(chores_); }

fs::path temporary_folder() {
    std::error_code error;
    const fs::path folder = fs::temp_directory_path(error);
    return error ? "/tmp" : folder;
}

}  // namespace udop::control
