"""How C, C++ and CUDA kernels are built and called."""

import platform
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import edge, node

MAP = "/// UDOP Map\n/// + {0}[N] in\n/// - {0}[N] out\n/// KERNEL map\n/// > Map\n/// @cpu\n"


def write_map(app, file, source, array, **keys):
    """A graph that sends the array through the UDOP Map."""
    app.write(file, source)
    app.includes = [file]
    app.graph(
        {"read": app.reader("input", array), "map": node("Map", **keys), "write": app.writer("result")},
        [edge("read.out", "map.in"), edge("map.out", "write.in")],
    )


def mapped(app, file, source, array, **keys):
    write_map(app, file, source, array, **keys)
    app.run()
    return app.take("result")


def test_no_name_of_the_kernels_disturbs_its_adapter(app):
    source = f"""#define _GNU_SOURCE
#include <sched.h>
#define real double
#define begin 1
#define origin 2
#define stride 3
#define fire 4
#define c 5
static int index = 7, call, inputs;
typedef long long wide;
int main(void) {{ return call + inputs + CPU_SETSIZE; }}
void never_called(void) {{ void in_no_library(void); in_no_library(); }}
{MAP.format("int64")}/// FLAGS -std=c99 -Wall -Wextra -Wpedantic -Werror
static void map(wide *out, int N, const wide *in) {{
    for (int i = 0; i < N; i++) out[i] = in[i] + index;
}}
"""
    np.testing.assert_array_equal(mapped(app, "map.c", source, np.arange(5)), np.arange(5) + 7)


@pytest.mark.parametrize("file", ["map.c", "map.cpp"])
def test_a_wrong_type_behind_a_typedef_is_an_error_at_its_line(app, file):
    source = f"typedef int real;\n{MAP.format('float')}void map(const real *in, float *out) {{}}\n"
    write_map(app, file, source, np.zeros(3, np.float32))
    app.refuses(f"{app.folder / file}:8:")


def test_a_compiler_error_points_at_the_users_line(app):
    source = MAP.format("float") + "void map(const float *in, float *out) {\n    *out = oops;\n}\n"
    write_map(app, "map.c", source, np.zeros(3, np.float32))
    done = app.try_compile()
    assert done.returncode == 1
    assert f"{app.folder}/map.c:8:12: error:" in done.stderr
    assert "adapters/" not in done.stderr
    assert not app.out.exists()


@pytest.mark.parametrize(
    "file, prelude",
    [
        ("map.c", "typedef float _Complex z;"),
        ("map.c", "typedef float z[2];"),
        ("map.cpp", "#include <complex>\nusing z = std::complex<float>;"),
        ("map.cpp", "struct z { float x, y; };"),
        ("map.cpp", "typedef float z[2];"),
    ],
)
def test_spellings_of_complex(app, file, prelude):
    body = "void map(const z *in, z *out, long N) { __builtin_memcpy((void *)out, in, N * sizeof(z)); }\n"
    array = np.array([1 + 2j, 3 - 4j], np.complex64)
    result = mapped(app, file, f"{prelude}\n{MAP.format('complex64')}{body}", array)
    np.testing.assert_array_equal(result, array)


@pytest.mark.parametrize("target", ["@cpu", "@x86 avx512f"])
def test_complex_products_are_not_fused(app, target):
    if "avx512f" in target and "avx512f" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this CPU lacks avx512f")
    body = """void map(const double *restrict in, double *restrict out, long N) {
    for (long i = 0; i < N / 2; i += 2) {
        const double *a = in + i, *b = in + N / 2 + i;
        out[i] = a[0] * b[0] - a[1] * b[1];
        out[i + 1] = a[0] * b[1] + a[1] * b[0];
    }
}
"""
    array = np.random.default_rng(1).random(400)
    result = mapped(app, "map.c", MAP.format("double").replace("@cpu", target) + body, array)
    a, b = array[:200], array[200:]
    np.testing.assert_array_equal(result[0:200:2], a[::2] * b[::2] - a[1::2] * b[1::2])
    np.testing.assert_array_equal(result[1:200:2], a[::2] * b[1::2] + a[1::2] * b[::2])


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the flags are those of x86")
@pytest.mark.parametrize("flags, expected", [("-DUNUSED", 0), ("-mfma -ffp-contract=fast", 2.0**-60)])
def test_flags_may_ask_for_fused_multiply_add(app, flags, expected):
    body = "void map(const double *in, double *out) { out[0] = in[0] * in[0] - in[1]; }\n"
    array = np.array([1 + 2.0**-30, 1 + 2.0**-29])
    assert mapped(app, "map.c", f"{MAP.format('double')}/// FLAGS {flags}\n{body}", array)[0] == expected


def test_views_templates_and_namespaces(app):
    source = """/// UDOP Map
/// TYPE T = float|int16
/// + T[H][W] in halo(1, zero)
/// - T[H][W] out
/// SPLIT H W
namespace lab {
/// KERNEL map
/// > Map
/// @cpu
template <class T>
void map(udop::View<const T, 2> in, const udop::View<T, 2>& out, long H_begin, long H_end, long W_begin,
         long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) out(y, x) = in(y - 1, x) + in.extent[1];
}
}
"""
    app.cluster(1, 4)
    for dtype in (np.float32, np.int16):
        array = np.arange(35, dtype=dtype).reshape(5, 7)
        expected = np.pad(array, [(1, 0), (0, 0)])[:-1] + 7
        np.testing.assert_array_equal(mapped(app, "map.cpp", source, array, parallel=[2, 2]), expected)


