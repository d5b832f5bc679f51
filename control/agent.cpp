#include "control/agent.hpp"

#include <unistd.h>

#include <csignal>
#include <fstream>

#include "base/error.hpp"
#include "control/allocation.hpp"
#include "control/host_environment.hpp"
#include "control/hosted_program.hpp"
#include "control/launchers.hpp"
#include "control/parcels.hpp"
#include "control/rendezvous.hpp"

namespace udop::control {
namespace {
namespace fs = std::filesystem;

class Agent {
public:
    Agent(Poller& poller, Janitor& janitor, Line& head, const fs::path& folder)
        : poller_(poller),
          janitor_(janitor),
          head_(head),
          folder_(folder),
          arrivals_([folder](const std::string& name) {
              fs::create_directories((folder / name).parent_path());
              return folder / name;
          }) {}

    void serve(const std::string& ip) {
        head_.post(from_agent::hello,
                   encode(Hello{machine_name(), ip, folder_, enclosing_job().value_or("")}));
        while (head_.is_open()) {
            try {
                take_turn();
            } catch (const std::runtime_error& error) {
                departures_.reset();
                head_.post(from_agent::trouble, error.what());
            }
        }
    }

private:
    void take_turn() {
        head_.watch(poller_);
        if (program_) program_->watch(poller_);
        poller_.wait();
        while (const std::optional<int> signal = poller_.take_signal())
            head_.post(from_agent::signalled, std::to_string(*signal));
        head_.exchange(poller_);
        while (const std::optional<Note> note = head_.take()) obey(*note);
        if (program_) program_->relay(head_, poller_.time());
        if (departures_) departures_->feed(head_);
    }

    void obey(const Note& note) {
        const auto& [subject, body] = note;
        if (arrivals_.receive(note)) {
            if (arrivals_.has_all()) stock();
        } else if (subject == to_agent::start) {
            start_program(decode_orders(body));
        } else if (subject == to_agent::tell_clock) {
            head_.post(from_agent::clock, body + " " + std::to_string(wall_clock_nanoseconds()));
        } else if (subject == to_agent::pause || subject == to_agent::resume) {
            head_.expect_silence(subject == to_agent::pause);
            if (program_) program_->signal(subject == to_agent::pause ? SIGSTOP : SIGCONT);
        } else if (subject == to_agent::fetch) {
            send_back(split(body, "\n"));
        } else if (subject == to_agent::leave) {
            program_.reset();
            departures_.reset();
            janitor_.sweep();
            head_.post(from_agent::left);
        } else if (program_ && subject == to_agent::written) {
            program_->acknowledge(std::stol(body));
        } else if (program_) {
            program_->tell(note, poller_.time());
        }
    }

    void stock() {
        for (const fs::path& path : arrivals_.commit()) fs::permissions(path, fs::perms::owner_all);
        head_.post(from_agent::stocked);
    }

    void start_program(const Orders& orders) {
        if (const std::string warning = enter_environment(orders, janitor_); !warning.empty())
            head_.post(from_agent::warning, warning);
        program_.emplace(orders, janitor_);
    }

    void send_back(const Words& names) {
        std::vector<Parcel> parcels;
        for (const std::string& name : names)
            if (fs::exists(folder_ / name)) parcels.push_back({name, folder_ / name});
        departures_.emplace(parcels);
    }

    Poller& poller_;
    Janitor& janitor_;
    Line& head_;
    fs::path folder_;
    ParcelReceiver arrivals_;
    std::optional<ParcelSender> departures_;
    std::optional<HostedProgram> program_;
};

/// The daemon that mpirun started for this run would try to reach it for a quarter of an hour.
void dismiss_launchers_daemon() {
    const pid_t parent = getppid();
    std::string name;
    std::getline(std::ifstream("/proc/" + std::to_string(parent) + "/comm"), name);
    if (name != "orted" && name != "prted" && name != "hydra_pmi_proxy") return;
    kill(parent, SIGKILL);
    // Open MPI 4 keeps each run's session in a folder for the user's, and Open MPI 5 in one of its own.
    const fs::path session = variable("PMIX_SERVER_TMPDIR").value_or("");
    const std::string leaf = session.filename();
    const bool is_nested = leaf.starts_with("jf.");
    if (!is_nested && leaf != name + "." + std::to_string(parent)) return;
    std::error_code ignored;
    fs::remove_all(session, ignored);
    if (is_nested) rmdir(session.parent_path().c_str());
}

}  // namespace

int serve_beside_head(Descriptor socket) {
    Poller poller;
    Janitor janitor;
    Line head(std::move(socket), false);
    Agent(poller, janitor, head, {}).serve("127.0.0.1");
    return EXIT_SUCCESS;
}

int serve_from_afar(bool is_copy) {
    const std::optional<std::string> addresses = variable(addresses_variable);
    const std::optional<std::string> secret = variable(secret_variable);
    const std::optional<int> host = launcher_rank();
    if (!addresses || !secret || !host)
        throw Error("--as-host is for the processes that launch.sh starts itself");
    unsetenv(secret_variable);

    Poller poller;
    Janitor janitor;
    const fs::path folder = is_copy ? fs::read_symlink("/proc/self/exe").parent_path() : fs::path();
    if (folder.filename().string().starts_with(copy_folder_prefix)) janitor.remove_folder_later(folder);
    Line head(reach_head(split(*addresses, ","), *secret, *host, poller), true);
    Agent(poller, janitor, head, folder).serve(local_address(head.socket()).ip);
    // The head has all the news. Any other status would make the launcher add its own.
    if (head.fault().empty()) return EXIT_SUCCESS;
    janitor.sweep();
    sleep(4);  // By then the head has noticed the cut too, and is not told of it as the launcher's failure.
    dismiss_launchers_daemon();
    return EXIT_FAILURE;
}

}  // namespace udop::control
