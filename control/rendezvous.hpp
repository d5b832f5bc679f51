#pragma once

#include <list>

#include "base/doorway.hpp"
#include "control/poller.hpp"
#include "control/words.hpp"

// How the agents that a launcher starts find their head. Failures throw Error.
namespace udop::control {

inline constexpr const char* copy_folder_prefix = "udop-host-";

/// The head's side. It listens on each of its addresses, since only the hosts can tell which leads to it.
class Reception {
public:
    /// The hosts try `interface` first, if this machine has it.
    Reception(const std::string& secret, bool is_local, const std::string& interface);

    /// Puts what the agents need into the environment, and gives the command that starts one. Without shared
    /// files, that first fetches a copy of the program from us.
    Words invite(const std::string& program, bool shared_files);

    void watch(Poller& poller) const;
    std::vector<Doorway::Guest> admit();
    /// Stops listening where nobody came.
    void close_unused();

private:
    struct Door {
        Doorway doorway;
        bool is_used = false;
    };
    struct Download {
        Descriptor socket;
        std::size_t sent = 0;
    };

    bool continue_sending(Download& download) const;

    std::string secret_;
    std::list<Door> doors_;
    std::string program_bytes_;
    std::vector<Download> downloads_;
};

/// The agent's side. It gives each address a head start on the next, and takes the first that answers.
Descriptor reach_head(const Words& addresses, const std::string& secret, int host, Poller& poller);

}  // namespace udop::control
