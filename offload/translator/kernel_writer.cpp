#include "offload/translator/kernel_writer.hpp"

namespace udop::translator {
namespace {

std::string_view test_name(BinaryOperatorKind test) {
    return test == BO_LT   ? "less"
           : test == BO_LE ? "less_equal"
           : test == BO_GT ? "greater"
           : test == BO_GE ? "greater_equal"
                           : "unequal";
}

/// For a body that no longer stands in a loop.
std::string with_continue(const Header& header, const std::string& body) {
    return continues_out(header.body()) ? "do {\n" + indented(body) + "} while (false);\n" : body;
}

class KernelWriter {
public:
    KernelWriter(Desk& desk, const Spreading& spreading)
        : desk_(desk), work_(desk.work), spreading_(spreading), expressions_(desk.statements.expressions) {
        for (std::size_t level = 0; level < spreading.nest.size(); level++)
            axes_.push_back(level == spreading.fastest ? spreading.nest.size() - 1
                                                       : level - (level > spreading.fastest ? 1 : 0));
    }

    std::string write(const std::string& name) {
        const std::string constants =
            fmt::format("static constexpr int rank = {};\nstatic constexpr int lanes = {};\n",
                        std::max<std::size_t>(axes_.size(), 1),
                        spreading_.lane_loops.empty() ? "1" : "offload::warp_size");
        return fmt::format("struct {} : {} {{\n{}}};\n\n", name, desk_.name,
                           indented(constants + "\n" + write_measure() + "\n" + write_iterate()));
    }

private:
    std::string write_axis(const Header& header) {
        const std::string first = expressions_.write_converted(header.first),
                          bound = expressions_.write(header.bound);
        const std::string step =
            fmt::format("{}{}", header.is_step_negated ? "-" : "",
                        header.step == nullptr ? "1" : "(long)(" + expressions_.write(header.step) + ")");
        if (header.variable->getType()->isPointerType())
            return fmt::format("offload::axis<long>(0, offload::Test::{}, ({}) - ({}), {})",
                               test_name(header.test), bound, first, step);
        return fmt::format("offload::axis<{}>({}, offload::Test::{}, {}, {})",
                           desk_.types.spell(header.bound->getType()), first, test_name(header.test), bound,
                           step);
    }

    /// A formula for how many operations the statement takes.
    std::string write_effort(const Stmt* statement, const std::string& trips_guess) {
        long plain = 0;
        std::string loops;
        const auto count = [&](const auto& self, const Stmt* node) -> void {
            plain += isa<BinaryOperator, UnaryOperator>(node) ? 1 : 0;
            if (const auto* call = dyn_cast<CallExpr>(node)) {
                constexpr long library_call = 20;
                const FunctionDecl* function = definition_of(call);
                if (function != nullptr) self(self, function->getBody());
                plain += function == nullptr ? library_call : 0;
            }
            if (!is_loop(node)) {
                for (const Stmt* child : children_of(node)) self(self, child);
                return;
            }
            const std::optional<Header> header = header_of(node);
            const bool is_known = header && llvm::all_of(header->parts(), [&](const Expr* part) {
                                      return is_known_before(work_, part, desk_.context);
                                  });
            const bool is_triangle = header && !is_known && work_.header &&
                                     (variable_of(header->bound) == work_.header->variable ||
                                      mentioned_in(header->first).contains(work_.header->variable));
            const Stmt* body = isa<DoStmt>(node) ? cast<DoStmt>(node)->getBody() : children_of(node).back();
            loops += fmt::format(" + {} * ({})",
                                 is_known      ? write_axis(*header) + ".trips"
                                 : is_triangle ? trips_guess
                                               : "32",
                                 write_effort(body, trips_guess));
        };
        count(count, statement);
        return fmt::format("{}.0{}", plain + 1, loops);
    }

    std::string write_guard(const Guard& guard) {
        std::vector<std::string> strides;
        for (const auto& [factor, header] : guard) {
            std::vector<std::string> terms;
            for (const auto& [coefficient, parts] : factor) {
                std::string& term = terms.emplace_back(std::to_string(coefficient) + "L");
                for (const Expr* part : parts) term += " * (long)(" + expressions_.write(part) + ")";
            }
            strides.push_back(fmt::format("{{{}, {}}}", fmt::join(terms, " + "), write_axis(header)));
        }
        return fmt::format("offload::never_meet({{{}}})", fmt::join(strides, ",\n        "));
    }

