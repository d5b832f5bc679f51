#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/text.hpp"
#include "model/library/c_type.hpp"
#include "model/library/port_attributes.hpp"
#include "model/library/text.hpp"
#include "starter/skeletons.hpp"

namespace udop {
namespace {
using text::contains, text::index_of, text::names_of;
using Strings = std::vector<std::string>;

/// Statements in nested blocks.
class Code {
public:
    void line(const std::string& statement) { text_ += fmt::format("{:{}}{}\n", "", 4 * depth_, statement); }
    void open(const std::string& head) {
        line(head + " {");
        depth_++;
    }
    void close_to(int depth) {
        while (depth_ > depth) {
            depth_--;
            line("}");
        }
    }
    [[nodiscard]] int depth() const { return depth_; }
    std::string finish() {
        close_to(1);
        return text_;
    }

private:
    std::string text_;
    int depth_ = 1;
};

/// An extent as C computes it. Its functions are those of <math.h>.
std::string c_extent(const Expression& extent) {
    std::string text = extent.text();
    bool calls = false;
    for (std::size_t at = 1; at < text.size(); at++) {
        if (text[at] != '(' || !text::is_name_part(text[at - 1])) continue;
        calls = true;
        if (at >= 3 && text::is_any_of(std::string_view(text).substr(at - 3, 3), {"min", "max", "abs"}))
            text.insert(at++ - 3, "f");
    }
    return calls ? fmt::format("(long)({})", text) : text;
}

class Skeleton {
public:
    Skeleton(const Sketch& sketch, Language language) : sketch_(sketch), language_(language) {
        for (const PortDeclaration& port : udop_.inputs) add_port(port, "const ");
        for (const PortDeclaration& port : udop_.outputs) add_port(port, "");
        for (const ParameterDeclaration& parameter : udop_.parameters) add_parameter(parameter);
        for (const std::string& dimension : udop_.dimensions)
            if (udop_.pack && dimension == udop_.pack->name)
                add("udop::Region", dimension + "_box");
            else if (index_of(udop_.parameters, dimension) == none)
                add("long", dimension);
        for (const std::string& dimension : is_opencl_&& split_.size() <= 3 ? Strings() : split_) {
            add("long", dimension + "_begin");
            add("long", dimension + "_end");
        }
    }

    std::string source(const std::filesystem::path& prefix) {
        std::map<std::string, std::string> parts{
            {"NAME", name_}, {"UDOP", udop_.name}, {"DECLARATION", sketch_.heading}};
        Code body;
        if (is_opencl_) {
            if (udop_.stream)
                throw Error(fmt::format("an OpenCL kernel cannot end the STREAM of {}", udop_.name));
            write_outputs(body);
            parts["SIGNATURE"] = signature("__kernel void " + name_, device_arguments_);
            parts["BODY"] = body.finish();
            return fill_template(prefix, "new/kernel.cl.in", parts);
        }
        const bool counts_firings = udop_.stream && !contains(argument_names_, "firing");
        if (counts_firings) host_arguments_.emplace_back("long firing");
        if (udop_.stream) body.line(counts_firings ? "if (firing > 0) return UDOP_END;" : "return UDOP_END;");
        if (on_gpu_) {
            add_device_function(parts, body);
        } else {
            write_outputs(body);
        }
        if (udop_.stream) body.line("return 0;");
        parts["SIGNATURE"] = signature(udop_.stream ? "int " + name_ : "void " + name_, host_arguments_);
        parts["BODY"] = body.finish();
        parts["INCLUDES"] = fmt::to_string(fmt::join(includes_, "\n"));
        return fill_template(prefix, on_gpu_ ? "new/kernel.cu.in" : "new/kernel.c.in", parts);
    }

private:
    void add(const std::string& type, const std::string& name) {
        host_arguments_.push_back(type + ' ' + name);
        device_arguments_.push_back(host_arguments_.back());
        argument_names_.push_back(name);
    }

