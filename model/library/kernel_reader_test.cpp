#include <gmock/gmock.h>

#include "model/library/library_testing.hpp"

namespace udop {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Role = Argument::Role;

std::string kernel(const std::string& lines, const std::string& code) {
    return annotate(
               "UDOP U; + float[H][W] u; - double[H] v; PARAM float rate; PARAM string name; KERNEL k; > U; "
               "@cpu; " +
               lines) +
           code;
}

std::string split(const std::string& code) {
    return annotate("UDOP U; TYPE T = float|double; + T[H][W] u; - T[H] v; SPLIT H; KERNEL k; > U; @cpu") +
           code;
}

std::vector<std::pair<Role, int>> roles(const std::optional<Function>& function) {
    std::vector<std::pair<Role, int>> found;
    for (const Argument& argument : function.value_or(Function()).arguments)
        found.emplace_back(argument.role, argument.index);
    return found;
}

TEST(KernelBlock, BindsEachArgumentByName) {
    const TestLibrary loaded(
        {{"k.cu", annotate("UDOP U; + int a; + int[N] b; - int[N][M] c; PARAM int label; SPLIT N; "
                           "KERNEL k; >U; @ cuda; SETUP start; SHAPE size; FINISH stop") +
                      R"(
        int k(cudaStream_t stream, int *c, const long *c_stride, int *b, const long *b_stride, long N_end,
              long N_begin, int M, int label, long firing, long iteration, Plan *state);
        void start(void **state, long N) {}
        void size(long *M, const int *a) {}
        void stop(void *state) {})"}});
    ASSERT_THAT(loaded.messages, IsEmpty());
    const Kernel& found = loaded.kernel();
    using Roles = std::vector<std::pair<Role, int>>;
    EXPECT_EQ(roles(found.fire), (Roles{{Role::stream, none},
                                        {Role::output, 0},
                                        {Role::output_stride, 0},
                                        {Role::input, 1},
                                        {Role::input_stride, 1},
                                        {Role::box_end, 0},
                                        {Role::box_begin, 0},
                                        {Role::dimension, 1},
                                        {Role::parameter, 0},
                                        {Role::firing, none},
                                        {Role::iteration, none},
                                        {Role::state, none}}));
    EXPECT_EQ(roles(found.setup), (Roles{{Role::state_slot, none}, {Role::dimension, 0}}));
    EXPECT_EQ(roles(found.shape), (Roles{{Role::shape_dimension, 1}, {Role::input, 0}}));
    EXPECT_EQ(roles(found.finish), (Roles{{Role::state, none}}));
    EXPECT_TRUE(found.fire.returns_status);
    EXPECT_EQ(found.target, Target::cuda);
    EXPECT_EQ(found.language, Language::cuda);
}

TEST(KernelBlock, ReadsItsTargetAndOptions) {
    const TestLibrary loaded(
        {{"my dir/k.c",
          annotate("UDOP U; + int[N] u halo(1); SPLIT N; KERNEL k; > U; + int32[N] u halo(2-1); "
                   "@x86 avx2, AVX512F; REQUIRE N >= 8; FLAGS -Iinc -I ../x '-DA=b c'; FLAGS -g; "
                   "LINK fftw3 -lm -L lib libz.a; SOURCES \"a b.c\" k.c k.h") +
              "void k(int N_begin, int N_end) {}"},
         {"my dir/a b.c", ""},
         {"my dir/k.h", ""},
         {"my dir/libz.a", ""}});
    ASSERT_THAT(loaded.messages, IsEmpty());
    const Kernel& found = loaded.kernel();
    const std::string folder = loaded.folder / "my dir";
    EXPECT_EQ(found.architecture, "x86");
    EXPECT_THAT(found.features, ElementsAre("avx2", "avx512f"));
    EXPECT_EQ(found.requirements, std::vector{Expression::parse("N >= 8")});
    EXPECT_THAT(found.flags,
                ElementsAre("-I" + folder + "/inc", "-I", (loaded.folder / "x").string(), "-DA=b c", "-g"));
    EXPECT_THAT(found.link, ElementsAre("fftw3", "-lm", "-L", folder + "/lib", folder + "/libz.a"));
    EXPECT_THAT(found.sources, ElementsAre(folder + "/a b.c"));
}

TEST(KernelBlock, FindsTheSignatureHoweverItIsWritten) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"void k(void) {}", ""},
        {"static inline void\nk(const float *restrict u /* (in, */, // )\n double *__restrict__ const v) {}",
         "u: const float *, v: double *const"},
        {"void k(const float *, double *);\nvoid other(int x) { k(0, 0); }\nvoid k(float const u[], double "
         "v[static 4]) {}",
         "u: float const *, v: double *"},
        {"void k(long W, const float u[][W]) {}", "W: long, u: const float (*)[W]"},
        {"void k(const float (*u)[3], unsigned long long H) {}",
         "u: const float (*)[3], H: unsigned long long"},
        {R"(extern "C" { __attribute__((target("avx2"))) void k([[maybe_unused]] long H, long W __attribute__((unused))) {} })",
         "H: long, W: long"},
        {"DECLARE(x, y)\nAPI void k(real *MY_RESTRICT u, float rate = f(1, 2)) noexcept {}",
         "u: real *, rate: float"},
        {"const char *s = \"void k(int a) {\", c = '{', *r = R\"x(\" })x\";\nint n = 1'000;\nvoid k(long H) "
         "{}",
         "H: long"},
        {"#define OPEN \\\n void k(int a) {\n#if 0\nvoid k(it's\n#else\nvoid k(long H) {}\n#endif",
         "H: long"},
        {"#ifdef A\nvoid j(int a) {\n#else\nvoid j(int b) {\n#endif\n}\nvoid k(\n#ifdef A\nint "
         "H\n#else\nlong H\n#endif\n) {}",
         "H: int"},
        {"struct S { void k(int a) {} } s = {};\nauto f = [] { k(1); };\nauto k(const std::string &name) -> "
         "void {}",
         "name: const std::string &"},
        {"__global__ void k(float *x) {}\n__host__ void k(const udop::View<const float,2>& u) { k<<<1, "
         "1>>>(0); }",
         "u: const udop::View<const float, 2> &"},
        {"using Row = udop::View<double, 1>;\nvoid k(Row v) {}", "v: udop::View<double, 1>"},
    };
    for (const auto& [code, arguments] : cases) {
        const TestLibrary loaded({{"k.cpp", kernel("", code)}});
        ASSERT_THAT(loaded.messages, IsEmpty()) << code;
        EXPECT_EQ(list_arguments(loaded.kernel().fire), arguments);
        EXPECT_EQ(loaded.kernel().fire.scope, "");
    }
}

