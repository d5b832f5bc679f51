#pragma once

#include <functional>
#include <optional>
#include <string>
#include <thread>

#include "runtime/site.hpp"

namespace udop {

/// What to tell the user if the run stalls. Nothing if the compiler has proved that it cannot: only a Window
/// or a loop with `every` can swallow the tokens that a cycle lives on.
std::optional<std::string> stall_message(const Site& site);

/// Notices when every coroutine of every host waits and no message is on its way, so that none ever will
/// go on. A census goes round the hosts, adding up the resumptions and messages that have begun and ended.
/// Each begins during another, so if all that one round finds begun had ended in the round before, no more
/// will begin.
class StallWatch {
public:
    /// `is_working` tells whether any of this host's gangs has yet to end. The first host calls `on_stall`.
    StallWatch(const Site& site, std::function<bool()> is_working, std::function<void()> on_stall);

private:
    void watch(const std::stop_token& stop);
    void pass_on(Token census);
    [[nodiscard]] Pipe& inbox_of(int host) const;

    const Site& site_;
    std::function<bool()> is_working_;
    std::function<void()> on_stall_;
    std::jthread thread_;
};

}  // namespace udop