    std::string write_measure() {
        expressions_.is_remote = desk_.is_remote;
        std::string lines;
        for (std::size_t level = 0; level < axes_.size(); level++)
            lines += fmt::format("if ((udop_nest.axes[{}] = {}).trips == 0) return true;\n", axes_[level],
                                 write_axis(spreading_.nest[level]));
        const std::size_t sections = statements_of(work_.code).size();
        if (axes_.empty())
            lines += fmt::format("udop_nest.axes[0].trips = {0};\nudop_nest.operations = ({1}) / {0};\n",
                                 std::max<std::size_t>(sections, 1), write_effort(work_.code, ""));
        else
            lines += fmt::format("udop_nest.operations = {};\n",
                                 write_effort(spreading_.nest.back().body(),
                                              fmt::format("udop_nest.axes[{}].trips / 2", axes_[0])));
        std::set<std::string> guards;
        for (const Guard& guard : spreading_.guards) guards.insert(write_guard(guard));
        expressions_.is_remote = nullptr;
        return fmt::format(
            "template <class Call>\nbool measure(offload::Nest<rank>& udop_nest, Call& udop_call) const "
            "{{\n{}}}\n",
            indented(lines + fmt::format("return {};\n", guards.empty() ? "true"
                                                                        : fmt::to_string(fmt::join(
                                                                              guards, " &&\n       ")))));
    }

    std::string write_counter(const Header& header, const std::string& value) {
        const std::string start = header.variable->getType()->isPointerType()
                                      ? "(" + expressions_.write(header.first) + ") + "
                                      : "";
        return fmt::format("{}{} = {}{};\n", work_.lasts.contains(header.variable) ? "" : "[[maybe_unused]] ",
                           work_.lasts.contains(header.variable) ? desk_.names.of(header.variable)
                                                                 : desk_.statements.declare(header.variable),
                           start, value);
    }

    std::string write_level(std::size_t level) {
        const Header& header = spreading_.nest[level];
        std::string body;
        for (const Stmt* statement : statements_of(header.body())) {
            const std::string lines = desk_.statements.write(statement);
            body += !spreading_.for_leader.contains(statement)
                        ? lines
                        : "udop_lane.meet();\nif (udop_lane.leads()) {\n" + indented(lines) +
                              "}\nudop_lane.meet();\n";
        }
        const std::string lines =
            write_counter(header, fmt::format("udop_at[{}]", axes_[level])) + with_continue(header, body);
        return "{\n" + indented(lines) + "}\n";
    }

    std::string write_lane_loop(const Stmt* statement, const std::vector<Reduction>& reductions) {
        const Header header = *header_of(statement);
        std::string before, after;
        for (const Reduction& reduction : reductions) {
            const std::string rest = fmt::format("_reduction<offload::{}>({});\n", reduction.operation,
                                                 desk_.names.of(reduction.variable));
            before += "udop_lane.begin" + rest;
            after += "udop_lane.end" + rest;
        }
        const std::string body = write_counter(header, "udop_value") +
                                 with_continue(header, desk_.statements.write_contents(header.body()));
        return fmt::format(
            "udop_lane.meet();\n{}udop_lane.share({}, [&](long udop_value) {{\n{}}});\n{}udop_lane.meet();\n",
            before, write_axis(header), indented(body), after);
    }

    std::string write_operand(const Update& update) {
        std::string operand = update.operand == nullptr ? "1" : expressions_.write(update.operand);
        if (update.is_negated || !update.further.empty())
            operand = fmt::format("({})0 {} ({})", desk_.types.spell(update.place->getType()),
                                  update.is_negated ? '-' : '+', operand);
        for (const BinaryOperator* term : update.further)
            operand +=
                fmt::format(" {} ({})", term->getOpcodeStr().str(), expressions_.write(term->getRHS()));
        return operand;
    }

