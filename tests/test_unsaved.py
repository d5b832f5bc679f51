"""udopc --unsaved."""

import json

from harness import edge, node


def test_texts_hide_files_and_stand_in_for_missing_ones(app):
    app.use("scalars.c")
    app.write("inner.json", "what is on disk is not read")
    inner = {
        "include": app.includes,
        "outputs": {"out": "count.out"},
        "nodes": {"count": node("Counter", {"limit": 3})},
    }
    outer = {
        "include": app.includes,
        "nodes": {"inner": {"graph": "inner.json"}, "show": node("Show")},
        "edges": [edge("inner.out", "show.in")],
    }
    app.write(
        "texts", {"untitled.json": json.dumps(outer), str(app.folder / "inner.json"): json.dumps(inner)}
    )
    assert app.run("--unsaved", "texts", graph="untitled.json") == "0\n1\n2\n"
    assert not (app.folder / "untitled.json").exists()


def test_messages_point_into_the_right_text(app):
    app.write("texts", {"untitled.json": '{"nodes":\n {"a": {"udop": "Nothing"}}}'})
    assert app.udopc("check", "untitled.json", "--unsaved", "texts").stderr.startswith(
        "untitled.json:2:17: error"
    )
    app.write("texts", '{"untitled.json": {}}')
    done = app.udopc("untitled.json", "--unsaved", "texts")
    assert done.returncode == 1
    assert done.stderr.startswith("texts:1:19: error")
