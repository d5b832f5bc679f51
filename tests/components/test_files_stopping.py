"""What the writers leave of a run that is stopped."""

import contextlib
import os
import signal
import subprocess

import h5py
from harness import ENV, edge, node
from vtk_files import read_series

WRITERS = {
    "table.csv": node("WriteCsv"),
    "sets.h5": node("WriteHdf5", {"stream": True}),
    "grid.pvd": node("WriteVtk"),
    "lines.png": node("PlotLines"),
    "map.png": node("PlotHeatMap"),
}


def test_a_stopped_run_writes_beside_the_earlier_results(app):
    nodes = {"read": node("ReadCsv", {"path": "in.csv", "rows": 1000})}
    for name, writer in WRITERS.items():
        nodes[name.replace(".", "_")] = node(writer["udop"], {**writer.get("params", {}), "path": name})
        app.write(name, "earlier")
    nodes["other"] = node("WriteHdf5", {"path": "sets.h5", "dataset": "other", "stream": True})
    app.graph(nodes, [edge("read.out", f"{name}.in") for name in nodes if name != "read"])
    app.write("in.csv", "1,2\n")
    app.compile()

    os.mkfifo(endless := app.folder / "endless")
    # A background job inherits an ignored SIGINT, and this run would then fill the disk.
    command = ["env", "--default-signal", app.out / "launch.sh", f"--set=read.path={endless}"]
    with (
        subprocess.Popen(command, env=ENV) as run,
        endless.open("wb", buffering=0) as pipe,
        contextlib.suppress(BrokenPipeError),
    ):
        while not (app.folder / "grid.partial.pvd").exists():
            pipe.write(b"1,2\n" * 1000)
        run.send_signal(signal.SIGINT)
        while True:
            pipe.write(b"1,2\n" * 1000)
    assert run.returncode == 128 + signal.SIGINT

    for name in WRITERS:
        assert (app.folder / name).read_text() == "earlier"
        assert (app.folder / name.replace(".", ".partial.")).stat().st_size > 0
    tokens = len(read_series(app.folder / "grid.partial.pvd"))
    assert (app.folder / "table.partial.csv").read_text() == "1,2\n" * 1000 * tokens
    with h5py.File(app.folder / "sets.partial.h5") as file:
        assert file["data"].shape == file["other"].shape == (tokens, 1000, 2)
