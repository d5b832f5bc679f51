#pragma once

#include "editor/canvas/commands.hpp"
#include "editor/run/runner.hpp"
#include "editor/session/probes.hpp"

namespace udop::editor {

/// The state of one window. It outlives the widgets that show it.
struct Core {
    Session session;
    GraphScene scene{session};
    Commands commands{session, scene};
    Probes probes{session};
    Runner runner;
};

}  // namespace udop::editor