def test_a_c_file_may_hold_kernels_with_different_types(app):
    generic = MAP.format("T").replace("/// +", "/// TYPE T = float|complex128\n/// +")
    source = f"""/// UDOP Other
/// TYPE U = uint8|uint16
/// + U in
/// KERNEL other
/// > Other
/// @cpu
void other(const U *in) {{}}
{generic}
void map(const T *in, T *out, long N) {{ while (N--) out[N] = in[N] * in[N]; }}
"""
    np.testing.assert_array_equal(mapped(app, "map.c", source, np.array([1j, 2])), [-1, 4])


def test_an_exception_is_a_failure_with_its_message(app):
    app.write(
        "sink.cpp",
        """#include <stdexcept>
#include <string>
/// UDOP Sink
/// + int64 in
/// PARAM string why = "100% wrong"
/// KERNEL sink
/// > Sink
/// @cpu
void sink(const long *in, const char *why) { if (*in == 2) throw std::runtime_error(why); }
""",
    )
    app.use("scalars.c")
    app.includes.append("sink.cpp")
    app.graph(
        {"count": node("Counter", {"limit": 5}), "picky": node("Sink")}, [edge("count.out", "picky.in")]
    )
    app.compile()
    done = app.launch()
    assert done.returncode == 1
    assert all(word in done.stderr for word in ("picky", "firing 2", "100% wrong")), done.stderr


def test_each_node_has_its_own_statics(app):
    (app.folder / "lib").mkdir()
    app.write("lib/tally.h", "#define STEP 1000\n")
    app.write("tally.c", '#include "tally.h"\nlong tallied;\nlong tally(void) { return tallied += STEP; }\n')
    app.write(
        "add.cpp",
        """#include <string>
extern "C" long tally();
inline long& shared() { static long n; return n; }
template <class T> struct Box { static inline T n; };
static std::string built_at_start(40, 'x');
/// UDOP Add
/// + int64 in
/// - int64 out
/// KERNEL add
/// > Add
/// @cpu
/// FLAGS -I lib
/// SOURCES tally.c
void add(const long *in, long *out) {
    built_at_start += 'x';
    *out = *in + ++shared() + 10 * ++Box<int>::n + 100 * (built_at_start.size() - 40) + tally();
}
""",
    )
    app.use("scalars.c")
    app.includes.append("add.cpp")
    app.graph(
        {"count": node("Counter", {"limit": 2}), "a b": node("Add"), "a-b": node("Add"), "int": node("Show")},
        [edge("count.out", "a b.in"), edge("a b.out", "a-b.in"), edge("a-b.out", "int.in")],
    )
    assert app.run().split() == ["2222", "4445"]
    app.write("lib/tally.h", "#define STEP 2000\n")
    assert app.run().split() == ["4222", "8445"]


def test_link_takes_packages_and_flags(app):
    body = """/// LINK sqlite3 -lm
#include <sqlite3.h>
void map(int *out) { *out = sqlite3_libversion_number() / 1000000; }
"""
    array = np.zeros(1, np.int32)
    assert mapped(app, "map.c", MAP.format("int") + body, array)[0] == 3
    write_map(app, "map.c", MAP.format("int") + body.replace("LINK sqlite3", "LINK no-such-package"), array)
    app.refuses("pkg-config", "no-such-package")


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no CUDA toolkit")
def test_a_cpu_kernel_may_be_in_a_cuda_file_with_odd_include_folders(app):
    (app.folder / "a, $b'\"").mkdir()
    app.write("a, $b'\"/seven.h", "#define SEVEN 7\n")
    body = '/// FLAGS -Ia,\\ $b\\\'\\"\n#include "seven.h"\nvoid map(int *out) { *out = SEVEN; }\n'
    assert mapped(app, "map.cu", MAP.format("int") + body, np.zeros(1, np.int32))[0] == 7


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no CUDA toolkit")
def test_cuda_kernels_build_without_a_gpu(app):
    source = """/// UDOP Map
/// TYPE T = float|complex64
/// + T[N] in
/// - T[N] out
/// KERNEL map
/// > Map
/// @cuda
template <class T> __global__ void square(udop::View<const T, 1> in, T *out) { *out = in(0) * in(0); }
template <class T> void map(udop::View<const T, 1> in, T *out, cudaStream_t stream) {
    square<<<1, 1, 0, stream>>>(in, out);
}
"""
    write_map(app, "map.cu", source, np.zeros(3, np.complex64))
    app.cluster(1, 2, gpus=[{"model": "NVIDIA H100"}])
    app.write("costs.json", {"costs": [{"node": "map", "kernel": "map", "parallel": 1, "seconds": 1}]})
    app.compile("--costs", "costs.json")
    assert "code=sm_90" in (app.out / "Makefile").read_text()
    assert b".nv_fatbin" in (app.out / "bin/role0").read_bytes()
