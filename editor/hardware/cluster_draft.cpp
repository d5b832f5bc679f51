#include "editor/hardware/cluster_draft.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include <array>
#include "editor/document/json_access.hpp"
#include "editor/document/json_rewrite.hpp"
#include "model/cluster_reader.hpp"
#include "model/json_reader.hpp"
#include "model/library/text.hpp"

namespace udop::editor {
namespace {

using Kind = Json::Kind;

constexpr const char* new_file = R"({
  "version": 1,
  "hosts": [
    {"names": "localhost", "cores": 2}
  ]
}
)";

/// A member that was cleared keeps its place, for the next keystroke, under a value that no file can hold.
Json cleared() { return std::nan(""); }
bool is_cleared(const Json& value) { return value.kind() == Kind::real && std::isnan(value.real()); }

/// "network.latency" is "network" and "latency". The first is empty for a key at the top, or in a group.
std::pair<std::string, std::string> section_and_key(const ClusterField& field) {
    const std::size_t dot = field.key.find('.');
    if (dot == std::string::npos) return {"", field.key};
    return {field.key.substr(0, dot), field.key.substr(dot + 1)};
}

const char* key_of(Devices list) { return list == Devices::gpus ? "gpus" : "opencl"; }
bool is_section(std::string_view key) { return text::is_any_of(key, {"network", "slurm"}); }
bool holds_lines(std::string_view key) { return text::is_any_of(key, {"setup", "options"}); }

void drop_cleared(Json& value) {
    if (value.kind() == Kind::array) std::ranges::for_each(value.array(), drop_cleared);
    if (value.kind() != Kind::object) return;
    std::erase_if(value.object(), [](const Json::Member& member) { return is_cleared(member.value); });
    for (Json::Member& member : value.object()) drop_cleared(member.value);
}

/// Removes the members whose keys start at these offsets in `twin`, which is the value as it was read back.
void drop_keys(Json& value, const Json& twin, const std::set<std::size_t>& offsets) {
    if (value.kind() == Kind::array)
        for (std::size_t index = 0; index < value.array().size(); index++)
            drop_keys(value.array()[index], twin.array().at(index), offsets);
    if (value.kind() != Kind::object || twin.kind() != Kind::object) return;
    for (const Json::Member& known : twin.object()) {
        const auto found = std::ranges::find(value.object(), known.key, &Json::Member::key);
        if (offsets.contains(known.key_span.offset))
            value.object().erase(found);
        else
            drop_keys(found->value, known.value, offsets);
    }
}

std::string field_text(std::string_view key, const Json& value) {
    if (is_cleared(value)) return "";
    if (value.kind() != Kind::array || (value.array().empty() && !holds_lines(key))) return shown(value);
    std::string list;
    for (const Json& entry : value.array())
        list += (list.empty() ? "" : holds_lines(key) ? "\n" : ", ") + shown(entry);
    return list;
}

Json field_value(std::string_view key, std::string_view written) {
    if (written.empty()) return cleared();
    if (key == "names") {
        const std::vector<std::string_view> patterns = text::split(written, ',');
        return patterns.size() > 1 ? Json(Json::Array(patterns.begin(), patterns.end())) : Json(written);
    }
    if (holds_lines(key)) {
        Json::Array lines;
        std::istringstream stream{std::string(written)};
        for (std::string line; std::getline(stream, line);)
            if (!text::trim(line).empty()) lines.emplace_back(line);
        return lines;
    }
    // Everything else is text, even an account that is all digits.
    const bool is_typed =
        text::is_any_of(key, {"count", "cores", "memory", "bandwidth", "latency", "shared_files"});
    return is_typed ? typed(written) : Json(written);
}

bool holds(Span span, std::size_t offset) { return offset - span.offset < span.length; }

/// Follows the message's place down from `value`.
void locate(const Json& value, ClusterProblem& problem) {
    const std::size_t offset = problem.diagnostic.place.span.offset;
    ClusterField& field = problem.field;
    if (value.kind() == Kind::object)
        for (const Json::Member& member : value.object()) {
            problem.unknown_key |= holds(member.key_span, offset);
            if (!holds(member.value.span(), offset)) continue;
            const bool is_in_section = !field.group && is_section(field.key);
            field.key = is_in_section ? field.key + '.' + member.key : member.key;
            if (text::is_any_of(field.key, {"hosts", "gpus", "opencl"}) ||
                (!field.group && is_section(field.key)))
                locate(member.value, problem);
        }
    if (value.kind() == Kind::array)
        for (int index = 0; index < std::ssize(value.array()); index++) {
            if (!holds(value.array()[index].span(), offset)) continue;
            if (field.group)
                field.device = {field.key == "gpus" ? Devices::gpus : Devices::opencl, index};
            else
                field.group = index;
            field.key.clear();
            locate(value.array()[index], problem);
        }
}

void check_outline(const JsonReader& json) {
    if (!json.check_version()) return;
    if (const Json* hosts = json.required(json.root(), "a cluster", "hosts", Kind::array))
        for (const Json& group : hosts->array()) {
            json.expect(group, Kind::object, "a host");
            for (const Devices list : {Devices::gpus, Devices::opencl})
                if (const Json* devices = json.optional(group, key_of(list), Kind::array))
                    for (const Json& device : devices->array()) json.expect(device, Kind::object, "a device");
        }
    for (const char* section : {"network", "slurm"})
        std::ignore = json.optional(json.root(), section, Kind::object);
}

SourcePtr source_of(std::string text) {
    return std::make_shared<const SourceFile>(SourceFile{"cluster.json", std::move(text)});
}