    std::string element_of(const PortDeclaration& port) {
        if (!port.type) return port.type_variable;
        if (is_opencl_) return opencl_spelling(*port.type);
        if (is_complex(*port.type) && !is_c_)
            includes_.insert(on_gpu_ ? "#include <cuda/std/complex>" : "#include <complex>");
        return (is_complex(*port.type) && on_gpu_ ? "cuda::" : "") + c_spelling(*port.type, !is_c_);
    }

    void add_port(const PortDeclaration& port, const std::string& qualifier) {
        const std::string element = space_ + qualifier + element_of(port);
        if (port.any_shape) return add(fmt::format("udop::Array<{}>", element), port.name);
        if (!is_c_ && !port.axes.empty())
            return add(fmt::format("udop::View<{}, {}>", element, port.axes.size()), port.name);
        add(element + '*', port.name);
        if (port.axes.size() > 1) add(space_ + "const long*", port.name + "_stride");
    }

    void add_parameter(const ParameterDeclaration& parameter) {
        if (parameter.type.is_text()) return host_arguments_.push_back("const char* " + parameter.name);
        const bool is_flag = parameter.type.kind == ParameterType::Kind::boolean;
        if (is_opencl_ && !is_flag) return add(opencl_spelling(parameter.type.number), parameter.name);
        add(is_flag ? (is_c_ ? "int" : "bool") : c_spelling(parameter.type.number, !is_c_), parameter.name);
    }

    [[nodiscard]] std::string signature(const std::string& head, const Strings& arguments) const {
        std::string text = call_text(head, is_c_ && arguments.empty() ? Strings{"void"} : arguments);
        if (is_c_ || udop_.types.empty()) return text;
        return fmt::format("template <class {}>\n{}", fmt::join(names_of(udop_.types), ", class "), text);
    }

    void add_device_function(std::map<std::string, std::string>& parts, Code& host_body) {
        const std::string function = names_.like(name_ + "_points");
        parts["THREAD"] = thread_ = names_.like("thread");
        parts["THREADS"] = threads_ = names_.like("threads");
        Code body;
        write_outputs(body);
        parts["DEVICE_BODY"] = body.finish();
        parts["DEVICE_SIGNATURE"] = signature("__global__ void " + function, device_arguments_);

        // The default stream will do where the UDOP has taken the name.
        const bool has_stream = names_.like("stream") == "stream";
        if (has_stream) host_arguments_.emplace_back("cudaStream_t stream");
        const std::string types =
            udop_.types.empty() ? "" : fmt::format("<{}>", fmt::join(names_of(udop_.types), ", "));
        host_body.line(call_text(fmt::format("    {}{}<<<256, 256{}>>>", function, types,
                                             has_stream ? ", 0, stream" : ""),
                                 argument_names_)
                           .substr(4) +
                       ';');
    }

    void find_work_item(Code& code) {
        if (split_.empty()) {
            code.line(
                "// There is a work-item for each element of the first output. Here one does all the work.");
            code.line("if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;");
        }
        for (std::size_t axis = 0; axis < split_.size(); axis++) {
            const std::size_t id = split_.size() - 1 - axis;
            code.line(fmt::format("const long {} = {};", indices_[axis],
                                  id < 3 ? fmt::format("get_global_id({})", id) : split_[axis] + "_begin"));
        }
    }

    void open_box(Code& code) {
        if (is_opencl_) {
            find_work_item(code);
        } else if (!on_gpu_) {
            for (std::size_t axis = 0; axis < split_.size(); axis++)
                code.open(fmt::format("for (long {0} = {1}_begin; {0} < {1}_end; {0}++)", indices_[axis],
                                      split_[axis]));
        } else if (!split_.empty()) {
            Strings sizes;
            for (const std::string& dimension : split_) {
                sizes.push_back(names_.like(dimension + "_size"));
                code.line(fmt::format("const long {0} = {1}_end - {1}_begin;", sizes.back(), dimension));
            }
            const std::string point = names_.like("point");
            code.open(fmt::format("for (long {0} = {1}; {0} < {2}; {0} += {3})", point, thread_,
                                  fmt::join(sizes, " * "), threads_));
            for (std::size_t axis = 0; axis < split_.size(); axis++) {
                std::string row = point;
                for (std::size_t inner = axis + 1; inner < sizes.size(); inner++) row += " / " + sizes[inner];
                code.line(fmt::format("const long {} = {}_begin + {} % {};", indices_[axis], split_[axis],
                                      row, sizes[axis]));
            }
        }
    }

