"""udop-cltrace, on a GPU if there is one."""

import json
import os
import re
import shutil
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import PROJECT, UDOPC, execute
from small_disks import run_with_small_disk

CLTRACE = Path(UDOPC).with_name("udop-cltrace")
EXAMPLES = PROJECT / "examples/cltrace"

pytestmark = pytest.mark.skipif(not CLTRACE.exists(), reason="udop-cltrace is not built")
needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def build(source, program):
    done = execute(["gcc", "-g", "-pthread", source, "-o", program, "-lOpenCL"], program.parent)
    assert done.returncode == 0, done.stderr
    return program


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return build(PROJECT / "tests/cltrace/cases.c", tmp_path_factory.mktemp("cltrace") / "cases")


def trace(folder, *command, options=(), status=0):
    done = execute([CLTRACE, "-o", "out", *options, *(["--", *command] if command else [])], folder)
    assert done.returncode == status, done.stderr
    return json.loads((folder / "out/analysis.json").read_text()), done


def trace_example(folder, name, *words, options=()):
    program = build(EXAMPLES / f"{name}.c", folder / name)
    analysis, done = trace(folder, program, *words, options=options)
    assert done.stdout == execute([program, *words], folder).stdout != ""
    return analysis


def kinds(analysis):
    return sorted(finding["kind"] for finding in analysis["findings"])


def source_line(finding):
    path, number = finding["location"].rsplit(":", 1)
    return Path(path).read_text().splitlines()[int(number) - 1]


def test_a_product_blocks_and_waits_twice_too_often(tmp_path):
    analysis = trace_example(tmp_path, "product")
    assert kinds(analysis) == ["needless-blocking"] * 2 + ["redundant-wait"] * 2
    assert analysis["independent_tasks"] == 1
    for finding, text in zip(analysis["findings"], ["left", "right", "&multiplied", "&fetched"], strict=True):
        assert text in source_line(finding)
    assert analysis["critical_path"]["commands"][1:] == ["multiply:1", "ReadBuffer:1"]
    assert kinds(trace_example(tmp_path, "product", "mended")) == []


def test_two_buffers_hide_ten_tasks(tmp_path):
    analysis = trace_example(tmp_path, "monte_carlo", options=["--device-times", "16,21"])
    [finding] = analysis["findings"]
    assert (analysis["independent_tasks"], finding["kind"]) == (10, "false-dependency")
    assert (finding["buffers"], finding["extra_bytes"]) == (
        ["buffer 1 (price)", "buffer 2 (vega)"],
        9 * 2 * 256,
    )
    assert analysis["split"]["slowness"] == [1, 21 / 16] and sum(analysis["split"]["launches"]) == 10
    data = tmp_path / "out/data.dot"
    assert [data.read_text().count(kind) for kind in ("RaW", "WaR", "WaW")] == [20, 18, 9]
    trace(tmp_path, options=["--from", "out/trace.bin", "--true-only"])
    assert [data.read_text().count(kind) for kind in ("RaW", "WaR", "WaW")] == [20, 0, 0]

    mended = trace_example(tmp_path, "monte_carlo", "mended", options=["--by-queue"])
    assert (mended["independent_tasks"], kinds(mended)) == (10, [])
    assert (tmp_path / "out/events.dot").read_text().count("subgraph") == 10


def test_a_radix_sort_reads_what_is_write_only_and_depends_on_the_host(tmp_path):
    analysis = trace_example(tmp_path, "radix_sort", options=["--kernel", "histogram"])
    assert kinds(analysis) == ["access-mode", "host-dependency", "host-dependency"]
    assert (analysis["independent_tasks"], analysis["findings"][0]["buffers"]) == (1, ["buffer 4 (offsets)"])
    assert "permute" not in (tmp_path / "out/data.dot").read_text()

    checked = execute([UDOPC, "check", "out/graph.json"], tmp_path)
    assert checked.returncode == 0, checked.stderr
    graph = json.loads((tmp_path / "out/graph.json").read_text())
    assert (len(graph["nodes"]), sum("delay" in edge for edge in graph["edges"])) == (6, 1)
    (tmp_path / "out/kernels.c").write_text("mine")
    assert "your own changes" in trace(tmp_path, options=["--from", "out/trace.bin"])[0]["warnings"][-1]
    assert (tmp_path / "out/kernels.c").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "tasks", "expected"),
    [
        ("pair", 1, ["race"]),
        ("pair_queues", 1, ["race"]),
        ("pair_event", 1, []),
        ("pair_barrier", 1, []),
        ("pair_queues_marker_event", 1, []),
        ("pair_queues_wait", 1, []),
        ("pair_queues_poll", 1, []),
        ("pair_queues_gate", 1, []),
        ("mode_set", 1, []),
        ("mode_lane", 1, []),
        ("mode_chosen", 1, []),
        ("mode_chosen_reads", 1, ["access-mode"]),
        ("mode_idle_read", 1, ["access-mode"]),
        ("mode_turn", 1, ["access-mode"]),
        ("read_only", 1, ["access-mode"]),
        ("halves", 2, []),
        ("everything", 1, []),
        ("copied", 1, ["host-dependency"]),
        ("host_pointer", 1, []),
        ("host_pointer_changed", 1, ["host-dependency"]),
        ("staging", 1, []),
        ("binary", 2, []),
        ("threads", 3, []),
    ],
)
def test_a_case_has_its_tasks_and_findings(tmp_path, cases, name, tasks, expected):
    analysis, _ = trace(tmp_path, cases, name)
    assert (analysis["independent_tasks"], kinds(analysis)) == (tasks, expected)
    assert any("buffers' flags" in warning for warning in analysis["warnings"]) == (name == "binary")


