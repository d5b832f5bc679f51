"""Times udop-cltrace's recording and its analysis, and the Monte Carlo example before and after its mend."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from common import ROOT, UDOPC, Command, add_rounds, execute, printed

CLTRACE = Path(UDOPC).with_name("udop-cltrace")
COMMANDS = 100_000


def build(source: str, program: Path) -> Path:
    execute(["gcc", "-O2", "-g", ROOT / source, "-o", program, "-lOpenCL"])
    return program


def seconds_of(command: Command) -> float:
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return printed("seconds", done.stdout + done.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench cltrace", description=__doc__)
    add_rounds(parser, 5)
    rounds = range(parser.parse_args().rounds)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        calls: Command = [build("bench/cltrace_calls.c", folder / "calls"), str(COMMANDS)]
        for title, options in (("without lines", ["--no-lines"]), ("with lines", [])):
            traced: Command = [CLTRACE, "-o", folder, *options, "--", *calls]
            costs = [(seconds_of(traced) - seconds_of(calls)) / COMMANDS * 1e6 for _ in rounds]
            print(
                f"recording {title}: {median(costs):.1f} µs a command ({min(costs):.1f} to {max(costs):.1f})"
            )

        since = time.perf_counter()
        peak = execute([CLTRACE, "-o", folder, "--from", folder / "trace.bin"])[1]
        print(f"analysing {COMMANDS} commands: {time.perf_counter() - since:.2f} s, {peak / 1e6:.0f} MB")

        program = build("examples/cltrace/monte_carlo.c", folder / "monte_carlo")
        seconds_of([program])
        ratios = [seconds_of([program]) / seconds_of([program, "mended"]) for _ in rounds]
        print(f"the mended Monte Carlo loop: {median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main()
