// The files that users write.
#include "base/expression.hpp"
#include "fuzz/targets.hpp"
#include "model/cluster_reader.hpp"
#include "model/graph/graph_testing.hpp"
#include "model/library/source_outline.hpp"

namespace udop::fuzz {
namespace {

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Through a file, so that encodings are fuzzed too. Null if it is refused.
SourcePtr as_source(std::string_view text) try {
    static const TestFolder folder;
    return read_source(folder.write("input", text));
} catch (const Error&) {
    return nullptr;
}

std::optional<Value> sample_value(std::string_view name) {
    if (name == "n") return std::int64_t{64};
    if (name == "big") return std::numeric_limits<std::int64_t>::max();
    if (name == "x") return 0.5;
    if (name == "on") return true;
    if (name == "word") return std::string("text");
    return std::nullopt;
}

}  // namespace

void annotations(std::string_view text) {
    static const TestFolder folder;
    const char* const name = holds(text, "!///")         ? "kernel.f90"
                             : holds(text, "__kernel")   ? "kernel.cl"
                             : holds(text, "cudaStream") ? "kernel.cu"
                             : holds(text, "::")         ? "kernel.cpp"
                                                         : "kernel.c";
    Diagnostics diagnostics;
    load_library({{folder.write(name, text)}}, {}, diagnostics);
    render(diagnostics);
}

void signatures(std::string_view text) {
    const SourcePtr file = as_source(text);
    if (!file) return;
    outline_c(file);
    for (const bool is_fixed_form : {false, true}) outline_fortran(file, is_fixed_form);
}

void expression(std::string_view text) {
    std::optional<Expression> parsed;
    try {
        parsed = Expression::parse(text);
        to_string(parsed->evaluate(sample_value));
    } catch (const TextError& error) {
        require(error.offset() <= std::max(text.size(), parsed ? parsed->text().size() : 0));
    }
    if (parsed) require(Expression::parse(parsed->text()) == *parsed);
    try {
        interpolate(text, sample_value);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is fine.
    }
}

void graph(std::string_view text) {
    if (holds(text, "\"/") || holds(text, "..")) return;  // An include would walk the machine's folders.
    static const GraphFolder folder;
    [[maybe_unused]] static const bool has_files = [] {
        folder.write_array("in.npy", ElementType::int64, {4, 6});
        folder.write_graph("sub.json",
                           {"a: Square; b: Square", "a.out b.in",
                            "'params': {'n': 1}, 'inputs': {'in': 'a.in'}, 'outputs': {'out': 'b.out'}"});
        return true;
    }();
    Diagnostics diagnostics;
    const bool is_loaded =
        load_application(folder.write("graph.json", text), {folder / "standard"}, diagnostics).has_value();
    require(is_loaded != diagnostics.has_errors());
    render(diagnostics);
}

void cluster(std::string_view text) {
    const SourcePtr file = as_source(text);
    if (!file) return;
    Diagnostics diagnostics;
    const bool is_read = read_cluster(file, diagnostics).has_value();
    require(is_read != diagnostics.has_errors());
    render(diagnostics);
}

}  // namespace udop::fuzz