def test_a_partial_write_leaves_the_earlier_writer_in_the_graph(tmp_path, cases):
    analysis, _ = trace(tmp_path, cases, "leftovers", options=["--true-only"])
    assert "needless-blocking" not in kinds(analysis)
    assert (tmp_path / "out/data.dot").read_text().count("RaW") == 3


def test_a_long_loop_folds_into_one_node(tmp_path, cases):
    analysis, _ = trace(tmp_path, cases, "steps")
    assert (analysis["launches"], analysis["independent_tasks"], kinds(analysis)) == (20000, 1, [])
    for name in ("data", "memory", "events"):
        text = (tmp_path / f"out/{name}.dot").read_text()
        assert "copy × 20000" in text and len(text.splitlines()) < 20


def test_the_status_is_the_programs_and_any_device_will_do(tmp_path, cases):
    assert trace(tmp_path, cases, "accelerator", status=1)[0]["launches"] == 0
    assert trace(tmp_path, cases, "accelerator", options=["--any-device"], status=7)[0]["launches"] == 1


def test_the_program_sees_its_usual_platforms_and_device(tmp_path, cases):
    env = {"OCL_ICD_FILENAMES": os.environ.get("OCL_ICD_FILENAMES", "libpocl.so.2")}
    done = execute([CLTRACE, cases, "platforms"], tmp_path, env=env)
    assert done.stdout == execute([cases, "platforms"], tmp_path, env=env).stdout != ""
    assert "on a GPU" in done.stdout or "NVIDIA" not in done.stdout


def test_a_crash_or_a_cut_leaves_what_was_recorded(tmp_path, cases):
    analysis, done = trace(tmp_path, cases, "crash", status=-signal.SIGKILL)
    assert analysis["launches"] == 1 and "cut off" in done.stderr
    whole = (tmp_path / "out/trace.bin").read_bytes().rstrip(b"\0")
    for length in (20, 500, len(whole) - 3):
        (tmp_path / "cut.bin").write_bytes(whole[:length])
        assert "cut off" in trace(tmp_path, options=["--from", "cut.bin"])[0]["warnings"][0]


def test_mistakes_get_clear_messages(tmp_path):
    (tmp_path / "notes.txt").write_text("no trace")
    for words, status, message in [
        (["--", "true"], 0, "THE LAYER NEVER STARTED"),
        (["--", "./missing"], 1, "cannot run ./missing"),
        (["--from", "notes.txt"], 1, "it is no trace"),
        ([], 1, "name a program"),
    ]:
        done = execute([CLTRACE, *words], tmp_path)
        assert done.returncode == status and message in done.stderr


@needs_dot
def test_names_stay_text(tmp_path):
    name = '<b>"a&amp;b"\\N.c'
    shutil.copy(EXAMPLES / "setup.h", tmp_path)
    shutil.copy(EXAMPLES / "product.c", tmp_path / name)
    trace(tmp_path, build(tmp_path / name, tmp_path / "<i>program"))
    texts = ElementTree.parse(tmp_path / "out/events.svg").getroot().itertext()
    assert any(text.startswith(name + ":") for text in texts)
    page = (tmp_path / "out/report.html").read_text()
    assert page.count("<svg") == 3 and "<b>" not in page and "<i>" not in page
    ids = re.findall(r' id="(.*?)"', page)
    assert len(set(ids)) == len(ids) and set(re.findall(r'href="#(.*?)"', page)) <= set(ids)


def test_any_kernels_name_gives_a_valid_export(tmp_path):
    shutil.copy(EXAMPLES / "setup.h", tmp_path)
    text = (EXAMPLES / "product.c").read_text().replace("void multiply", "void _2größe")
    text = text.replace("TYPE_ALL", "TYPE_CPU")  # NVIDIA's compiler refuses the name.
    (tmp_path / "odd.c").write_text(text.replace('"multiply"', '"_2größe"'))
    analysis, _ = trace(tmp_path, build(tmp_path / "odd.c", tmp_path / "odd"))
    assert "_2größe:1" in analysis["critical_path"]["commands"]
    checked = execute([UDOPC, "check", "out/graph.json"], tmp_path)
    assert checked.returncode == 0, checked.stderr


def test_folders_may_have_any_name_and_kept_traces_stay(tmp_path, cases):
    folder = tmp_path / "my côde: [1]; b"
    (folder / "out").mkdir(parents=True)
    (folder / "out/trace-before.bin").write_text("mine")
    done = execute([CLTRACE, "-o", "out", cases, "pair"], folder, env={"TMPDIR": str(folder)})
    assert done.returncode == 0 and ": race: " in done.stderr
    assert (folder / "out/trace-before.bin").read_text() == "mine"


def test_a_full_disk_is_named_and_spares_the_program(tmp_path, cases):
    done = run_with_small_disk(tmp_path, "64k", '"$1" -o disk "$2" pair', CLTRACE, cases)
    assert done.returncode == 0 and "disk/trace.bin: No space left on device" in done.stderr
    assert "NEVER STARTED" not in done.stderr

    done = run_with_small_disk(tmp_path, "1536k", '"$1" -o disk "$2" steps', CLTRACE, cases)
    assert done.returncode == 0 and "No space left on device" in done.stderr and "cut off" in done.stderr


def test_a_report_that_finds_no_room_can_be_made_again(tmp_path):
    script = '"$@"; echo $?; mount -o remount,size=1m disk && "$@"'
    words = [CLTRACE, "-o", "disk", "--from", PROJECT / "tests/released/1.0/trace.bin"]
    done = run_with_small_disk(tmp_path, "8k", script, *words)
    assert re.fullmatch(r"udop-cltrace: error: cannot write disk/\S+: No space left on device\n", done.stderr)
    assert done.stdout.startswith("1\n") and "see disk/report.html" in done.stdout
