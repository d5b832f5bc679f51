"""Prints what the model predicts for Himeno on 1 to 1,024 hosts like this machine."""

import json
import tempfile
from pathlib import Path

from common import ROOT, UDOPC, WORKERS, describe_tiling, execute

from himeno import Problem

PROBLEMS = [Problem("L", 256, 800), Problem("XL", 512, 800)]
HOSTS = [1, 4, 16, 64, 256, 1024]
NETWORK = {"bandwidth": "100Gb/s", "latency": "2us"}


def predict(folder: Path, problem: Problem, hosts: int) -> tuple[float, str]:
    """Returns the forecast's GFLOPS for the whole run, and the plan in words."""
    cluster = folder / "cluster.json"
    kind = {"count": hosts, "names": "localhost", "cores": WORKERS, "memory": "24GiB"}
    cluster.write_text(json.dumps({"hosts": [kind], "network": NETWORK}))
    settings = [f"n={problem.n}", f"sweeps={problem.sweeps}", f"jacobi.parallel={hosts * WORKERS}"]
    options = ["--plan-only", "--hw", str(cluster), "--db", str(folder / "profile.db")]
    options += [word for setting in settings for word in ("--set", setting)]
    execute([UDOPC, ROOT / "himeno/himeno.json", "-o", folder / "out", *options])
    plan = json.loads((folder / "out/plan.json").read_text())
    stage = plan["stages"]["jacobi"]
    gflops = problem.sweep_flops * problem.sweeps / plan["seconds"] / 1e9
    return gflops, f"parts {' x '.join(map(str, stage['parts']))}; {describe_tiling(stage)}"


def main() -> None:
    print(
        f"Predicted GFLOPS on hosts of {WORKERS} cores, {NETWORK['bandwidth']} and {NETWORK['latency']} apart"
    )
    with tempfile.TemporaryDirectory(prefix="udop-bench-") as folder:
        for problem in PROBLEMS:
            for hosts in HOSTS:
                gflops, plan = predict(Path(folder), problem, hosts)
                print(f"{problem.size:<4}{hosts:6} hosts{gflops:9.0f}  {plan}", flush=True)


if __name__ == "__main__":
    main()
