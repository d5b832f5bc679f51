#include <gmock/gmock.h>

#include "model/graph/graph_testing.hpp"
#include "model/library/library_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string component(const std::string& name, const std::string& lines, const std::string& arguments) {
    return annotate("UDOP " + name + "; " + lines + "; KERNEL run_" + name + "; > " + name + "; @cpu") +
           "void run_" + name + "(" + arguments + ") {}\n";
}

std::vector<std::string> inputs_and_ranks(const Node& node) {
    std::vector<std::string> inputs;
    inputs.reserve(node.inputs.size());
    for (const Port& port : node.inputs) inputs.push_back(port.name + ' ' + std::to_string(port.axes.size()));
    return inputs;
}

class OpenNodes : public testing::Test, public GraphFolder {
protected:
    OpenNodes() {
        const std::string box = "udop::Region shape_box";
        write("standard/open.cpp",
              component("Blank", "TYPE T = float|double|uint8 default(float); - T[shape...] out; SPLIT shape",
                        box) +
                  component("Gain",
                            "TYPE T = float|double; + T[shape...] in; + double gain = 2; "
                            "- T[shape...] out; SPLIT shape",
                            box + ", double gain") +
                  component("Blur", "+ float[shape...] in halo(1, clamp); - float[shape...] out; SPLIT shape",
                            box) +
                  component("Parts",
                            "TYPE T = uint8|double|complex64; TYPE R = real(T); TYPE C = complex(R); TYPE W "
                            "= wide(T); "
                            "+ T[shape...] in; - R real; - C complex; - W wide",
                            "") +
                  component("Last", "+ float[shape...][C] in; - float[shape...] out", "") +
                  component("Formula",
                            "TYPE Real = float|double; - Real[shape...] out; PARAM formula f; SPLIT shape",
                            "auto f, " + box));
    }

    static std::string blank(const std::string& name, const std::string& shape,
                             const std::string& type = "float") {
        return name + ": Blank 'params': {'shape': " + shape + ", 'T': '" + type + "'};";
    }
};

TEST_F(OpenNodes, PassRanksAlongEdges) {
    ASSERT_TRUE(load({"a: Blank 'params': {'shape': [2, 'n', 4]}; gain: Gain; last: Last",
                      "a.out gain.in; gain.out last.in", "'params': {'n': 3}"}))
        << findings();
    EXPECT_EQ(output_of("gain"), "float[2][3][4]");
    EXPECT_EQ(output_of("last"), "float[2][3]");
    EXPECT_THAT(node("gain").split, ElementsAre(0, 1, 2));
}

TEST_F(OpenNodes, SplitTheFirstAxesOnly) {
    ASSERT_TRUE(load({blank("a", "[1, 2, 3, 4, 5, 6]") + blank("b", "[]"), ""})) << findings();
    EXPECT_THAT(node("a").split, ElementsAre(0, 1, 2, 3));
    EXPECT_TRUE(node("b").split.empty() && node("b").pure);
}

TEST_F(OpenNodes, TakeAShapeAsText) {
    for (const char* text : {"3,n+1", "[3, n+1]", "[3, \"max(n, 5)\"]"}) {
        ASSERT_TRUE(load({blank("a", "7"), "", "'params': {'n': 4}"}, {{"a.shape", text}})) << findings();
        EXPECT_EQ(output_of("a"), "float[3][5]");
    }
}

TEST_F(OpenNodes, ShareAComponentWhereTheyAreAlike) {
    ASSERT_TRUE(load({blank("a", "[2]") + blank("b", "[9]") + blank("c", "[2, 2]"), ""})) << findings();
    EXPECT_EQ(origin("a").component, origin("b").component);
    EXPECT_NE(origin("a").component, origin("c").component);
}