std::set<std::size_t> unknown_keys(const std::vector<ClusterProblem>& problems) {
    std::set<std::size_t> offsets;
    for (const ClusterProblem& problem : problems)
        if (problem.unknown_key) offsets.insert(problem.diagnostic.place.span.offset);
    return offsets;
}

}  // namespace

std::span<const char* const> keys_of(Devices list) {
    static constexpr std::array keys{"model", "memory", "type"};
    return std::span(keys).first(list == Devices::gpus ? 2 : 3);
}

ClusterDraft::ClusterDraft() : ClusterDraft(source_of(new_file)) {}

ClusterDraft::ClusterDraft(SourcePtr file) : file_(std::move(file)) {
    Diagnostics diagnostics;
    const std::optional<JsonReader> json = JsonReader::parse(file_, diagnostics);
    if (json) check_outline(*json);
    if (diagnostics.has_errors()) throw DiagnosticError(diagnostics.all().front());
    edited_ = parsed_ = json->root();
}

int ClusterDraft::group_count() const { return static_cast<int>(edited_.at("hosts").array().size()); }

int ClusterDraft::device_count(int group, Devices list) const {
    return static_cast<int>(elements(get(edited_.at("hosts").array().at(group), key_of(list))).size());
}

std::string ClusterDraft::value(const ClusterField& field) const {
    const auto [section, key] = section_and_key(field);
    const Json* object = section.empty() ? &edited_ : &get(edited_, section);
    if (field.group) object = &edited_.at("hosts").array().at(*field.group);
    if (field.device) object = &object->at(key_of(field.device->list)).array().at(field.device->index);
    return field_text(key, get(*object, key));
}

bool ClusterDraft::has_slurm_settings() const {
    return !std::ranges::all_of(members(get(edited_, "slurm")), is_cleared, &Json::Member::value);
}

Json& ClusterDraft::group_json(int group) { return list_in(edited_, "hosts").at(group); }

void ClusterDraft::set(const ClusterField& field, const std::string& text) {
    if (text::trim(text) == value(field)) return;
    const auto [section, key] = section_and_key(field);
    Json* object = section.empty() ? &edited_ : &object_in(edited_, section);
    if (field.group) object = &group_json(*field.group);
    if (field.device) object = &list_in(*object, key_of(field.device->list)).at(field.device->index);
    object->set(key, field_value(key, text::trim(text)));
    // Slurm wants no names, and this one says no more than none.
    if (key == "launcher" && text == "slurm")
        for (Json& group : list_in(edited_, "hosts"))
            if (text_of(get(group, "names")) == "localhost") group.set("names", cleared());
}

void ClusterDraft::add_group() {
    const std::string cores = group_count() > 0 ? value({"cores", group_count() - 1}) : "2";
    list_in(edited_, "hosts")
        .emplace_back(Json::Object{{"kind", cleared()},
                                   {"count", cleared()},
                                   {"names", cleared()},
                                   {"cores", field_value("cores", cores)}});
}

void ClusterDraft::remove_group(int group) {
    Json::Array& groups = list_in(edited_, "hosts");
    groups.erase(groups.begin() + group);
}

void ClusterDraft::add_device(int group, Devices list) {
    Json::Array& devices = list_in(group_json(group), key_of(list));
    devices.push_back(devices.empty() ? Json(Json::Object()) : devices.back());
}

void ClusterDraft::remove_device(int group, const DeviceRef& device) {
    Json::Array& devices = list_in(group_json(group), key_of(device.list));
    devices.erase(devices.begin() + device.index);
    if (devices.empty()) erase(group_json(group), key_of(device.list));
}

void ClusterDraft::copy_devices(int group, Devices list, const ClusterDraft& other) {
    const int count = other.device_count(0, list);
    while (device_count(group, list) > count) remove_device(group, {list, count});
    for (DeviceRef device{list}; device.index < count; device.index++) {
        if (device.index == device_count(group, list)) add_device(group, list);
        for (const char* key : keys_of(list)) set({key, group, device}, other.value({key, 0, device}));
    }
}

void ClusterDraft::copy_hardware(int group, const ClusterDraft& other) {
    for (const char* key : {"cores", "memory", "cpu"}) set({key, group}, other.value({key, 0}));
    erase(group_json(group), "features");  // Without them, a host has this machine's.
    for (const Devices list : {Devices::gpus, Devices::opencl}) copy_devices(group, list, other);
}

void ClusterDraft::remove_unknown_keys() {
    drop_keys(edited_, Json::parse(text()), unknown_keys(check().problems));
}

std::string ClusterDraft::text() const {
    Json wanted = edited_;
    drop_cleared(wanted);
    std::erase_if(wanted.object(), [&](const Json::Member& member) {
        return is_section(member.key) && member.value.object().empty() &&
               get(parsed_, member.key) != member.value;
    });
    return rewrite_json(file_->text, parsed_, wanted);
}

ClusterVerdict ClusterDraft::check() const {
    const SourcePtr file = source_of(text());
    Diagnostics diagnostics;
    ClusterVerdict verdict{.cluster = read_cluster(file, diagnostics)};
    const Json root = Json::parse(file->text);
    for (const Diagnostic& diagnostic : diagnostics.all())
        locate(root, verdict.problems.emplace_back(ClusterProblem{diagnostic}));
    if (const std::set<std::size_t> offsets = unknown_keys(verdict.problems); !offsets.empty()) {
        Json known = root;
        drop_keys(known, root, offsets);
        Diagnostics repeated;
        verdict.cluster = read_cluster(source_of(known.dump()), repeated);
    }
    return verdict;
}

}  // namespace udop::editor
