#include "model/library/builtins.hpp"

#include "model/library/port_syntax.hpp"

namespace udop {
namespace {

std::vector<PortDeclaration> any_array(const char* name) {
    return {{.name = name, .type_variable = "T", .any_shape = true}};
}

ParameterDeclaration parameter(const char* name, ParameterType::Kind kind,
                               std::optional<Value> default_value = std::nullopt) {
    return {.name = name, .type = {kind}, .default_value = std::move(default_value)};
}

Udop builtin(const char* name, Builtin kind, const char* description,
             std::vector<ParameterDeclaration> parameters) {
    Udop udop{.name = name, .description = description, .builtin = kind};
    udop.category = kind == Builtin::read_npy || kind == Builtin::write_npy ? "Files" : "Flow";
    // The ports that `ways` numbers are added to each node.
    if (kind != Builtin::read_npy && kind != Builtin::merge) udop.inputs = any_array("in");
    if (kind != Builtin::write_npy && kind != Builtin::deal) udop.outputs = any_array("out");
    udop.parameters = std::move(parameters);
    udop.types = {{"T", all_element_types()}};
    udop.effects = kind == Builtin::write_npy;
    return udop;
}

}  // namespace

std::vector<Udop> builtin_udops() {
    const std::vector file = {parameter("path", ParameterType::Kind::path),
                              parameter("stream", ParameterType::Kind::boolean, false)};
    const std::vector ways = {parameter("ways", ParameterType::Kind::number, std::int64_t{2})};
    const std::vector count = {parameter("n", ParameterType::Kind::number)};
    const std::vector window = {parameter("size", ParameterType::Kind::number),
                                parameter("hop", ParameterType::Kind::number, std::int64_t{0}),
                                parameter("tail", ParameterType::Kind::string, std::string("drop"))};
    return {
        builtin("ReadNpy", Builtin::read_npy,
                "Reads a NumPy file as one token or, with stream, as one for each index of its first axis.",
                file),
        builtin("WriteNpy", Builtin::write_npy,
                "Writes one token to a NumPy file or, with stream, all tokens along a new first axis.", file),
        builtin("Deal", Builtin::deal, "Deals tokens in turn to the outputs out0, out1, …", ways),
        builtin("Merge", Builtin::merge, "Takes tokens in turn from the inputs in0, in1, …", ways),
        builtin("Window", Builtin::window,
                "Recuts a stream along its first axis into windows of size rows, hop rows apart.\n"
                "Without a hop, they abut. For a short last window, tail is drop, keep or pad.",
                window),
        builtin("Collect", Builtin::collect, "Joins all tokens along their first axis, and emits at the end.",
                {}),
        builtin("Every", Builtin::every, "Passes tokens 0, n, 2n, …", count),
        builtin("Take", Builtin::take, "Passes the first n tokens, then ends.", count),
    };
}

}  // namespace udop
