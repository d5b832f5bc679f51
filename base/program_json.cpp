#include <cmath>

#include "base/json_schema.hpp"
#include "base/program.hpp"

namespace udop {
namespace schema {

template <>
constexpr auto names<Boundary> =
    std::to_array<std::string_view>({"closed", "zero", "clamp", "mirror", "periodic"});
template <>
constexpr auto names<Api> = std::to_array<std::string_view>({"cuda", "opencl"});
template <>
constexpr auto names<Reduction> = std::to_array<std::string_view>({"sum", "min", "max"});
template <>
constexpr auto names<Builtin> = std::to_array<std::string_view>(
    {"read_npy", "write_npy", "deal", "merge", "window", "collect", "every", "take", "transfer"});
template <>
constexpr auto names<ParameterType::Kind> =
    std::to_array<std::string_view>({"any", "number", "boolean", "string", "path"});

template <>
struct Codec<std::filesystem::path> {
    static Json encode(const std::filesystem::path& path) { return path.string(); }
    static std::filesystem::path decode(const Json& json) { return json.string(); }
};

template <>
struct Codec<ElementType> {
    static Json encode(ElementType type) { return to_string(type); }
    static ElementType decode(const Json& json) {
        if (const auto type = parse_element_type(json.string())) return *type;
        throw TextError("unknown element type \"" + json.string() + '"', json.span().offset);
    }
};

template <>
struct Codec<Expression> {
    static Json encode(const Expression& expression) { return expression.text(); }
    static Expression decode(const Json& json) try {
        return Expression::parse(json.string());
    } catch (const Error& error) {
        throw TextError(error.what(), json.span().offset);
    }
};

/// JSON has no infinity or NaN, so those are wrapped: {"real": "-inf"}.
template <>
struct Codec<Value> {
    static Json encode(const Value& value) {
        if (const auto* real = std::get_if<double>(&value); real != nullptr && !std::isfinite(*real))
            return Json::Object{{"real", to_string(value)}};
        return std::visit([](const auto& held) { return Json(held); }, value);
    }
    static Value decode(const Json& json) {
        if (json.kind() == Json::Kind::object)
            return schema::decode<Expression>(json.at("real")).evaluate({});
        if (json.kind() == Json::Kind::boolean) return json.boolean();
        if (json.kind() == Json::Kind::integer) return json.integer();
        if (json.kind() == Json::Kind::real) return json.real();
        return json.string();
    }
};

template <class Integer>
static std::vector<Integer> decode_tuple(const Json& json, std::size_t least, std::size_t most) {
    auto numbers = decode<std::vector<Integer>>(json);
    if (numbers.size() < least || numbers.size() > most)
        throw TextError("this list has the wrong length", json.span().offset);
    return numbers;
}

template <>
struct Codec<Point> {
    static Json encode(const Point& point) { return Json::Array(point.begin(), point.end()); }
    static Point decode(const Json& json) { return Point(decode_tuple<long>(json, 0, max_rank)); }
};

/// [node, port].
template <>
struct Codec<PortRef> {
    static Json encode(const PortRef& ref) { return Json::Array{ref.node, ref.port}; }
    static PortRef decode(const Json& json) {
        const auto numbers = decode_tuple<int>(json, 2, 2);
        return {numbers[0], numbers[1]};
    }
};

/// [host, core] or [host, core, gpu]: a plan may have tens of thousands.
template <>
struct Codec<Worker> {
    static Json encode(const Worker& worker) {
        if (worker.gpu == none) return Json::Array{worker.host, worker.core};
        return Json::Array{worker.host, worker.core, worker.gpu};
    }
    static Worker decode(const Json& json) {
        const auto numbers = decode_tuple<int>(json, 2, 3);
        return {numbers[0], numbers[1], numbers.size() == 3 ? numbers[2] : none};
    }
};

template <>
constexpr auto fields<ParameterType> =
    std::tuple(Field("kind", &ParameterType::kind), Field("number", &ParameterType::number),
               Field("least", &ParameterType::least));

template <>
constexpr auto fields<Setting> =
    std::tuple(Field("name", &Setting::name), Field("type", &Setting::type), Field("value", &Setting::value),
               Field("formula", &Setting::formula), Field("uses", &Setting::uses),
               Field("folder", &Setting::folder), Field("fixed_because", &Setting::fixed_because));

template <>
constexpr auto fields<Scale> =
    std::tuple(Field("numerator", &Scale::numerator), Field("denominator", &Scale::denominator),
               Field("offset", &Scale::offset));

template <>
constexpr auto fields<Axis> = std::tuple(
    Field("extent", &Axis::extent), Field("split_axis", &Axis::split_axis), Field("scale", &Axis::scale),
    Field("halo", &Axis::halo), Field("boundary", &Axis::boundary), Field("margin", &Axis::margin));

template <>
constexpr auto fields<Port> =
    std::tuple(Field("name", &Port::name), Field("type", &Port::type), Field("axes", &Port::axes),
               Field("border", &Port::border), Field("reduction", &Port::reduction));

template <>
constexpr auto fields<Dimension> =
    std::tuple(Field("name", &Dimension::name), Field("extent", &Dimension::extent));

template <>
constexpr auto fields<Parameter> =
    std::tuple(Field("name", &Parameter::name), Field("setting", &Parameter::setting));

template <>
constexpr auto fields<Node> =
    std::tuple(Field("name", &Node::name), Field("builtin", &Node::builtin), Field("inputs", &Node::inputs),
               Field("outputs", &Node::outputs), Field("dimensions", &Node::dimensions),
               Field("parameters", &Node::parameters), Field("split", &Node::split),
               Field("pure", &Node::pure), Field("stream", &Node::stream), Field("effects", &Node::effects),
               Field("count", &Node::count), Field("flops", &Node::flops), Field("loop", &Node::loop));

template <>
constexpr auto fields<Link> =
    std::tuple(Field("from", &Link::from), Field("to", &Link::to), Field("loop", &Link::loop),
               Field("carry", &Link::carry), Field("constant", &Link::constant), Field("delay", &Link::delay),
               Field("initial", &Link::initial), Field("capacity", &Link::capacity));

template <>
constexpr auto fields<LoopVariable> =
    std::tuple(Field("name", &LoopVariable::name), Field("setting", &LoopVariable::setting),
               Field("port", &LoopVariable::port), Field("is_input", &LoopVariable::is_input));

template <>
constexpr auto fields<Loop> = std::tuple(
    Field("name", &Loop::name), Field("parent", &Loop::parent), Field("first_node", &Loop::first_node),
    Field("end_node", &Loop::end_node), Field("count", &Loop::count), Field("every", &Loop::every),
    Field("firings", &Loop::firings), Field("until", &Loop::until), Field("variables", &Loop::variables));

template <>
constexpr auto fields<Dataflow> =
    std::tuple(Field("settings", &Dataflow::settings), Field("nodes", &Dataflow::nodes),
               Field("links", &Dataflow::links), Field("loops", &Dataflow::loops));

template <>
constexpr auto fields<Stage> = std::tuple(
    Field("kernel", &Stage::kernel), Field("parts", &Stage::parts), Field("workers", &Stage::workers),
    Field("requirements", &Stage::requirements), Field("returns_status", &Stage::returns_status),
    Field("writes_label", &Stage::writes_label), Field("has_shape", &Stage::has_shape),
    Field("shape_inputs", &Stage::shape_inputs), Field("cpu_kernel", &Stage::cpu_kernel),
    Field("cuts", &Stage::cuts), Field("steps", &Stage::steps),
    Field("takes_iteration", &Stage::takes_iteration), Field("api", &Stage::api));

template <>
constexpr auto fields<Tiling> = std::tuple(Field("depth", &Tiling::depth), Field("tile", &Tiling::tile));

template <>
constexpr auto fields<Fusion> =
    std::tuple(Field("first_node", &Fusion::first_node), Field("end_node", &Fusion::end_node),
               Field("tiling", &Fusion::tiling));

template <>
constexpr auto fields<Trial> =
    std::tuple(Field("tokens", &Trial::tokens), Field("iterations", &Trial::iterations),
               Field("repeats", &Trial::repeats));

template <>
constexpr auto fields<Program> = std::tuple(Field("flow", &Program::flow), Field("stages", &Program::stages),
                                            Field("hosts", &Program::hosts), Field("trial", &Program::trial),
                                            Field("fusions", &Program::fusions));

}  // namespace schema

constexpr int program_version = 1;

Json to_json(const Program& program) { return schema::encode_document(program, program_version); }

Program program_from_json(const Json& json) {
    auto program = schema::decode_document<Program>(json, program_version);
    if (program.stages.size() != program.flow.nodes.size())
        throw TextError("a program needs one stage for each node", json.span().offset);
    return program;
}

}  // namespace udop
