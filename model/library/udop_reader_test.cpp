#include <gmock/gmock.h>

#include "model/library/library_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string udop(const std::string& lines) { return annotate("UDOP U; " + lines); }

Udop read(const std::string& lines) {
    const TestLibrary loaded({{"u.udop", udop(lines)}});
    EXPECT_THAT(loaded.messages, IsEmpty()) << lines;
    return loaded["U"].udop;
}

/// For each axis, "-" or the split dimension's number with its scale and halo: "0*2/1+0 halo 1 mode 4".
std::vector<std::string> cuts(const PortDeclaration& port) {
    using std::to_string;
    std::vector<std::string> found;
    for (const AxisDeclaration& axis : port.axes) {
        std::string cut = axis.split_axis == none ? "-" : to_string(axis.split_axis);
        if (const auto& scale = axis.scale)
            cut += "*" + to_string(scale->numerator) + "/" + to_string(scale->denominator) + "+" +
                   to_string(scale->offset);
        if (const auto& halo = axis.halo)
            cut += " halo " + halo->width.text() + " mode " + to_string(static_cast<int>(halo->boundary));
        found.push_back(cut);
    }
    return found;
}

TEST(UdopBlock, DeclaresAStencil) {
    const Udop smooth = read(
        "One sweep.; +float[4][H][W] u halo(r+1)  // the field; -float[4][H][W] next border(u); "
        "- double[W] change reduce(max); SPLIT W, H; PARAM int r = 2*3; FLOPS 5*H*W*r; CATEGORY Image "
        "filters");
    EXPECT_EQ(smooth.description, "One sweep.");
    EXPECT_EQ(smooth.category, "Image filters");
    EXPECT_THAT(smooth.dimensions, ElementsAre("H", "W"));
    EXPECT_THAT(smooth.split, ElementsAre(1, 0));
    EXPECT_TRUE(smooth.pure);
    EXPECT_THAT(cuts(smooth.inputs.at(0)), ElementsAre("-", "1 halo r+1 mode 0", "0 halo r+1 mode 0"));
    EXPECT_EQ(smooth.outputs.at(0).border, 0);
    EXPECT_EQ(smooth.outputs.at(1).reduction, Reduction::max);
    EXPECT_THAT(cuts(smooth.outputs.at(1)), ElementsAre("-"));
    EXPECT_EQ(smooth.parameters.at(0).default_value, Value(std::int64_t{6}));
    EXPECT_EQ(smooth.flops, Expression::parse("5*H*W*r"));
}

TEST(UdopBlock, ScalesTheAxisThatAnswersToTheSplitOne) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> cases = {
        {"[H][W] u from(h*2); - float[h][W] v; SPLIT h", {"0*2/1+0", "-"}},
        {"[H][W] u from(h*2); - float[h][w] v; SPLIT h", {"0*2/1+0", "-"}},
        {"[H][W] u from(h*2, W); - float[h][W] v; SPLIT h W", {"0*2/1+0", "1*1/1+0"}},
        {"[H][W][C] u from(h*2, w*2); - float[h][w][C] v; SPLIT h w", {"0*2/1+0", "1*2/1+0", "-"}},
        {"[C][H][W] u from(h*2, w*2); - float[h][w][C] v; SPLIT h w", {"-", "0*2/1+0", "1*2/1+0"}},
    };
    for (const auto& [lines, expected] : cases)
        EXPECT_EQ(cuts(read("+ float" + lines).inputs.at(0)), expected) << lines;
}

TEST(UdopBlock, MayKeepASplitKernelFromRunningWhileCompiling) {
    const Udop udop = read("- float[N] v; SPLIT N; EFFECTS");
    EXPECT_TRUE(udop.pure && udop.effects);
}