TEST_F(OpenNodes, DeriveTypes) {
    using enum ElementType;
    const auto outputs_for = [&](const std::string& type) {
        EXPECT_TRUE(load({blank("a", "[2]", type) + "parts: Parts", "a.out parts.in"})) << findings();
        const std::vector<Port>& ports = node("parts").outputs;
        return std::tuple(ports.at(0).type, ports.at(1).type, ports.at(2).type);
    };
    EXPECT_EQ(outputs_for("uint8"), std::tuple(float32, complex64, float64));
    EXPECT_EQ(outputs_for("double"), std::tuple(float64, complex128, float64));
}

TEST_F(OpenNodes, RefuseRanksThatDoNotFit) {
    load({blank("a", "[1, 2, 3, 4, 5]") + "blur: Blur", "a.out blur.in"});
    EXPECT_THAT(findings(), HasSubstr("a.out has rank 5, and blur.in rank 4"));
    load({blank("a", "[]") + "last: Last", "a.out last.in"});
    EXPECT_THAT(findings(), HasSubstr("a.out has rank 0, and last.in rank 1"));
    load({blank("a", "[1, 1, 1, 1, 1, 1, 1, 1, 1]"), ""});
    EXPECT_EQ(findings(), "bad value for a.shape: Blank takes 0 to 8 axes there, not 9");
    load({"a: Blank; gain: Gain 'parallel': [2, 2]", "a.out gain.in"});
    EXPECT_EQ(findings(),
              "nothing fixes the axes [shape...] of a [add \"params\": {\"shape\": [64, 64]}, with an "
              "extent for each axis]");
}

TEST_F(OpenNodes, MakeAnInputOfAParameterThatHasAnEdge) {
    ASSERT_TRUE(load({blank("a", "[2]") + "one: One; fixed: Gain; fed: Gain",
                      "a.out fixed.in; a.out fed.in; one.out fed.gain"}))
        << findings();
    EXPECT_EQ(node("fixed").inputs.size(), 1);
    EXPECT_EQ(node("fed").inputs.at(1).type, ElementType::int64);
    EXPECT_EQ(origin("fed").kernels.at(0)->fire.arguments.at(1).role, Argument::Role::input_value);
    EXPECT_EQ(setting("fed.gain").fixed_because, "an edge feeds it");

    load({blank("a", "[2]") + "one: One; fed: Gain 'params': {'gain': 3}", "a.out fed.in; one.out fed.gain"});
    EXPECT_EQ(findings(), "warning: fed.gain has an edge, so its value is not used");
    load({blank("a", "[2]") + "one: One; fed: Gain", "a.out fed.in; one.out fed.gian"});
    EXPECT_THAT(findings(), HasSubstr("did you mean 'gain'?"));
}

TEST_F(OpenNodes, GiveAFormulaItsOperands) {
    ASSERT_TRUE(load({blank("a", "[2, 3]", "uint8") + blank("s", "[]", "double") +
                          "e: Formula 'params': {'f': 'own*x + shared*s + pi', 'own': 2}",
                      "a.out e.x; s.out e.s", "'params': {'shared': 0.5, 'x': 1}"}))
        << findings();
    EXPECT_EQ(output_of("e"), "float[2][3]");
    EXPECT_THAT(inputs_and_ranks(node("e")), ElementsAre("x 2", "s 0"));
    EXPECT_EQ(setting("e.shared").value, Value(0.5));
}

TEST_F(OpenNodes, ComputeAFormulaInTheWidestTypeOfItsArrays) {
    ASSERT_TRUE(load({blank("a", "[2]") + blank("b", "[2]", "double") + "e: Formula 'params': {'f': 'x+y'}",
                      "a.out e.x; b.out e.y"}))
        << findings();
    EXPECT_EQ(output_of("e"), "double[2]");
}

