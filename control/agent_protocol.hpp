#pragma once

#include <map>

#include "base/host_protocol.hpp"
#include "control/words.hpp"

// The control program runs once as a run's head, and once on each host as an agent, which starts that host's
// program. These are the notes between the two. The agent passes on all others, to and from the program.
// When the line between them closes, the agent kills its program, tidies up and exits.
namespace udop::control {

/// How an agent finds its head: in the environment, since anyone can read a command line.
inline constexpr const char* addresses_variable = "UDOP_HEAD";
inline constexpr const char* secret_variable = "UDOP_SECRET";

namespace to_agent {
/// Its body is Orders.
inline constexpr const char* start = "start";
/// This many bytes of `output` and `errors` are written, so that more may come.
inline constexpr const char* written = "written";
/// Asks for `clock`.
inline constexpr const char* tell_clock = "tell-clock";
/// The head is about to be suspended, or has been continued. So is the program to be.
inline constexpr const char* pause = "pause";
inline constexpr const char* resume = "resume";
/// Asks for those of these files that exist in the agent's folder, a line for each.
inline constexpr const char* fetch = "fetch";
/// The run is over. Asks for `left`.
inline constexpr const char* leave = "leave";
}  // namespace to_agent

namespace from_agent {
/// The first note. Its body is a Hello.
inline constexpr const char* hello = "hello";
/// The files that the head sent are in its folder.
inline constexpr const char* stocked = "stocked";
/// What the program wrote: whole lines, unless it left one unfinished for a while.
inline constexpr const char* output = "output";
inline constexpr const char* errors = "errors";
/// The body of `tell_clock`, a space, and the nanoseconds on its CLOCK_REALTIME.
inline constexpr const char* clock = "clock";
/// The program's exit status, or minus the signal that killed it. All that it said came before.
inline constexpr const char* exited = "exited";
inline constexpr const char* warning = "warning";
/// Why it cannot do as it was told.
inline constexpr const char* trouble = "trouble";
/// No process or temporary file of the run is left on its host.
inline constexpr const char* left = "left";
/// The agent itself got this signal, as a number.
inline constexpr const char* signalled = "signalled";
}  // namespace from_agent

struct Hello {
    std::string machine;
    std::string ip;      ///< From which it reached the head.
    std::string folder;  ///< For copies of files, if it is a copy itself.
    std::string job;     ///< Slurm's, if it runs in one.
};

/// How a host's program talks to the others.
enum class Network { none, tcp, mpi };

struct Orders {
    Words command;
    std::string working_folder;
    std::map<std::string, std::optional<std::string>> environment;  ///< To set or unset.
    std::vector<int> gpus;  ///< Those that the plan uses on its machine.
    Network network = Network::none;
    std::string interface;  ///< For the run's data. If it is empty, the one that has `ip`.
    std::string ip;
    bool debug = false;
    /// The program stays in the agent's process group, and so may use its terminal.
    bool has_our_input = false;
    bool relays_output = true;
    std::string briefing;  ///< But for its `listen_ip`. Without one the program runs uncontrolled.
};

std::string encode(const Hello& hello);
Hello decode_hello(const std::string& text);
std::string encode(const Orders& orders);
Orders decode_orders(const std::string& text);

long wall_clock_nanoseconds();

}  // namespace udop::control
