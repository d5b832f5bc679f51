#pragma once

#include <optional>
#include <string>
#include <vector>

#include <span>
#include "base/json.hpp"
#include "model/cluster.hpp"

namespace udop::editor {

/// The lists that a group of hosts has.
enum class Devices { gpus, opencl };
/// The keys of a device, in the order of the form's columns.
std::span<const char* const> keys_of(Devices list);

struct DeviceRef {
    Devices list = Devices::gpus;
    int index = 0;
    bool operator==(const DeviceRef&) const = default;
};

/// One value of a cluster file. Without a group, the key is a path from the top: "network.latency".
struct ClusterField {
    std::string key;
    std::optional<int> group;
    std::optional<DeviceRef> device;

    bool operator==(const ClusterField&) const = default;
};

struct ClusterProblem {
    Diagnostic diagnostic;
    ClusterField field;  ///< As much of it as the message is about.
    bool unknown_key = false;
};

struct ClusterVerdict {
    std::vector<ClusterProblem> problems;
    /// What the file describes, apart from its unknown keys. Nothing if it has other errors.
    std::optional<Cluster> cluster;
};

/// A cluster file while a form edits it. Its values are texts, right or wrong; an empty one is left out.
class ClusterDraft {
public:
    /// One small host.
    ClusterDraft();
    /// Throws DiagnosticError unless the file has the outline of a cluster, so that a form can show it.
    explicit ClusterDraft(SourcePtr file);

    [[nodiscard]] int group_count() const;
    [[nodiscard]] int device_count(int group, Devices list) const;
    [[nodiscard]] std::string value(const ClusterField& field) const;
    [[nodiscard]] bool has_slurm_settings() const;

    void set(const ClusterField& field, const std::string& text);
    void add_group();
    void remove_group(int group);
    /// It starts as a copy of the group's last.
    void add_device(int group, Devices list);
    void remove_device(int group, const DeviceRef& device);
    /// Gives the group the processor, memory and devices of the other's first.
    void copy_hardware(int group, const ClusterDraft& other);
    void remove_unknown_keys();

    /// The file's text, changed only where its values are.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] ClusterVerdict check() const;

private:
    Json& group_json(int group);
    void copy_devices(int group, Devices list, const ClusterDraft& other);

    SourcePtr file_;
    Json parsed_;
    Json edited_;
};

}  // namespace udop::editor