TEST(KernelBlock, TakesATemplateInANamespace) {
    const TestLibrary loaded({{"k.cpp", split(R"(namespace a::b { namespace { inline namespace c {
        template <typename T, int Unroll = 4>
        auto k(udop::View<const T, 2> u, udop::View<T, 1> v, long H_begin, long H_end) -> int {}
        template int k<float>(udop::View<const float, 2>, udop::View<float, 1>, long, long);
        }}})")}});
    ASSERT_THAT(loaded.messages, IsEmpty());
    const Function& fire = loaded.kernel().fire;
    EXPECT_EQ(fire.scope, "a::b::c");
    EXPECT_THAT(fire.template_parameters, ElementsAre("T"));
    EXPECT_TRUE(fire.returns_status);
    EXPECT_TRUE(fire.arguments.at(0).is_view && !fire.arguments.at(0).is_writable &&
                fire.arguments.at(1).is_writable);
    EXPECT_THAT(loaded.kernel().only_types, IsEmpty());
}

TEST(KernelBlock, ImplementsOnlyTheTypeThatItNames) {
    for (const std::string code : {"void k(double *v, long H_begin, long H_end) {}",
                                   "/// - double[H] v\nvoid k(T *v, long H_begin, long H_end) {}"})
        EXPECT_THAT(TestLibrary({{"k.c", split(code)}}).kernel().only_types,
                    ElementsAre(std::pair("T", ElementType::float64)));
}

