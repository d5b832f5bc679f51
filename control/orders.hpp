#pragma once

#include "control/deployment.hpp"
#include "control/options.hpp"

namespace udop::control {

/// Writes each host's Orders, but for their `ip` and `briefing`. Make it before the environment is changed
/// for the launcher.
class OrderBook {
public:
    OrderBook(const Deployment& deployment, const Options& options, std::string probe_folder);

    /// `folder` is the agent's, if it has copies of the files.
    [[nodiscard]] Orders orders_for(int host, const std::filesystem::path& folder) const;
    /// Whether the kernels' output passes through us, so that a progress line can keep out of its way.
    [[nodiscard]] bool relays_output() const { return common_.relays_output; }

private:
    const Deployment& deployment_;
    const Options& options_;
    std::string probe_folder_;
    Orders common_;
    std::map<std::string, std::optional<std::string>> own_environment_;  ///< For hosts on this machine.
    std::vector<std::string> machines_;                                  ///< A key for each host's.
    std::map<std::string, std::vector<int>> gpus_;                       ///< By that key.
};

}  // namespace udop::control
