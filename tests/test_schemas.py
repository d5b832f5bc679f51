"""The JSON Schemas accept the files that udopc does, and know the same keys."""

import json
import re

import pytest
from harness import PROJECT

jsonschema = pytest.importorskip("jsonschema")

FOLDERS = ("bench", "clusters", "examples", "himeno", "prober", "tests/released")
NOTES = {"$schema", "description", "comment", "layout"}


def parse(text):
    for comment_or_comma in (r"//[^\n]*", r",(?=\s*[]}])"):
        text = re.sub(r'("(?:\\.|[^"\\])*")|' + comment_or_comma, lambda match: match[1] or "", text)
    return json.loads(text)


def schema_of(kind):
    return json.loads((PROJECT / f"schemas/{kind}.schema.json").read_text())


def samples(key):
    texts = [
        path.read_text()
        for folder in FOLDERS
        for path in sorted((PROJECT / folder).rglob("*.json"))
        if "out" not in path.relative_to(PROJECT).parts
    ]
    for page in [PROJECT / "README.md", *PROJECT.glob("docs/**/*.md")]:
        texts += re.findall(r"```json\n(\{.*?)```", page.read_text(), re.DOTALL)
    return [parse(text) for text in texts if f'"{key}":' in text and '"period"' not in text]


@pytest.mark.parametrize(("kind", "key"), [("graph", "nodes"), ("cluster", "hosts")])
def test_every_example_is_valid(kind, key):
    schema = schema_of(kind)
    jsonschema.Draft7Validator.check_schema(schema)
    files = samples(key)
    assert len(files) >= 5
    for file in files:
        jsonschema.validate(file, schema)


def graph_with(extra):
    loop = {"count": 1} | extra.get("loop", {})
    return {
        "nodes": {"a": {"udop": "Take", "loop": loop} | extra.get("node", {})},
        "edges": [{"from": "a.out", "to": "a.in"} | extra.get("edge", {})],
    } | extra.get("graph", {})


def cluster_with(extra):
    switch = {"name": "top", "hosts": {"count": 1}} | extra.get("switch", {})
    return {
        "launcher": "slurm",
        "slurm": extra.get("slurm", {}),
        "hosts": [{"cores": 1} | extra.get("group", {})],
        "network": {"switches": [switch]} | extra.get("network", {}),
    } | extra.get("cluster", {})


@pytest.mark.parametrize(
    "part", ["graph", "node", "loop", "edge", "cluster", "group", "network", "slurm", "switch"]
)
def test_a_schema_has_the_keys_that_udopc_lists(app, part):
    files = {"graph": graph_with({part: {"zzzzzz": 1}}), "cluster": cluster_with({part: {"zzzzzz": 1}})}
    for kind, file in files.items():
        app.write(f"{kind}.json", file)
    hint = re.search(
        r"zzzzzz.*?hint: ([^\n]*)", app.udopc("check", "graph.json", "--hw", "cluster.json").stderr, re.S
    )
    kind = "graph" if part in ("graph", "node", "loop", "edge") else "cluster"
    errors = jsonschema.Draft7Validator(schema_of(kind)).iter_errors(files[kind])
    (error,) = [error for error in errors if error.validator == "additionalProperties"]
    listed = {word.split()[-1] for word in hint[1].split(", ")}
    assert listed - NOTES == error.schema["properties"].keys() - NOTES