TEST(KernelBlock, NamesMistakesInDirectives) {
    expect_findings(
        "k.c",
        {
            {kernel("@x86", "void k(void) {}"),
             "9:6: error: the kernel k has a second target [a kernel has one target; '@cpu' runs on both x86 "
             "and arm]"},
            {kernel("> V", "void k(void) {}"),
             "9:7: error: the kernel k already implements U [write a KERNEL block for each UDOP; several may "
             "name one function]"},
            {kernel("+ float[H] u", "void k(void) {}"),
             "9:7: error: 'u' is float[H] here, but float[H][W] in U [U declares it at k.c:2:19]"},
            {kernel("+ float[H][W] w", "void k(void) {}"),
             "9:19: error: U has no input 'w' [its inputs are u]"},
            {kernel("- double[H] v reduce(sum)", "void k(void) {}"),
             "9:7: error: the attributes of 'v' differ from those in U [U declares it at k.c:3:17]"},
            {kernel("REQUIRE D > 1", "void k(void) {}"),
             "9:13: error: 'D' is not a dimension or a parameter [the choices are H, W, rate, name]"},
            {kernel("REQUIRES H > 1", "void k(void) {}"),
             "9:5: error: unknown keyword 'REQUIRES' [did you mean 'REQUIRE'?]"},
            {kernel("SETUP start", "void k(void) {}"),
             "9:11: error: cannot find the function 'start' in k.c [name the file that defines it with "
             "SOURCES; a function that a macro makes needs a prototype]"},
            {kernel("SETUP k()", "void k(void) {}"),
             "9:11: error: expected the name of a function [give the name alone, without its arguments]"},
            {kernel("SOURCES absent.c", "void k(void) {}"),
             "9:13: error: cannot read absent.c: No such file or directory"},
            {kernel("FLAGS '-O2", "void k(void) {}"), "9:11: error: this quote is never closed"},
            {kernel("KERNEL k; > U; @cpu", "void k(void) {}"),
             "9:12: error: the kernel k of U is defined twice [the other is at k.c:6:12; rename one of "
             "them]"},
            {kernel("KERNEL k; @cpu", "void k(void) {}"),
             "9:12: error: the kernel k does not say what it implements [add a line such as '> Smooth', with "
             "the name of its UDOP]"},
            {kernel("KERNEL k; > Take; @cpu", "void k(void) {}"),
             "10:7: error: Take is built in, and takes no kernel [declare a UDOP Take of your own to hide "
             "it]"},
            {kernel("KERNEL k; > Taek; @cpu", "void k(void) {}"),
             "10:7: error: the kernel k implements Taek, but there is no such UDOP [did you mean 'Take'?]"},
            {kernel("KERNEL j; > U", "void k(void) {}"),
             "9:12: error: the kernel j has no target [add a line '@cpu', '@x86', '@arm', '@cuda' or "
             "'@opencl']"},
            {kernel("KERNEL j; > U; @gpu", "void k(void) {}"),
             "11:6: error: unknown target '@gpu' [the targets are @cpu, @x86, @arm, @cuda and @opencl]"},
            {kernel("KERNEL j; > U; @x86 -mavx", "void k(void) {}"),
             "11:10: error: '-mavx' cannot be a CPU feature [features are named as in '@x86 avx2 avx512f']"},
        });
}

TEST(KernelBlock, OffersStepsUnlessTheUdopHasThatName) {
    const TestLibrary stepper({{"k.c", kernel("STEPS 2*2", "void k(int steps) {}")}});
    ASSERT_THAT(stepper.messages, IsEmpty());
    EXPECT_EQ(stepper.kernel().steps, 4);
    EXPECT_THAT(roles(stepper.kernel().fire), ElementsAre(std::pair(Role::steps, none)));

    const TestLibrary own(
        {{"k.c", annotate("UDOP U; PARAM int steps; KERNEL k; > U; @cpu") + "void k(int steps) {}"}});
    ASSERT_THAT(own.messages, IsEmpty());
    EXPECT_THAT(roles(own.kernel().fire), ElementsAre(std::pair(Role::parameter, 0)));
}

TEST(KernelBlock, NamesMistakesInSteps) {
    const std::string hint = " [it is the most iterations that one call makes, as in 'STEPS 2']";
    const std::string code = "void k(long steps) {}";
    std::vector<Finding> findings = {
        {kernel("STEPS", code), "9:5: error: STEPS needs a number" + hint},
        {kernel("STEPS 2; STEPS 3", code), "10:5: error: STEPS is given twice"},
        {kernel("STEPS 2", "void k(void) {}"),
         "9:5: error: 'k' has STEPS, but does not ask how many iterations to make [add the argument 'long "
         "steps']"},
        {kernel("", code),
         "9:13: error: the kernel k asks for 'steps', but has no STEPS [add a line such as 'STEPS 2', with "
         "the most iterations that one call can make]"},
        {annotate("UDOP U; PARAM int steps; KERNEL k; > U; @cpu; STEPS 2") + code,
         "6:5: error: 'k' has STEPS, but does not ask how many iterations to make [the 'steps' of U hides "
         "the built-in argument; rename it]"}};
    const std::string refusal = "9:11: error: STEPS must be a whole number from 1 to 64, not '";
    for (const std::string count : {"0", "-1", "2.5", "65", "true", "H"})
        findings.push_back({kernel("STEPS " + count, code), (refusal + count).append("'").append(hint)});
    expect_findings("k.c", findings);
}