TEST(UdopBlock, CutsInputsAsTheirAttributesSay) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> cases = {
        {"[h][w] u halo(2, mirror)", {"0 halo 2 mode 3", "1 halo 2 mode 3"}},
        {"[h][w] u halo(w: 1 periodic, h: 2 * r clamp)", {"0 halo 2*r mode 2", "1 halo 1 mode 4"}},
        {"[h][w] u halo(h: r, w: max(r, 1), zero)", {"0 halo r mode 1", "1 halo max(r, 1) mode 1"}},
        {"[h][w] u halo(w: 1)", {"0", "1 halo 1 mode 0"}},
        {"[K][w] u", {"-", "1"}},
        {"[C][H][W] u from(h*2, 2*w+1)", {"-", "0*2/1+0", "1*2/1+1"}},
        {"[H][W][3] u from(h/2, w*3/2) halo(W: 1)", {"0*1/2+0", "1*3/2+0 halo 1 mode 0", "-"}},
        {"[w/17][2*h-1] u from(h*2-1, w/17)", {"1*1/17+0", "0*2/1+-1"}},
        {"[W][h] u from(w*2)", {"1*2/1+0", "0"}},
    };
    for (const auto& [port, expected] : cases)
        EXPECT_EQ(cuts(read("+ float" + port + "; - float[h][w] v; PARAM int r; SPLIT h w").inputs.at(0)),
                  expected)
            << port;
}

TEST(UdopBlock, CountsAParameterAsADimensionOnlyWhereItStandsAlone) {
    EXPECT_THAT(read("- int[n+1][k][N*M] v; PARAM int n; PARAM int k").dimensions,
                ElementsAre("k", "N", "M"));
}

TEST(UdopBlock, ReadsTypesAndDefaults) {
    const TestLibrary loaded(
        {{"in/u.udop", udop(R"(- T v; TYPE T = float | int; STREAM; EFFECTS; PARAM float x = 1; )"
                            R"(PARAM bool on = true; PARAM string a = "a // \"b\"" // why; )"
                            R"(PARAM string b = bare; PARAM path p = ../data.txt; PARAM int n)")}});
    ASSERT_THAT(loaded.messages, IsEmpty());
    const Udop& source = loaded["U"].udop;
    EXPECT_EQ(source.outputs.at(0).type_variable, "T");
    EXPECT_THAT(source.types.at(0).choices, ElementsAre(ElementType::float32, ElementType::int32));
    EXPECT_TRUE(source.stream && source.effects && !source.pure);
    std::vector<std::optional<Value>> defaults;
    for (const ParameterDeclaration& parameter : source.parameters)
        defaults.push_back(parameter.default_value);
    const decltype(defaults) expected = {
        1.0, true, "a // \"b\"", "bare", (loaded.folder / "data.txt").string(), std::nullopt};
    EXPECT_EQ(defaults, expected);
}

TEST(UdopBlock, TakesNoBreakSpacesAsSpaces) {
    EXPECT_EQ(read("PARAM\u00A0string\u00A0s = \"a\u00A0b\"").parameters.at(0).default_value,
              Value("a\u00A0b"));
}

TEST(UdopBlock, TakesOrdinaryProseAsDescription) {
    for (const std::string line :
         {"- in place", "- fast path", "- u[i] is the value at i", "+ 1 for each point", "+/- two percent",
          "-----", "> 0 means on", "@brief Smooths", "@param rate how fast", "FFT of a row", "NOTE: slow",
          "SPLINE interpolation", "Split the work", "Pure functions only", "stream of bytes", "STEP 1: read",
          "UDOP for images, and more", "halo(1) is enough here", "Größe 格子"})
        EXPECT_EQ(read(line + "; + float[N] u").description, line);
}

TEST(UdopBlock, NeverPassesOverASlipInSilence) {
    expect_findings(
        "u.udop",
        {
            {udop("+ float[N] u; SPLT N"), "3:5: error: unknown keyword 'SPLT' [did you mean 'SPLIT'?]"},
            {udop("+ float[N] u; split N"), "3:5: error: unknown keyword 'split' [did you mean 'SPLIT'?]"},
            {udop("PARAMS float rate = 1"), "2:5: error: unknown keyword 'PARAMS' [did you mean 'PARAM'?]"},
            {udop("PRUE"), "2:5: error: unknown keyword 'PRUE' [did you mean 'PURE'?]"},
            {udop("Pure"),
             "2:5: warning: this line is taken as description, since keywords are written in capitals [did "
             "you mean 'PURE'?]"},
            {udop("STREAM triad benchmark"),
             "2:5: warning: this line is taken as description, since it reads as a sentence, not as a STREAM "
             "directive [a description that starts with another word gets no warning]"},
            {udop("SHAPE of the input is kept"),
             "2:5: warning: this line is taken as description, since it reads as a sentence, not as a SHAPE "
             "directive [a description that starts with another word gets no warning]"},
            {udop("- long out"),
             "2:5: warning: this line is taken as description, since 'long' is no element type [did you mean "
             "'int64'?]"},
            {udop("+ float gain applied first"),
             "2:5: warning: this line is taken as description, since more than a name follows the type [a "
             "port's own description goes after '//']"},
            {udop("+ float[N] u; halo(1)"), "3:5: error: 'halo' belongs on the line of its port"},
            {udop("- int out") + "\n/// STREAM\n",
             "4:5: warning: this line is ignored, since it is in no UDOP or KERNEL block [a block opens with "
             "'UDOP Name' or 'KERNEL function', and ends at the first line without '///']"},
            {annotate("UDPO V; + int in; UDOP U"),
             "2:5: warning: this line is ignored, since it is in no UDOP or KERNEL block [a block opens with "
             "'UDOP Name' or 'KERNEL function', and ends at the first line without '///']"},
        });
}

