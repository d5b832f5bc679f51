"""Many independent cases in one graph, since compiling takes far longer than running."""

import re
from dataclasses import dataclass, field

import numpy as np
from gpus import use_gpus
from harness import edge, node

UNSPLIT = {"Slice", "Crop", "Pick", "Norm"}


@dataclass
class Case:
    """One node, with an array for each input and the right answer for each output."""

    udop: str
    inputs: dict
    expected: dict
    params: dict = field(default_factory=dict)
    tolerance: float = 0  # Of the answer's largest magnitude.
    keys: dict = field(default_factory=dict)
    cpu_kernel: str = "cpu"


def kernel_of(udop, ending):
    return re.sub(r"(?<=[a-z])(?=[A-Z3])", "_", udop).lower() + "_" + ending


def pinned(udop, params=None, ending="cpu", workers=1, **keys):
    return node(udop, params, kernel=kernel_of(udop, ending), parallel=workers, **keys)


def write_pinned_graph(app, nodes, edges):
    """Gives the flags that compile it without profiling."""
    app.graph(nodes, edges)
    rows = [
        {"node": name, "kernel": entry["kernel"], "parallel": entry["parallel"], "seconds": 1e-4}
        for name, entry in nodes.items()
        if "kernel" in entry
    ]
    app.write("costs.json", {"costs": rows})
    return "--costs", "costs.json"


def write_cases(app, cases, workers=1, on_gpu=False):
    nodes, edges = {}, []
    for name, case in cases.items():
        arrays = [*case.inputs.values(), *case.expected.values()]
        can_split = case.udop not in UNSPLIT and any(np.ndim(array) for array in arrays)
        ending = "cuda" if on_gpu else case.cpu_kernel
        keys = {key: value for key, value in case.keys.items() if not (on_gpu and key == "tiling")}
        nodes[name] = pinned(case.udop, case.params, ending, workers if can_split else 1, **keys)
        for port, array in case.inputs.items():
            nodes[f"{name}_{port}"] = app.reader(f"{name}_{port}", array)
            edges.append(edge(f"{name}_{port}.out", f"{name}.{port}"))
        for port in case.expected:
            nodes[f"{name}_{port}"] = app.writer(f"{name}_{port}", stream="count" in keys)
            edges.append(edge(f"{name}.{port}", f"{name}_{port}.in"))
    return write_pinned_graph(app, nodes, edges)


def run_cases(app, cases, workers=1, on_gpu=False):
    app.run(*write_cases(app, cases, workers, on_gpu))
    return {
        name: {port: app.take(f"{name}_{port}") for port in case.expected} for name, case in cases.items()
    }


def check_case(case, results):
    for port, result in results.items():
        expected = np.asarray(case.expected[port])
        assert (result.dtype, result.shape) == (expected.dtype, expected.shape), (
            port,
            result.dtype,
            result.shape,
        )
        if case.tolerance == 0:
            np.testing.assert_array_equal(result, expected, err_msg=port)
        else:
            scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
            with np.errstate(invalid="ignore"):  # NumPy warns of complex infinities.
                np.testing.assert_allclose(
                    result, expected, rtol=0, atol=case.tolerance * scale, err_msg=port
                )


def faults_of(cases, results):
    """A message for each case whose results are wrong."""
    faults = []
    for name, case in cases.items():
        try:
            check_case(case, results[name])
        except AssertionError as error:
            faults.append(f"{name}: {error}")
    return faults


def changed_bits(cases, first, second):
    """The outputs that differ between two runs. Only floating-point sums may."""
    return [
        f"{name}.{port}"
        for name, case in cases.items()
        for port in case.expected
        if case.udop not in ("Sum", "Dot") and first[name][port].tobytes() != second[name][port].tobytes()
    ]


def check_on_gpus(app, cases):
    """On one GPU worker and on two, which share the card. It reports all the mismatches at once."""
    use_gpus(app, 1)
    alone = run_cases(app, cases, on_gpu=True)
    faults = faults_of(cases, alone)
    print(*faults, sep="\n")  # In case the next run fails.
    use_gpus(app, 2)
    shared = run_cases(app, cases, workers=2, on_gpu=True)
    faults += [f"split {fault}" for fault in faults_of(cases, shared)]
    faults += [f"a split changes the bits of {output}" for output in changed_bits(cases, alone, shared)]
    assert not faults, "\n".join(faults)
