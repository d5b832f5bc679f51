#include "editor/hardware/machine_detector.hpp"

#include "editor/session/udopc_call.hpp"
#include "editor/style/strings.hpp"
#include "model/cluster_reader.hpp"

namespace udop::editor {

void MachineDetector::start() {
    call_udopc({"probe"}, this, [this](const Answer& answer) {
        if (!answer.succeeded) return Q_EMIT failed(answer.errors);
        const auto source =
            std::make_shared<SourceFile>(SourceFile{"udopc probe", answer.output.toStdString()});
        Diagnostics diagnostics;
        if (const std::optional<Cluster> cluster = read_cluster(source, diagnostics))
            Q_EMIT detected(*cluster);
        else
            Q_EMIT failed(qt(render(diagnostics)));
    });
}

}  // namespace udop::editor