TEST(KernelBlock, NamesMistakesInSignatures) {
    expect_findings(
        "k.cpp",
        {
            {kernel("", "void k(float rte) {}"),
             "9:14: error: the argument 'rte' means nothing to U [did you mean 'rate'? on offer are u, v, "
             "rate, name, H, W, u_stride, v_stride, firing, iteration, label, state]"},
            {kernel("", "void k(long H_begin) {}"),
             "9:13: error: the argument 'H_begin' means nothing to U [on offer are u, v, rate, name, H, W, "
             "u_stride, v_stride, firing, iteration, label, state]"},
            {kernel("", "void k(const float *) {}"),
             "9:8: error: an argument of 'k' has no name [arguments are bound by name; leave out those that "
             "are not needed]"},
            {kernel("", "void k(const double *u) {}"),
             "9:22: error: 'u' is declared as 'const double *', but the input is float[H][W] [declare it as "
             "'const float *u']"},
            {kernel("", "void k(const float **u) {}"),
             "9:22: error: 'u' is declared as 'const float **', but a port is passed as one pointer [declare "
             "it as 'const float *u']"},
            {kernel("", "void k(double v) {}"),
             "9:15: error: 'v' is declared as 'double', but a port is passed as one pointer [declare it as "
             "'double *v']"},
            {kernel("", "void k(const double *v) {}"),
             "9:22: error: 'v' is declared as 'const double *', but it is an output [declare it as 'double "
             "*v']"},
            {kernel("", "void k(udop::View<float, 3> u) {}"),
             "9:29: error: 'u' is declared as 'udop::View<float, 3>', but the input is float[H][W] [declare "
             "it as 'udop::View<const float, 2> u']"},
            {kernel("", "void k(const int *u_stride) {}"),
             "9:19: error: 'u_stride' is declared as 'const int *', but it receives 'const long *' [declare "
             "it as 'const long *u_stride']"},
            {kernel("", "void k(long *H) {}"),
             "9:14: error: 'H' is declared as 'long *', but it is passed by value [declare it as 'long H']"},
            {kernel("", "void k(int rate) {}"),
             "9:12: error: 'rate' is declared as 'int', but it is a float [declare it as 'float rate']"},
            {kernel("", "void k(int name) {}"),
             "9:12: error: 'name' is declared as 'int', but it receives 'const char *' [declare it as 'const "
             "char *name']"},
            {kernel("", "void k(void *state) {}"),
             "9:14: warning: 'state' will be null, since no SETUP function sets it"},
            {kernel("", "float k() {}"),
             "9:7: error: 'k' must return void or int [results go to outputs; an int is a status, and 0 "
             "means success]"},
            {kernel("", "__global__ void k() {}"),
             "9:17: error: 'k' runs on the device [a @cuda kernel is a host function that launches device "
             "code on its 'stream']"},
            {kernel("", "template <class T> void k() {}"),
             "9:25: error: the template parameter 'T' of 'k' is no TYPE of U [declare it in the UDOP, as in "
             "'TYPE T = float|double']"},
            {kernel("SETUP s", "void k() {} void s(void *state) {}"),
             "10:26: error: 'state' is declared as 'void *', but SETUP must be able to set it [declare it as "
             "'void **state']"},
            {kernel("FINISH s", "void k() {} void s(long firing) {}"),
             "10:25: error: 's' cannot ask for 'firing': SETUP and FINISH are called outside any firing [on "
             "offer are rate, name, H, W, state, stopped]"},
            {kernel("SHAPE s", "void k() {} void s(double *v) {}"),
             "10:28: error: 's' cannot ask for 'v': SHAPE is called before there are outputs and a box [on "
             "offer are u, rate, name, H, W, u_stride, firing, iteration, label, state]"},
            {kernel("SHAPE s", "void k() {} void s(long *H) {}"),
             "10:26: error: SHAPE cannot set H, which the input 'u' fixes [to read it, take 'long H']"},
            {split("void k(long H_begin) {}"),
             "9:6: warning: 'k' cannot know its box: it does not ask for H_end [under SPLIT a kernel must "
             "compute the box that it is given, and no more]"},
            {split("void k(const T *u, long H_begin, long H_end) {}"),
             "9:17: warning: 'k' does not ask for u_stride [under SPLIT an array is not dense, and each port "
             "has strides of its own]"},
            {split("void k(const float *u, double *v) {}"),
             "9:32: error: 'v' is declared as 'double *', but the output is T[H], with T = float [declare it "
             "as 'float *v']"},
            {split("void k(long W, const T u[][W]) {}"),
             "9:24: error: 'u' is declared as 'const T (*)[W]', but under SPLIT its rows are apart by its "
             "strides [declare it as 'const T *u']"},
        });
}

}  // namespace
}  // namespace udop