TEST_F(OpenNodes, SettleAFormulaOnACycle) {
    ASSERT_TRUE(load(
        {blank("a", "[2]") + "e: Formula 'params': {'f': 'x+sum'}", "a.out e.x; e.out e.sum 'delay': 1"}))
        << findings();
    EXPECT_THAT(inputs_and_ranks(node("e")), ElementsAre("x 1", "sum 1"));

    ASSERT_TRUE(load({"e: Formula 'params': {'f': 'n+1', 'shape': []}", "e.out e.n 'delay': 1"}))
        << findings();
    EXPECT_EQ(output_of("e"), "double");

    ASSERT_TRUE(load({blank("a", "[2]", "double") + "e: Formula 'params': {'f': 'x/m'}; parts: Parts",
                      "a.out e.x; e.out parts.in; parts.real e.m 'delay': 1"}))
        << findings();
    EXPECT_THAT(inputs_and_ranks(node("e")), ElementsAre("x 1", "m 0"));
}

TEST_F(OpenNodes, ReportAFaultyFormulaOnce) {
    const auto finding_for = [&](const std::string& formula) {
        load({blank("a", "[2]") + "e: Formula 'params': {'f': '" + formula + "'}; gain: Gain",
              "a.out e.x; e.out gain.in"});
        EXPECT_EQ(diagnostics().all().size(), 1) << findings();
        return findings();
    };
    EXPECT_THAT(finding_for("x +"), HasSubstr("bad value for e.f"));
    EXPECT_THAT(finding_for("sine(x)"), HasSubstr("unknown function"));
    EXPECT_THAT(finding_for("x + y"), HasSubstr("e.y has no edge and no value"));
    EXPECT_THAT(finding_for("x + out"), HasSubstr("'out' already means something to Formula"));
    EXPECT_THAT(finding_for("x == `a`"), HasSubstr("a formula holds no text"));
}

TEST(OpenDeclarations, AreRefusedWhereTheyCannotHold) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"+ float[a...] x; - float[b...] y", "is a second name for any number of axes"},
        {"+ float[a...][a...] x", "a port may have one name"},
        {"+ float[a...] x; - float[a] y", "so write it as [a...]"},
        {"+ float[a...][a1] x", "'a1' is already an axis of [a...]"},
        {"- float[a...][C] y; SPLIT a C", "comes last in SPLIT"},
        {"+ float[N] x from(a*2); - float[a...] y; SPLIT a", "'from' cannot scale"},
        {"- float[a...] y; FLOPS 2*a", "a dimension or a parameter"},
        {"- float[a...] y; PARAM int a_rank = 9", "can only give the default rank"},
        {"+ float[N] x = 1", "only a scalar input can have a default"},
        {"+ int N = 1; - float[N] y", "'N' is an input, so it cannot be in a shape"},
        {"+ double rate = 1; - float y; STREAM", "STREAM is for sources"},
        {"TYPE T = float|double default(int)", "is none of the choices of T"},
        {"TYPE R = real(T); TYPE T = float", "one TYPE that is declared above"},
        {"TYPE T = float; TYPE R = rael(T)", "did you mean 'real'?"},
        {"PARAM formula f; - float y", "a formula needs"},
    };
    for (const auto& [lines, message] : cases)
        EXPECT_THAT(TestLibrary("u.udop", annotate("UDOP U; " + lines)).messages,
                    ElementsAre(HasSubstr(message)))
            << lines;
}

TEST(OpenDeclarations, RefuseKernelsThatCannotFollow) {
    const auto messages = [](const std::string& more, const std::string& functions) {
        return TestLibrary(
                   "u.cpp",
                   annotate("UDOP U; + float[a...] x; + double rate = 1; KERNEL k; > U; @cpu" + more) +
                       functions)
            .messages;
    };
    EXPECT_THAT(messages("", "void k(udop::View<const float, 1> x) {}"),
                ElementsAre(HasSubstr("udop::Array<const float> x")));
    EXPECT_THAT(messages("", "void k(long a) {}"), ElementsAre(HasSubstr("const long *")));
    EXPECT_THAT(messages("; SETUP s", "void k() {}\nvoid s(double rate) {}"),
                ElementsAre(HasSubstr("cannot ask for 'rate'")));
}

}  // namespace
}  // namespace udop