    std::optional<std::string> replace(const Stmt* statement) {
        if (const auto level = llvm::find(spreading_.nest_statements, statement);
            level != spreading_.nest_statements.end())
            return write_level(level - spreading_.nest_statements.begin());
        if (const auto loop = spreading_.lane_loops.find(statement); loop != spreading_.lane_loops.end())
            return write_lane_loop(statement, loop->second);
        if (const auto found = work_.element_updates.find(statement); found != work_.element_updates.end())
            return fmt::format("offload::combine<offload::{}>(udop_sums.{}, {});\n", found->second.operation,
                               desk_.names.of(mentioned_in(found->second.place).front()),
                               write_operand(found->second));
        const auto found = work_.atomic_updates.find(statement);
        if (found == work_.atomic_updates.end()) return std::nullopt;
        check_atomic(found->second.place->getType(), desk_.context);
        return fmt::format("offload::atomically<offload::{}>({}, {});\n", found->second.operation,
                           expressions_.write(found->second.place), write_operand(found->second));
    }

    std::string write_body() {
        std::string lines;
        for (const VarDecl* variable : work_.privates) lines += desk_.statements.declare(variable) + ";\n";
        for (const Reduction& reduction : work_.reductions)
            if (!reduction.is_element)
                lines += fmt::format("auto& {0} = udop_sums.{0};\n", desk_.names.of(reduction.variable));
        desk_.statements.replace = [this](const Stmt* statement) { return replace(statement); };
        if (work_.header) lines += write_level(0);
        int number = 0;
        for (const Stmt* section : work_.header ? Statements() : statements_of(work_.code))
            lines += fmt::format("if (udop_at[0] == {}) {{\n{}}}\n", number++,
                                 indented(desk_.statements.write(section)));
        desk_.statements.replace = nullptr;
        for (const VarDecl* variable : work_.lasts) {
            const auto counted = std::ranges::find(spreading_.nest, variable, &Header::variable);
            const std::string step =
                counted == spreading_.nest.end()
                    ? ""
                    : fmt::format(" {} ({})", counted->is_step_negated ? '-' : '+',
                                  counted->step == nullptr ? "1" : expressions_.write(counted->step));
            lines += fmt::format("if (udop_is_last) *{} = {}{};\n", desk_.results.at(variable),
                                 desk_.names.of(variable), step);
        }
        return lines;
    }

    std::string write_iterate() {
        const std::string parameters =
            "const long (&udop_at)[rank], bool udop_is_last, offload::Lane udop_lane, Sums& udop_sums";
        if (!spreading_.needs_arrays_apart || desk_.restricted.empty())
            return fmt::format("UDOP_ANYWHERE void iterate({}) const {{\n{}}}\n", parameters,
                               indented(write_body()));
        // nvcc heeds __restrict__ only on a parameter.
        std::string pointers, arguments;
        for (const VarDecl* variable : desk_.restricted) {
            pointers += ",\n        " + desk_.types.declare(pointer_type_of(variable, desk_.context),
                                                            "__restrict__ " + desk_.names.of(variable));
            arguments += ", " + desk_.names.of(variable);
        }
        return fmt::format(
            "UDOP_ANYWHERE void udop_iterate_apart({0}{1}) const {{\n{2}}}\n\nUDOP_ANYWHERE void "
            "iterate({0}) const {{\n    udop_iterate_apart(udop_at, udop_is_last, udop_lane, "
            "udop_sums{3});\n}}\n",
            parameters, pointers, indented(write_body()), arguments);
    }

    Desk& desk_;
    const Work& work_;
    const Spreading& spreading_;
    ExpressionWriter& expressions_;
    std::vector<std::size_t> axes_;  ///< For each level of the nest.
};

}  // namespace

QualType pointer_type_of(const VarDecl* variable, const ASTContext& context) {
    const QualType type = type_of(variable);
    if (type->isPointerType()) return type;
    const QualType target = type.getNonReferenceType();
    return target->isArrayType() ? context.getArrayDecayedType(target) : context.getPointerType(target);
}

std::string write_kernel(Desk& desk, const Spreading& spreading, const std::string& name) {
    return KernelWriter(desk, spreading).write(name);
}

}  // namespace udop::translator