TEST(UdopBlock, NamesMistakesInDeclarations) {
    expect_findings(
        "u.udop",
        {
            {udop("+ flaot[N] u"), "2:7: error: unknown type 'flaot' [did you mean 'float'?]"},
            {udop("- float32 out"), "2:7: error: unknown type 'float32' [did you mean 'float'?]"},
            {udop("+ T[N] u"),
             "2:7: error: unknown type 'T' [a type variable is declared in its UDOP, as in 'TYPE T = "
             "float|double']"},
            {udop("+ float u[N]"),
             "2:14: error: the dimensions go after the type, not after the name [a port is written as in '+ "
             "float[H][W] u halo(1)']"},
            {udop("+ float[N u"), "2:12: error: this '[' is never closed"},
            {udop("+ float[H, W] u"),
             "2:13: error: each dimension needs brackets of its own [write [H][W], not [H, W]]"},
            {udop("+ float[] u"),
             "2:13: error: a dimension needs a number or a name [a name such as N takes any extent]"},
            {udop("+ float[2-3] u"), "2:13: error: an extent must be a whole number from 0 up, not -1"},
            {udop("+ float[N+] u"),
             "2:15: error: expected a number or a name, but found the end of the expression"},
            {udop("+ float[N]"),
             "2:15: error: expected the port's name [a port is written as in '+ float[H][W] u halo(1)']"},
            {udop("+ float[N] u hallo(1)"), "2:18: error: unknown attribute 'hallo' [did you mean 'halo'?]"},
            {udop("+ float u; - float u"), "3:13: error: 'u' is already an input of U"},
            {udop("+ float[u] u"), "2:13: error: 'u' is an input, so it cannot be a dimension too"},
            {udop("PARAM float n; + float[n] u"),
             "3:13: error: the parameter 'n' is in a shape, so it must be an integer"},
            {udop("PARAM int8 n = 200"), "2:20: error: 200 does not fit int8, which holds -128 to 127"},
            {udop("PARAM int n = 1.5"), "2:19: error: expected an integer, but found 1.5"},
            {udop("PARAM long n"), "2:11: error: unknown type 'long' [did you mean 'int64'?]"},
            {udop("PARAM int n 4"),
             "2:11: error: expected a type, a name and perhaps a default [write it as in 'PARAM float rate = "
             "0.2']"},
            {udop("TYPE T = float|doble"), "2:20: error: unknown type 'doble' [did you mean 'double'?]"},
            {udop("PURE; PURE"), "3:5: error: PURE is given twice"},
            {udop("PURE STREAM"), "2:10: error: PURE stands alone on its line"},
            {udop("+ float u; STREAM"),
             "3:5: error: STREAM is for sources, and U has inputs [a node with inputs fires for as long as "
             "they last]"},
            {udop("FLOPS 2*M; + float[N] u"),
             "2:11: error: 'M' is not a dimension or a parameter [the choices are N]"},
            {udop("SETUP start"),
             "2:5: error: 'SETUP' belongs in a KERNEL block [if this line is part of the description, reword "
             "its start]"},
            {udop("@cpu"),
             "2:5: error: '@' belongs in a KERNEL block [if this line is part of the description, reword its "
             "start]"},
        });
}

