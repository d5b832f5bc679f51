#include "control/shipping.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/npy.hpp"
#include "base/probe.hpp"
#include "base/text.hpp"

namespace udop::control {
namespace {
namespace fs = std::filesystem;

void check_file(const Node& node, const fs::path& path) try {
    std::error_code reported_by_the_draft;
    if (node.builtin == Builtin::read_npy) {
        open_to_read(path);
    } else {
        fs::create_directories(path.parent_path(), reported_by_the_draft);
        const DraftFile trial(path);
    }
} catch (const Error& error) {
    throw Error("node " + text::in_quotes(node.name) + ": " + error.what());
}

}  // namespace

Shipping::Shipping(const Deployment& deployment, std::size_t probes, const fs::path& probe_folder) {
    const Program& program = deployment.program;
    std::vector<std::vector<Parcel>> outgoing;
    for (const std::string& executable : deployment.launch.programs)
        outgoing.push_back({{shipped_program, deployment.folder / executable},
                            {shipped_json, deployment.folder / "program.json"}});

    for (std::size_t index = 0; index < program.stages.size(); index++) {
        const Node& node = program.flow.nodes[index];
        const bool is_result = node.builtin == Builtin::write_npy;
        if (node.builtin != Builtin::read_npy && (!is_result || program.trial)) continue;
        const fs::path path = to_string(parameter_value(program.flow, node, "path"));
        check_file(node, path);
        std::set<int> hosts;
        for (const Worker& worker : program.stages[index].workers) hosts.insert(worker.host);
        if (is_result && hosts.size() > 1)
            throw std::logic_error("hosts without shared files write one file");
        // The file keeps its name, which the program's messages show.
        const Parcel parcel{std::to_string(index) + "/" + join(split(path.filename().native(), "\n"), " "),
                            path};
        for (const int host : hosts) {
            cargo_.push_back({parcel, host, node.name, is_result});
            if (!is_result) outgoing[host].push_back(parcel);
        }
    }
    for (int host = 0; host < deployment.host_count(); host++) {
        for (std::size_t probe = 0; probe < probes; probe++)
            cargo_.push_back(
                {{probe_parts({}, probe, host), probe_parts(probe_folder, probe, host)}, host, {}, true});
        senders_.emplace_back(outgoing[host]);
        receivers_.emplace_back([this, host](const std::string& name) { return destination(host, name); });
    }
}

std::vector<FileStandIn> Shipping::stand_ins(int host, const fs::path& folder) const {
    std::vector<FileStandIn> files;
    for (const Cargo& cargo : cargo_)
        if (cargo.host == host && !cargo.node.empty()) files.push_back({cargo.node, folder / cargo.name});
    return files;
}

void Shipping::feed(Fleet& fleet) {
    for (int host = 0; host < std::ssize(senders_); host++)
        if (Line* line = fleet.line(host)) senders_[host].feed(*line);
}

void Shipping::fetch(Fleet& fleet, bool was_interrupted) {
    was_interrupted_ = was_interrupted;
    Words names(receivers_.size());
    for (const Cargo& cargo : cargo_)
        if (cargo.is_result && !(was_interrupted && cargo.node.empty()))
            names[cargo.host] += cargo.name + "\n";
    for (int host = 0; host < std::ssize(names); host++) fleet.post(host, to_agent::fetch, names[host]);
}

fs::path Shipping::destination(int host, const std::string& name) {
    const auto cargo = std::ranges::find_if(cargo_, [&](const Cargo& cargo) {
        return cargo.is_result && cargo.host == host && cargo.name == name;
    });
    if (cargo == cargo_.end()) throw Error("a host sent a file that nobody asked for");
    std::error_code ignored;
    if (!was_interrupted_ || fs::is_other(cargo->path, ignored)) return cargo->path;
    fs::path other = partial_npy_path(cargo->path);
    warnings_.push_back("the run was interrupted, so node " + text::in_quotes(cargo->node) + " wrote " +
                        other.string() + " and not " + cargo->path.string());
    return other;
}

bool Shipping::has_all() const { return std::ranges::all_of(receivers_, &ParcelReceiver::has_all); }

Words Shipping::commit() {
    for (ParcelReceiver& receiver : receivers_) receiver.commit();
    return warnings_;
}

}  // namespace udop::control
