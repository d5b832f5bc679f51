"""Times examples/nuclei beside nuclei_scipy.py on the same two cores, in turns.

The images are made up, of three sizes round 512 x 512, and of 8 and 16 bits.
UDOP's time is the whole of launch.sh.
"""

import argparse
import csv
import json
import os
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import tifffile
from common import ROOT, UDOPC, WORKERS, add_rounds, execute, printed
from PIL import Image

SHAPES = [(512, 512), (480, 640), (448, 512)]
DISTINCT_IMAGES = 60  # The rest are copies, since compressing 500 would take longer than the timings.
PIXELS_FOR_A_NUCLEUS = 900
# The formats that each folder's images take in turn.
FOLDERS = {"mixed": ["tif", "png"], "TIFF": ["tif"], "PNG": ["png"]}


def make_image(folder: Path, number: int) -> None:
    """Soft discs under shot noise, as an 8-bit or a 12-bit camera would see them. Saves both formats."""
    random = np.random.default_rng(number)
    height, width = SHAPES[number % len(SHAPES)]
    light = np.full((height, width), 10, np.float32)
    distance = np.hypot(*np.mgrid[-10:11, -10:11])
    for _ in range(light.size // PIXELS_FOR_A_NUCLEUS):
        y, x = random.integers(height - 21), random.integers(width - 21)
        light[y : y + 21, x : x + 21] += random.uniform(50, 100) * (random.uniform(5, 8) - distance).clip(
            0, 1
        )
    light += 0.4 * np.sqrt(light) * random.standard_normal(light.shape, np.float32)
    is_deep = number // 2 % 2 == 1
    pixels = (16 * light).clip(0, 4095).astype(np.uint16) if is_deep else light.clip(0, 255).astype(np.uint8)
    tifffile.imwrite(folder / f"{number:04}.tif", pixels)
    Image.fromarray(pixels).save(folder / f"{number:04}.png")


def make_folders(top: Path, count: int) -> list[Path]:
    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(partial(make_image, top), range(min(count, DISTINCT_IMAGES))))
    for name, formats in FOLDERS.items():
        (top / name).mkdir()
        for number in range(count):
            ending = formats[number % len(formats)]
            shutil.copy(top / f"{number % DISTINCT_IMAGES:04}.{ending}", top / name / f"{number:04}.{ending}")
    return [top / name for name in FOLDERS]


def objects_in(table: Path) -> Counter[tuple[str, ...]]:
    with table.open(newline="") as file:
        _, *rows = csv.reader(file)
    return Counter((name, *(f"{float(cell):.6g}" for cell in cells)) for name, _, *cells in rows)


def share_alike(ours: Path, theirs: Path) -> float:
    """The blurs round differently, which now and then puts a pixel on the other side of the threshold."""
    found, expected = objects_in(ours), objects_in(theirs)
    share = (found & expected).total() / max(found.total(), expected.total(), 1)
    if share < 0.99:
        sys.exit(f"wrong result: only {share:.1%} of the objects have SciPy's measures")
    return share


def compare(images: Path, scratch: Path, rounds: int) -> None:
    out, ours, theirs = scratch / "out", scratch / "udop.csv", scratch / "scipy.csv"
    cluster = scratch / "cluster.json"
    cluster.write_text(json.dumps({"hosts": [{"names": "localhost", "cores": WORKERS}]}))
    settings = ["--set", f"input={images}", "--set", f"output={ours}"]
    graph = ROOT / "examples/nuclei/graph.json"
    execute([UDOPC, graph, "-o", out, "--hw", cluster, "--db", scratch / "profile.db", *settings])

    turns = []
    for _ in range(rounds):
        start = time.perf_counter()
        execute([out / "launch.sh"])
        seconds = time.perf_counter() - start
        text, _ = execute([sys.executable, ROOT / "bench/nuclei_scipy.py", images, theirs, str(WORKERS)])
        turns.append((seconds, printed("seconds", text)))
    ratios = [peer / own for own, peer in turns]
    times = "".join(f"{median(side):8.2f}" for side in zip(*turns, strict=True))
    spread = f"{median(ratios):7.2f}{min(ratios):7.2f}{max(ratios):7.2f}"
    print(f"{images.name:<8}{times}{spread}{share_alike(ours, theirs):15.2%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 3)
    parser.add_argument("--images", type=int, default=500, help="how many to make up (default: 500)")
    parser.add_argument("--input", type=Path, help="a folder of grey images to take in their place")
    options = parser.parse_args()
    if options.images < 1:
        parser.error("--images must be at least 1")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:WORKERS])
    with tempfile.TemporaryDirectory(prefix="udop-bench-") as name:
        scratch = Path(name)
        folders = [options.input.resolve()] if options.input else make_folders(scratch, options.images)
        print(f"Seconds on {WORKERS} cores, medians of {options.rounds} turns")
        print(f"{'files':<8}{'UDOP':>8}{'SciPy':>8}  ratio  least   most  objects alike")
        for images in folders:
            compare(images, scratch, options.rounds)


if __name__ == "__main__":
    main()
