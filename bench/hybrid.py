"""Times a node on the GPU alone, on the cores alone and on both, in turns, and tells what `auto` chose.

It needs a GPU. Set UDOPC to time another compiler than build/bin/udopc.
"""

import argparse
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from common import ROOT, UDOPC, add_rounds, execute


@dataclass(frozen=True)
class Case:
    title: str
    graph: Path
    node: str
    settings: dict[str, int]
    gpu_kernel: str
    cpu_kernel: str


def write_churn_graph(folder: Path) -> Path:
    graph = {
        "include": [str(ROOT / "tests/kernels" / name) for name in ("churn.c", "churn.cu")],
        "nodes": {
            "noise": {"udop": "Noise", "params": {"H": 4096, "W": 4096}},
            "churn": {"udop": "Churn", "loop": {"count": 100, "carry": {"out": "in"}}},
            "forget": {"udop": "Forget"},
        },
        "edges": [{"from": "noise.out", "to": "churn.in"}, {"from": "churn.out", "to": "forget.in"}],
    }
    (folder / "churn.json").write_text(json.dumps(graph))
    return folder / "churn.json"


def describe(plan: Path, node: str) -> str:
    stage = json.loads(plan.read_text())["stages"][node]
    if "cuts" not in stage:
        return f"{stage['kernel']} on {stage['parallel']}"
    layers = f"{stage['cuts'][1]} of {stage['cuts'][-1]} layers on the first GPU"
    return f"{stage['kernel']}+{stage['cpu_kernel']} on {stage['parallel']}, {layers}"


def measure(case: Case, folder: Path, rounds: int) -> None:
    pins = {
        "GPU": case.gpu_kernel,
        "CPU": case.cpu_kernel,
        "hybrid": f"{case.gpu_kernel}+{case.cpu_kernel}",
        "auto": None,
    }
    for name, kernel in pins.items():
        options = [f"--set={key}={value}" for key, value in case.settings.items()]
        options += [f"--set={case.node}.kernel={kernel}"] if kernel else []
        execute([UDOPC, case.graph, "-o", folder / name, "--db", folder / "profile.db", *options])

    times: dict[str, list[float]] = {name: [] for name in pins}
    for _ in range(rounds):
        for name in pins:
            execute([folder / name / "launch.sh"])
            report = json.loads((folder / name / "report.json").read_text())
            times[name].append(report["stages"][case.node]["seconds"])

    print(f"{case.title}\n  {'':8}{'measured':>10}{'forecast':>10}")
    for name in pins:
        plan = folder / name / "plan.json"
        forecast = json.loads(plan.read_text())["stages"][case.node]["seconds"]
        print(
            f"  {name:8}{median(times[name]):9.3f}s{forecast:9.3f}s  {describe(plan, case.node)}", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 3)
    parser.add_argument("--himeno-kernel", default="jacobi_avx2", help="the kernel for Himeno's cores")
    parser.add_argument(
        "--blocks", type=int, nargs="*", default=[2, 8], help="thread blocks of Churn's GPU kernel"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        himeno, churn = ROOT / "himeno/himeno.json", write_churn_graph(folder)
        cases = [
            Case(
                f"Himeno {size}",
                himeno,
                "jacobi",
                {"n": n, "sweeps": 400},
                "jacobi_cuda",
                options.himeno_kernel,
            )
            for size, n in (("M", 128), ("L", 256))
        ]
        cases += [
            Case(
                f"Churn, the GPU held to {blocks} blocks",
                churn,
                "churn",
                {"churn.blocks": blocks},
                "churn_cuda",
                "churn_cpu",
            )
            for blocks in options.blocks
        ]
        for case in cases:
            measure(case, folder, options.rounds)


if __name__ == "__main__":
    main()
