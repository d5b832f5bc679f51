#pragma once

#include "control/deployment.hpp"
#include "control/fleet.hpp"
#include "control/parcels.hpp"

namespace udop::control {

/// The names, in an agent's folder, of its program and of program.json.
inline constexpr const char* shipped_program = "program";
inline constexpr const char* shipped_json = "program.json";

/// Carries files to hosts that do not share ours, and their results back. Failures throw Error.
class Shipping {
public:
    /// Checks that the inputs can be read and the results written. Parts of probes go to `probe_folder`.
    Shipping(const Deployment& deployment, std::size_t probes, const std::filesystem::path& probe_folder);

    /// The files of the host's ReadNpy and WriteNpy nodes, when its agent has this folder.
    [[nodiscard]] std::vector<FileStandIn> stand_ins(int host, const std::filesystem::path& folder) const;

    /// Sends the next pieces to the hosts.
    void feed(Fleet& fleet);
    /// Asks for the results. Those of an interrupted run replace no file.
    void fetch(Fleet& fleet, bool was_interrupted);
    /// Tells whether the note was a piece of a result.
    bool receive(int host, const Note& note) { return receivers_[host].receive(note); }
    [[nodiscard]] bool has_all() const;
    /// Puts the results in place, and gives warnings.
    Words commit();

private:
    struct Cargo : Parcel {
        int host = 0;
        std::string node;  ///< Empty for a probe's part.
        bool is_result = false;
    };

    std::filesystem::path destination(int host, const std::string& name);

    std::vector<Cargo> cargo_;
    std::vector<ParcelSender> senders_;
    std::deque<ParcelReceiver> receivers_;
    bool was_interrupted_ = false;
    Words warnings_;
};

}  // namespace udop::control
