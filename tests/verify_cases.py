"""Small C kernels, right and wrong, for `udopc verify`, and what it must say of each."""

from dataclasses import dataclass

SOURCE = """
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define IN(dy, dx) in[(y + (dy)) * in_stride[0] + x + (dx)]
#define OUT out[y * out_stride[0] + x]
#define EACH for (long y = H_begin; y < H_end; y++) for (long x = W_begin; x < W_end; x++)
#define MAX(a, b) ((b) > (a) ? (b) : (a))
#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MEDIAN(a, b, c) MAX(MIN(a, b), MIN(MAX(a, b), c))

/// UDOP Case
/// TYPE T = float|uint8|int32
/// + T{input}
/// - {output}
/// {property}
"""

KERNEL = """
/// KERNEL {name}
/// > Case
/// @cpu
int {name}(T* in, const long* in_stride, {output}, long H, long W, {box}long firing, long iteration) {{
    {body};
    return 0;
}}
"""


@dataclass
class Case:
    body: str
    verdict: str = ""  # What must follow the kernel's and the node's names; nothing if the kernel is right.
    input: str = "[H][W] in"
    output: str = "T[H][W] out"
    property: str = "SPLIT H W"
    data: str = "float32"
    rival: str = ""  # The body of a second kernel, which the verdict is then about.
    loop: bool = False
    tokens: int = 3

    def source(self, name):
        is_split = self.property.startswith("SPLIT")
        output = "T* out, const long* out_stride" if "[" in self.output else f"{self.output.split()[0]}* out"
        box = "long H_begin, long H_end, long W_begin, long W_end, " if is_split else ""
        start = "" if is_split else "const long H_begin = 0, H_end = H, W_begin = 0, W_end = W;\n    "
        text = SOURCE.format(input=self.input, output=self.output, property=self.property)
        for kernel, body in [(f"{name}_c", self.body), (f"{name}_rival", self.rival)]:
            if body:
                text += KERNEL.format(name=kernel, output=output, box=box, body=start + body)
        return text.replace("Case", name.title())


CLAMPED = "[H][W] in halo(1, clamp)"
SUM = "double out reduce(sum)"
PAST_HALO = "reads past the halo of 'in'"
COPY = "EACH OUT = IN(0, 0)"
COARSE = {"input": "[2*H][2*W] in from(H*2, W*2)"}

CASES = {
    "right_median": Case("EACH OUT = MEDIAN(IN(-1, -1), IN(0, 0), IN(1, 1))", input=CLAMPED, data="uint8"),
    "right_edge": Case("EACH OUT = x > 0 ? IN(0, -1) : 0", input="[H][W] in halo(1)"),
    "right_border": Case(
        "EACH OUT = IN(-1, 1) - IN(1, -1)",
        input="[H][W] in halo(1)",
        output="T[H][W] out border(in)",
        loop=True,
    ),
    "right_from": Case("EACH OUT = IN(y, x) + IN(y + 1, x + 1)", **COARSE),
    "right_cancelling_sum": Case("float sum = 0; EACH sum += IN(0, 0) - 0.5f; *out += sum", output=SUM),
    "right_rounding": Case("EACH OUT = IN(0, 0) / 3", rival="EACH OUT = IN(0, 0) * (1.0f / 3)"),
    "right_state": Case("static T total; EACH OUT = total += IN(0, 0)", property=""),
    "right_random": Case("EACH OUT = rand()", property=""),
    "integers": Case("EACH OUT = IN(0, 2)", PAST_HALO, input=CLAMPED, data="int32"),
    "maximum": Case("EACH OUT = fmaxf(IN(0, 0), IN(-2, 0))", PAST_HALO, input=CLAMPED),
    "minimum": Case("EACH OUT = MIN(IN(0, 0), IN(0, -2))", PAST_HALO, input=CLAMPED, data="uint8"),
    "median": Case("EACH OUT = MEDIAN(IN(0, -1), IN(0, 0), IN(2, 2))", PAST_HALO, input=CLAMPED),
    "one_column": Case("EACH OUT = x == 13 ? IN(2, 0) : IN(0, 0)", PAST_HALO, input=CLAMPED),
    "later_token": Case("EACH OUT = IN(0, firing)", PAST_HALO, input=CLAMPED),
    "later_iteration": Case("EACH OUT = IN(iteration, 0)", PAST_HALO, input=CLAMPED, loop=True),
    "edge": Case("EACH OUT = IN(0, -1)", "reads outside the array 'in'", input="[H][W] in halo(1)"),
    "past_from": Case("EACH OUT = IN(y, x == W - 1 ? x : x + 2)", PAST_HALO, **COARSE),
    "past_border": Case(
        "EACH OUT = IN(0, 2)", PAST_HALO, input="[H][W] in halo(1)", output="T[H][W] out border(in)"
    ),
    "past_whole_array": Case("EACH OUT = IN(1, 0)", "reads outside the array 'in'", property=""),
    "maximum_with_state": Case(
        "EACH OUT = fmaxf(IN(0, 0), IN(0, 1))", "uses memory that is undefined", property="", tokens=1
    ),
    "dense": Case("EACH OUT = in[y * W + x]", "does not go by the strides of 'in'"),
    "pairs": Case(
        "EACH { OUT = 1; if (x % 2 == 0 && x + 1 < W) (&OUT)[1] = 1; }", "writes 'out' outside the box"
    ),
    "scribbler": Case("EACH { OUT = IN(0, 0); IN(0, 0) = 0; }", "writes into its input 'in'"),
    "lazy": Case("EACH if (IN(0, 0) > 9) OUT = 1", "leaves output 'out' unwritten", data="uint8"),
    "adder": Case("EACH OUT += IN(0, 0)", "uses memory that is undefined"),
    "local_coordinates": Case("EACH OUT = x - W_begin", "gives results that depend on the box"),
    "overwriter": Case(
        "double sum = 0; EACH sum += IN(0, 0); *out = sum", "overwrites the reduction", output=SUM
    ),
    "twice": Case(
        "EACH *out += IN(0, 0); for (long y = H_begin, x = W_end; y < H_end; y++) *out += IN(0, 0)",
        "does not count each point once",
        input=CLAMPED,
        output=SUM,
    ),
    "own_maximum": Case(
        "float most = 0; EACH most = MAX(most, IN(0, 0)); *out = most",
        "overwrites the reduction",
        output="float out reduce(max)",
    ),
    "wrong_operator": Case("EACH *out = MAX(*out, IN(0, 0))", "overwrites the reduction", output=SUM),
    "counter": Case("static int calls; calls++; EACH OUT = calls", "keeps state", property="PURE"),
    "memo": Case(
        "static T first; if (!first) first = in[0]; EACH OUT = first", "keeps state", property="PURE"
    ),
    "shared_scratch": Case(
        "static volatile T t; EACH { t = IN(0, 0); for (volatile int n = 0; n < 999;) n++; OUT = t; }",
        "shares state among its workers",
    ),
    "differs": Case(COPY, "disagrees with kernel 'differs_c'", rival="EACH OUT = IN(0, 0) * 1.01f"),
    "crash": Case(f"if (W_end - W_begin == 1) abort(); {COPY}", "fails for the box"),
    "quitter": Case("exit(0)", "fails for the box"),
    "status": Case("return -3", "fails for the box"),
}