    void write_outputs(Code& code) {
        open_box(code);
        const int in_box = code.depth();
        for (const PortDeclaration& port : udop_.outputs) {
            code.close_to(in_box);
            if (port.reduction)
                code.line("// " + reduction_advice(port, udop_));
            else if (port.any_shape)
                write_rows(port, code);
            else
                write_zeros(port, code);
        }
        code.close_to(1);
    }

    void write_rows(const PortDeclaration& port, Code& code) {
        FreshNames names = names_;
        const std::string box = udop_.pack->name + "_box";
        const std::string row = names.like("row");
        const std::string first = names.like("first");
        const std::string x = names.like("x");
        code.open(fmt::format("for (long {0} = 0; {0} < {1}.rows(); {0}++)", row, box));
        code.line(fmt::format("const udop::Index {} = {}.row({});", first, box, row));
        code.open(fmt::format("for (long {0} = {1}; {0} < {2}.width(); {0}{3})", x, on_gpu_ ? thread_ : "0",
                              box, on_gpu_ ? " += " + threads_ : "++"));
        code.line(fmt::format("(&{}[{}])[{}] = 0;", port.name, first, x));
    }

    void write_zeros(const PortDeclaration& port, Code& code) {
        const bool shares_first_axis = on_gpu_ && split_.empty();
        if (port.axes.empty())
            return code.line(
                fmt::format("{}*{} = 0;", on_gpu_ ? fmt::format("if ({} == 0) ", thread_) : "", port.name));
        FreshNames names = names_;
        Strings indices, terms;
        for (const AxisDeclaration& axis : port.axes) {
            const std::size_t number = indices.size();
            indices.push_back(axis.split_axis != none ? indices_[axis.split_axis]
                                                      : names.like(fmt::format("i{}", number)));
            terms.push_back(number + 1 < port.axes.size()
                                ? fmt::format("{} * {}_stride[{}]", indices.back(), port.name, number)
                                : indices.back());
            if (axis.split_axis != none) continue;
            const std::string extent =
                is_c_ ? c_extent(axis.extent) : fmt::format("{}.extent[{}]", port.name, number);
            if (extent.starts_with("(long)")) includes_.insert("#include <math.h>");
            const bool is_shared = shares_first_axis && number == 0;
            code.open(fmt::format("for (long {0} = {1}; {0} < {2}; {0}{3})", indices.back(),
                                  is_shared ? thread_ : "0", extent, is_shared ? " += " + threads_ : "++"));
        }
        code.line(is_c_ ? fmt::format("{}[{}] = 0;", port.name, fmt::join(terms, " + "))
                        : fmt::format("{}({}) = 0;", port.name, fmt::join(indices, ", ")));
    }

    const Sketch& sketch_;
    const Udop& udop_ = sketch_.udop;
    const Language language_;
    const bool is_opencl_ = language_ == Language::opencl;
    const bool is_c_ = language_ == Language::c || is_opencl_;
    const std::string space_ = is_opencl_ ? "__global " : "";
    const bool on_gpu_ = language_ == Language::cuda;
    FreshNames names_ = sketch_.names;
    const std::string& name_ = sketch_.name;
    const Strings split_ = udop_.pack ? Strings() : split_names(udop_);
    const Strings indices_ = names_.for_split(udop_);
    std::set<std::string> includes_{is_c_ ? "#include <stdint.h>" : "#include <cstdint>"};
    Strings host_arguments_;
    Strings device_arguments_;
    Strings argument_names_;  ///< Of the device's.
    std::string thread_;
    std::string threads_;
};

}  // namespace

std::string c_skeleton(const Sketch& sketch, Language language, const std::filesystem::path& prefix) {
    return Skeleton(sketch, language).source(prefix);
}

}  // namespace udop