TEST(UdopBlock, NamesMistakesInSplitting) {
    expect_findings(
        "u.udop",
        {
            {udop("+ float[N] u; SPLIT M"),
             "3:11: error: 'M' is not a dimension of U [the dimensions are N]"},
            {udop("+ float[N] u; SPLIT N N"), "3:13: error: N is split twice"},
            {udop("+ float[A][B][C][D][E] u; SPLIT A B C D E"),
             "3:19: error: at most 4 dimensions can be split"},
            {udop("+ float[N] u halo(1)"),
             "2:18: error: 'halo' needs SPLIT [without SPLIT the kernel gets whole arrays; add a line such "
             "as 'SPLIT H W']"},
            {udop("- float[N] v halo(1); SPLIT N"),
             "2:18: error: 'halo' is for inputs, and 'v' is an output"},
            {udop("+ float[N] u; - float total; SPLIT N"),
             "3:13: error: the output 'total' does not carry the split dimension N [under SPLIT an output "
             "carries every split dimension, or is a reduce(sum|min|max)]"},
            {udop("+ float[N][N] u; SPLIT N"),
             "2:16: error: 'u' would be cut along N on two axes [give the other axis a name of its own]"},
            {udop("+ float[N+1] u; SPLIT N"),
             "2:13: error: the split dimension N stands inside an expression [say how the input is cut, as "
             "in 'from(h*2)']"},
            {udop("+ float[N] u; + float[3] w halo(1); SPLIT N"),
             "3:18: error: 'w' carries no split dimension, so it can have no halo [the kernel gets all of "
             "such an input; for one on another grid, add 'from(…)']"},
            {udop("+ float[N] u halo(-1); SPLIT N"),
             "2:23: error: a halo must be a whole number from 0 up, not -1"},
            {udop("+ float[N] u halo(r); SPLIT N"), "2:23: error: 'r' is not a numeric parameter"},
            {udop("+ float[N] u halo(1, wrap); SPLIT N"),
             "2:26: error: unknown boundary mode 'wrap' [the modes are zero, clamp, mirror, periodic]"},
            {udop("+ float[H][W] u halo(1, 2); SPLIT H W"),
             "2:26: error: several widths need the name of each one's dimension [write 'halo(H: 1 periodic, "
             "W: 2 clamp)', or 'halo(1, clamp)' for all]"},
            {udop("+ float[H][W] u halo(H: 1, H: 2); SPLIT H W"),
             "2:32: error: the halo in H is given twice"},
            {udop("+ float[H][W] u halo(W: 1); SPLIT H"),
             "2:26: error: 'u' is not cut along W [it is cut along H]"},
            {udop("+ float[N] u from(n*n); - float[n] v; SPLIT n"),
             "2:23: error: 'n*n' is not one split dimension, scaled and shifted [write it as in 'h*2', "
             "'h/2', 'h*3/2' or 'h*2+1', and cover any rest with a halo]"},
            {udop("+ float[N] u from((n+1)/2); - float[n] v; SPLIT n"),
             "2:23: error: '(n+1)/2' is not one split dimension, scaled and shifted [write it as in 'h*2', "
             "'h/2', 'h*3/2' or 'h*2+1', and cover any rest with a halo]"},
            {udop("+ float[N] u from(N*2); - float[n] v; SPLIT n"),
             "2:23: error: 'N' is not a split dimension [did you mean 'n'?]"},
            {udop("+ float[N] u from(h*2, w*2); - float[h][w] v; SPLIT h w"),
             "2:23: error: 'u' has too few axes for these scales"},
            {udop("- complex64 z reduce(max)"), "2:26: error: complex numbers have no max"},
            {udop("- float z reduce(mean)"),
             "2:22: error: unknown reduction 'mean' [the reductions are sum, min, max]"},
            {udop("+ float[N] u; - float[N] v border(u); SPLIT N"),
             "3:25: error: 'u' has no halo to give the rim its width [add 'halo(n)' to 'u', or drop the "
             "border]"},
            {udop("+ float[N] u halo(1); - double[N] v border(u); SPLIT N"),
             "3:26: error: the rim of 'v', a double[N], cannot be copied from 'u', a float[N]"},
            {udop("+ float[N] u halo(1); - float[N] v border(u); - float[N] w; SPLIT N"),
             "4:16: error: 'w' needs a border, since 'v' has one [the kernel is called on the interior only, "
             "so nothing would write this output's rim]"},
            {udop("+ float[N] a halo(1); + float[N] b halo(2); - float[N] v border(a); - float[N] w "
                  "border(b); SPLIT N"),
             "5:16: error: the border of 'w' is 2 wide in N, but that of 'v' is 1 [give both inputs the same "
             "halo]"},
        });
}

}  // namespace
}  // namespace udop
