"""`udop-editor --export` draws a graph with no display."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import PROJECT, UDOPC, edge, execute, node

EDITOR = Path(UDOPC).with_name("udop-editor")
pytestmark = pytest.mark.skipif(not EDITOR.exists(), reason="udop-editor was not built")


def editor(folder, *words):
    return execute(
        [EDITOR, *words], folder, env={"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""}
    )


def texts(svg):
    return {element.text for element in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")}


def test_names_and_shapes_are_text(tmp_path):
    done = editor(tmp_path, "--export", "out.svg", PROJECT / "himeno/himeno.json")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert texts(tmp_path / "out.svg") >= {
        "jacobi",
        "HimenoJacobi",
        "gosa",
        "float[128][128][256]",
        "800 times",
    }


def test_a_png_follows_the_theme(tmp_path):
    for theme in ("light", "dark"):
        done = editor(
            tmp_path, PROJECT / "examples/hello/graph.json", "--export", f"{theme}.png", "--theme", theme
        )
        assert done.returncode == 0, done.stderr
    light, dark = ((tmp_path / f"{theme}.png").read_bytes() for theme in ("light", "dark"))
    assert light.startswith(b"\x89PNG") and light != dark


def test_a_graph_with_errors_is_drawn_and_gets_the_compilers_messages(tmp_path):
    odd = "<b>größe & 'more'</b> " + "long" * 30
    nodes = {odd: node("Lost"), "a": node("Take", colour=1), "b": node("Every", {"n": 0}), "c": 5}
    edges = [edge("a.out", "b.in"), edge("b.out", "a.in"), edge(f"{odd}.x", "nobody.in"), 7]
    graph = tmp_path.resolve() / "graph.json"
    graph.write_text(json.dumps({"nodes": nodes, "edges": edges, "layout": [1]}))
    done = editor(tmp_path, "--export", "out.svg", graph)
    assert done.returncode == 0
    assert texts(tmp_path / "out.svg") >= {odd, "Lost", "a", "b", "c", "nobody"}
    assert done.stderr == execute([UDOPC, "check", graph], tmp_path).stderr


@pytest.mark.parametrize(
    "text, words, status, message",
    [
        ('{"nodes": {', ["--export", "out.svg", "graph.json"], 1, "graph.json:1:"),
        ('{"nodes": {}}', ["--export", "out.svg", "missing.json"], 1, "missing.json"),
        ('{"nodes": {}}', ["--export", "nowhere/out.svg", "graph.json"], 1, "nowhere/out.svg"),
        ('{"nodes": {}}', ["--export", "graph.json", "out.svg"], 2, ".svg or .png"),
        ('{"nodes": {}}', ["--export", "out.svg"], 2, "graph"),
        ('{"nodes": {}}', ["graph.json"], 1, "no display"),
    ],
)
def test_a_failure_is_explained_and_changes_nothing(tmp_path, text, words, status, message):
    (tmp_path / "graph.json").write_text(text)
    (tmp_path / "out.svg").write_text("earlier")
    done = editor(tmp_path, *words)
    assert done.returncode == status and message in done.stderr, done.stderr
    assert (tmp_path / "out.svg").read_text() == "earlier" and (tmp_path / "graph.json").read_text() == text


def test_no_text_breaks_the_svg(tmp_path):
    name = "</text><script>&amp;"
    graph = {
        "nodes": {name: node("Take")},
        "layout": {"notes": [{"text": "]]><!--"}, {"text": "\x01\x1b\uffff"}]},
    }
    (tmp_path / "graph.json").write_text(json.dumps(graph))
    assert editor(tmp_path, "--export", "out.svg", "graph.json").returncode == 0
    assert texts(tmp_path / "out.svg") >= {name, "]]><!--"}
