"""A serial reference for graphs. Each edge is a lazy list: there are no queues, shares or plans."""

import functools
import itertools
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from operators import OPERATORS

GAP = None


@dataclass
class Token:
    data: np.ndarray
    label: str = ""


class Stream:
    """Computes its items on demand, once, for any number of readers. A starved cycle raises ValueError."""

    def __init__(self, items, constant=False):
        self.items = items
        self.constant = constant
        self.known = []

    def __iter__(self):
        for index in itertools.count():
            if index == len(self.known):
                self.known.extend(itertools.islice(self.items, 1))
            if index == len(self.known):
                return
            yield self.known[index]


def evaluate(expression, names):
    if not isinstance(expression, str):
        return expression
    return eval(expression.replace("||", " or ").replace("&&", " and "), {}, names)


def along_edge(edge, source):
    if edge.get("constant"):
        for first in source():
            yield from itertools.repeat(first)
    elif "delay" in edge:
        form = edge["layout"]  # The generator's note of the shape that the compiler must infer.
        delivered = [Token(np.full(form["shape"], edge["initial"], form["type"]))] * edge["delay"]
        yield from list(delivered)
        for index, token in enumerate(source()):
            delivered.append(delivered[index] if token is GAP else token)
            yield delivered[-1]
    else:
        yield from source()


def in_step(inputs):
    """The tokens of each firing, by port."""
    firings = (dict(zip(inputs, tokens, strict=True)) for tokens in zip(*inputs.values(), strict=False))
    return itertools.islice(firings, 1 if all(stream.constant for stream in inputs.values()) else None)


def by_port(firings):
    """Makes a stream of {port: token} into a function from port to stream."""
    stream = Stream(firings)
    return lambda port: (outputs and outputs[port] for outputs in stream)


def fire(operator, params, firings, clock):
    calls = itertools.count(1)
    for index, tokens in enumerate(firings):
        if GAP in tokens.values():
            yield GAP
            continue
        arrays = {"in_" if port == "in" else port: token.data for port, token in tokens.items()}
        outputs = operator(SimpleNamespace(**params, **arrays, **clock(index), calls=next(calls)))
        if outputs is not GAP:
            label = outputs.pop("label", tokens and tokens.get("in", tokens.get("a")).label)
            outputs = {port: Token(data, label) for port, data in outputs.items()}
        yield outputs


def merge(inputs):
    for reader in itertools.cycle([iter(inputs[f"in{way}"]) for way in range(len(inputs))]):
        if not (taken := list(itertools.islice(reader, 1))):
            return
        yield taken[0]


def window(stream, size, hop, tail):
    rows, start, used = [], 0, 0
    for token in filter(None, stream):
        rows.extend(np.atleast_1d(token.data))
        label = token.label
        while start + size <= len(rows):
            yield Token(np.array(rows[start : start + size]), label)
            start, used = start + hop, start + size
    if tail != "drop" and len(rows) > max(start, used):
        padding = [np.zeros_like(rows[0])] * (start + size - len(rows) if tail == "pad" else 0)
        yield Token(np.array(rows[start:] + padding), label)


def collect(stream, form):
    tokens = list(filter(None, stream))
    data = np.concatenate([np.zeros(form["shape"], form["type"]), *(np.atleast_1d(t.data) for t in tokens)])
    named = [token for token in tokens if len(np.atleast_1d(token.data))] or tokens[-1:] or [Token(data)]
    yield Token(data, named[0].label)


class Interpreter:
    def __init__(self, documents):
        self.documents = documents
        self.records = {}

    def run(self):
        """The lines that each Record node writes."""
        self.graph(self.documents["graph.json"], {}, {}, lambda index: {"firing": index, "iteration": 0})
        return {
            file: [line_of(firing, token) for firing, token in enumerate(stream) if token is not GAP]
            for file, stream in self.records.items()
        }

    def graph(self, document, params, inputs, clock):
        """`clock` gives a node's `firing` and `iteration` from the number of times that it has fired."""
        params = document.get("params", {}) | params
        feeds = {name: {} for name in document["nodes"]}
        outputs = {}

        def source(endpoint):
            name, port = endpoint.split(".")
            return outputs[name](port)

        def feed(endpoint, stream):
            name, port = endpoint.split(".")
            feeds[name][port] = stream

        for port, targets in document.get("inputs", {}).items():
            for target in targets:
                feed(target, inputs[port])
        for edge in document["edges"]:
            tokens = along_edge(edge, functools.partial(source, edge["from"]))
            feed(edge["to"], Stream(tokens, edge.get("constant", False)))
        for name, node in document["nodes"].items():
            start = self.loop if "loop" in node else self.node
            outputs[name] = start(node, params, feeds[name], clock)
        return lambda port: source(document["outputs"][port])

    def node(self, node, scope, inputs, clock):
        """Gives a function from each output's name to its tokens."""
        params = {
            name: value if name in ("T", "R", "tail", "file") else evaluate(value, scope)
            for name, value in node.get("params", {}).items()
        }
        stream = inputs.get("in")
        match node.get("udop"):
            case None:
                return self.graph(self.documents[node["graph"]], params, inputs, clock)
            case "Record":
                self.records[params["file"]] = stream
                return None
            case "Deal":
                return lambda port: itertools.islice(stream, int(port[3:]), None, params["ways"])
            case "Merge":
                return lambda _: merge(inputs)
            case "Every":
                return lambda _: itertools.islice(stream, 0, None, params["n"])
            case "Take":
                return lambda _: itertools.islice(stream, params["n"])
            case "Window":
                return lambda _: window(stream, **params)
            case "Collect":
                return lambda _: collect(stream, node["layout"])
        # A source in a loop has no count, and fires whenever it is asked.
        count = node.get("count", params.get("tokens"))
        firings = in_step(inputs) if inputs else itertools.islice(itertools.repeat({}), count)
        return by_port(fire(OPERATORS[node["udop"]], params, firings, clock))

    def loop(self, node, scope, inputs, clock):
        """The body is a graph like any other, which is handed one token on each input for each iteration."""
        loop = node["loop"]
        handed, times = [], []

        def handed_to(port):
            return Stream(handed[index][port] for index in itertools.count())

        body = self.node(node, scope, {port: handed_to(port) for port in inputs}, times.__getitem__)
        readers = {port: iter(body(port)) for port in node["layout"]["outputs"]}

        def iterate(tokens, firing):
            for iteration in itertools.count():
                handed.append(tokens)
                times.append({"firing": firing, "iteration": iteration})
                outputs = {port: next(reader) for port, reader in readers.items()}
                if GAP in outputs.values():
                    yield GAP
                    return
                scalars = {port: int(token.data) for port, token in outputs.items() if token.data.ndim == 0}
                done = evaluate(loop.get("until", False), scope | scalars | {"iteration": iteration})
                done = done or iteration + 1 == evaluate(loop.get("count"), scope)
                if done or ("every" in loop and (iteration + 1) % loop["every"] == 0):
                    yield outputs
                if done:
                    return
                tokens = tokens | {target: outputs[port] for port, target in loop["carry"].items()}

        def firings():
            for index, tokens in enumerate(in_step(inputs)):
                yield from [GAP] if GAP in tokens.values() else iterate(tokens, clock(index)["firing"])

        return by_port(firings())


def line_of(firing, token):
    height, width = token.data.shape
    return f"{firing} '{token.label}' {height}x{width}" + "".join(f" {x:x}" for x in token.data.flat)
