"""Builds a valid graph from a seed, out of blocks that nest."""

import copy
import math
import random
from dataclasses import dataclass, field, replace

from harness import edge, node
from operators import MODE_PAIRS

ENDLESS = 10**12


@dataclass(frozen=True)
class Wire:
    """An output, what its tokens are like, and the keys of the next edge from it."""

    port: str  # "node.port", or the bare name of a subgraph's input.
    type: str
    shape: tuple  # The height is None where each token has its own.
    keys: dict = field(default_factory=dict)

    @property
    def fixed(self):
        return None not in self.shape


class Builder:
    """Adds to one file. Each block returns a wire with the type, shape and rate of the one that it took."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.document = {"version": 1, "params": {"k": 1}, "nodes": {}, "edges": []}
        self.documents = {"graph.json": self.document}
        self.size = []  # One entry for each node in any file.
        self.depth = 0
        self.in_loop = False
        # Dropping or holding back tokens would starve a cycle.
        self.in_cycle = False
        # A gap ends an iteration at once, so what a loop's nodes remember would depend on their order.
        self.may_skip = self.may_remember = True

    def nested(self, **changes):
        inner = copy.copy(self)
        vars(inner).update(depth=self.depth + 1, **changes)
        return inner

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def salt(self):
        return f"k + {self.random.randrange(1000)}"

    def connect(self, wire, target):
        if "." in wire.port:
            self.document["edges"].append(edge(wire.port, target, **wire.keys))
        else:
            self.document["inputs"].setdefault(wire.port, []).append(target)

    def add(self, entry, inputs, like=None, **changes):
        """Adds a node, and returns its output `out`. That is like its first input, unless stated."""
        name = f"{entry.get('udop', 'graph').split('_')[0].lower()}{len(self.size)}"
        self.size.append(name)
        self.document["nodes"][name] = entry
        for port, wire in inputs.items():
            self.connect(wire, f"{name}.{port}")
        return replace(like or next(iter(inputs.values())), port=f"{name}.out", keys={}, **changes)

    def apply(self, udop, wire, **params):
        return self.add(node(udop, params), {"in": wire})

    def mix(self, a, b):
        return self.add(node("Mix"), dict(zip(self.pick("ab", "ba"), (a, b), strict=True)))

    def with_keys(self, wire, **keys):
        """Only an edge between two nodes has keys, and only one set of them."""
        return replace(self.scramble(wire) if wire.keys or "." not in wire.port else wire, keys=keys)

    def delay_keys(self, wire):
        form = {"shape": wire.shape, "type": wire.type}
        return {"delay": self.pick(1, 1, 2, 5), "initial": self.pick(0, 7, 200), "layout": form}

    def close_cycle(self, end, start, port, **keys):
        self.connect(replace(end, keys=self.delay_keys(end) | keys), start.port.removesuffix("out") + port)

    def origin(self, udop, like, **keys):
        params = {"T": like.type, "H": like.shape[0], "W": like.shape[1], "salt": self.salt()}
        return self.add(node(udop, params, **keys), {}, like)

    def record(self, wire):
        self.apply("Record", wire, file=f"record{len(self.size)}.txt")

    def chain(self, wire, least=1):
        for _ in range(self.random.randint(least, 2)):
            wire = self.block(wire)
        return wire

    def block(self, wire):
        remembers, in_stream = self.may_remember, not self.in_loop
        may_lag = in_stream and not self.in_cycle
        simple = [self.scramble, self.stencil, self.stencil, self.interior, self.repeat, self.reals]
        simple += [self.tally] * remembers + [self.sift] * self.may_skip + [self.take] * in_stream
        compound = [self.fork, self.coarse_grid, self.reduction, self.subgraph, self.looping_subgraph]
        compound += [self.deal] * in_stream + [self.collect] * may_lag
        if wire.fixed:
            compound += [self.side_source] + [self.delay, self.feedback, self.constant] * remembers
            compound += [self.snapshots] * may_lag + [self.recut, self.recut_cycle] * (
                may_lag and wire.shape[0] > 0
            )
        is_compound = len(self.size) < 20 and self.chance(0.8 - 0.2 * self.depth)
        wire = self.pick(*(compound if is_compound else simple))(wire)
        if in_stream and self.chance(0.15):
            self.record(wire)
        return wire

    def scramble(self, wire):
        return self.apply("Scramble", wire, salt=self.salt())

    def tally(self, wire):
        return self.apply("Tally", wire)

    def sift(self, wire):
        return self.apply("Sift", wire, one_in=11 if self.in_loop else self.pick(2, 3, 7))

    def take(self, wire):
        return self.apply("Take", wire, n=self.pick(0, 1, 5, 9, 17, 17, 100, 100))

    def halo(self):
        return {"rows": self.pick(0, 1, 1, 2, 4), "columns": self.pick(0, 1, 1, 3)}

    def stencil(self, wire):
        return self.apply("Stencil_{}_{}".format(*self.pick(*MODE_PAIRS)), wire, **self.halo())

    def interior(self, wire):
        return self.apply("Interior", wire, **self.halo())

    def reals(self, wire):
        kind = self.pick("float", "double", "complex64", "complex128")
        a = self.apply("ToReal", wire, R=kind)
        if "complex" in kind:
            b = self.apply("ToReal", self.scramble(wire), R=kind)
            result = self.add(node("Product"), {"a": a, "b": b})
        else:
            result = self.apply("Exp", a)
        return self.apply("ToBits", result, T=wire.type)

    def fork(self, wire):
        return self.mix(self.nested().chain(wire), self.nested().chain(wire, least=0))

    def side_source(self, wire):
        if self.in_loop:
            return self.mix(wire, self.origin("Noise", wire))
        side = self.origin("Noise", wire, count=self.pick(1, 11, ENDLESS))
        return self.mix(wire, replace(side, keys={"constant": True}) if self.chance(0.4) else side)

    def delay(self, wire):
        late = self.nested().chain(self.with_keys(wire, **self.delay_keys(wire)))
        return self.mix(wire, late) if self.chance(0.5) else late

    def constant(self, wire):
        first = self.with_keys(self.nested().chain(wire, least=0), constant=True)
        if not self.in_loop and not self.in_cycle and self.chance(0.3):
            self.record(self.scramble(first))
        return self.mix(wire, first)

    def feedback(self, wire):
        start = self.add(node("Mix"), {"a": wire})
        end = self.nested(in_cycle=True).chain(start, least=0)
        self.close_cycle(end, start, "b")
        return self.pick(start, end)

    def recut_cycle(self, wire):
        """Its delay is the least that can feed its windows. The first window takes out any gaps."""
        height, size = wire.shape[0], self.pick(2, 5, 12)
        start = self.add(node("Mix"), {"a": self.window(wire, height, height, "drop")})
        end = self.window(self.window(start, size, size, "drop"), height, height, "drop")
        delay = 1 + math.ceil((size - math.gcd(size, height)) / height)
        self.close_cycle(end, start, "b", delay=delay)
        return start

    def crop(self, wire):
        return self.add(node("Crop", {"w": wire.shape[1]}), {"in": wire}, shape=(None, wire.shape[1]))

    def side_chain(self, wire):
        """For an input that takes any shape."""
        return self.nested().chain(self.crop(wire) if self.chance(0.3) else wire, least=0)

    def coarse_grid(self, wire):
        height, width = wire.shape
        shape = ((height + 1) // 2 if wire.fixed else None, (width + 2) // 3)
        params = {"w": shape[1]} | ({"h": shape[0]} if wire.fixed else {})
        coarse = self.add(node("Coarsen", params), {"in": wire}, shape=shape)
        return self.add(node("Refine"), {"in": wire, "coarse": self.side_chain(coarse)})

    def digest(self, wire):
        name = self.apply("Digest", wire).port.removesuffix(".out")
        return Wire(f"{name}.{self.pick('least', 'most')}", "uint32", ()), Wire(
            f"{name}.bins", "uint32", (5,)
        )

    def reduction(self, wire):
        amount, table = self.digest(self.side_chain(wire))
        if self.may_remember and self.chance(0.4):
            amount = replace(amount, keys=self.delay_keys(amount))
        return self.add(node("Offset"), {"in": wire, "amount": amount, "table": table})

    def collect(self, wire):
        """Every token waits for the end of the stream."""
        amount, _ = self.digest(wire)
        table = self.add(node("Collect", layout={"shape": [0], "type": "uint32"}), {"in": amount})
        inputs = {"in": wire, "amount": amount, "table": replace(table, keys={"constant": True})}
        return self.add(node("Offset"), inputs)

    def deal(self, wire):
        ways = self.pick(1, 2, 2, 3)
        dealt = self.apply("Deal", wire, ways=ways)
        branches = [self.nested().chain(replace(dealt, port=f"{dealt.port}{n}"), 0) for n in range(ways)]
        return self.add(node("Merge", {"ways": ways}), {f"in{n}": end for n, end in enumerate(branches)})

    def window(self, wire, size, hop, tail):
        shape = (None if tail == "keep" else size, wire.shape[1])
        return self.add(node("Window", {"size": size, "hop": hop, "tail": tail}), {"in": wire}, shape=shape)

    def recut(self, wire):
        """Windows that may overlap, then windows that skip as much."""
        height, hop, overlap = wire.shape[0], self.pick(1, 3, 4, 11), self.pick(1, 1, 2)
        cut = self.window(wire, hop * overlap, hop, self.pick("drop", "keep", "pad"))
        return self.window(self.nested().chain(cut, 0), height, height * overlap, self.pick("drop", "pad"))

    def loop_keys(self, scalar):
        """`scalar` names an output that `until` may test."""
        keys = {"carry": {"out": "in"}, "count": self.pick(1, 2, 3, "k % 3 + 1")}
        if scalar and self.chance(0.6):
            keys["until"] = f"{scalar} % 3 == k % 3 || iteration >= 3"
            if self.chance(0.5):
                del keys["count"]
        return keys

    def repeat(self, wire, **keys):
        entry, scalar = self.pick(
            (node("Interior", self.halo()), "total"),
            (node("Stencil_{}_{}".format(*self.pick(*MODE_PAIRS)), self.halo()), None),
            (node("Scramble", {"salt": self.salt()}), None),
        )
        entry["loop"] = {"carry": {"out": "in"}, **keys} if keys else self.loop_keys(scalar)
        entry["layout"] = {"outputs": ["out"] + [scalar] * bool(scalar)}
        return self.add(entry, {"in": wire})

    def open_file(self, **changes):
        document = {"version": 1, "params": {"k": 0}, "inputs": {}, "nodes": {}, "edges": []}
        name = f"part{len(self.documents)}.json"
        self.documents[name] = document
        return {"graph": name, "params": {"k": self.salt()}}, self.nested(document=document, **changes)

    def subgraph(self, wire):
        entry, inner = self.open_file()
        inner.document["outputs"] = {"out": inner.chain(replace(wire, port="in", keys={})).port}
        return self.add(entry, {"in": wire})

    def looping_subgraph(self, wire, **keys):
        skips = self.may_skip and (self.in_loop or self.chance(0.3))
        entry, inner = self.open_file(
            in_loop=True, may_skip=skips, may_remember=self.may_remember and not skips
        )
        inputs = {"in": wire}
        end = inner.chain(replace(wire, port="in", keys={}))
        if self.chance(0.4):
            inputs["steady"] = self.scramble(wire)
            end = inner.mix(end, replace(wire, port="steady", keys={}))
        inner.document["outputs"] = {"out": end.port}
        scalar = "score" if self.chance(0.5) else None
        if scalar:
            inner.document["outputs"][scalar] = inner.digest(end)[0].port
        entry["loop"] = {"carry": {"out": "in"}, **keys} if keys else self.loop_keys(scalar)
        entry["layout"] = {"outputs": list(inner.document["outputs"])}
        return self.add(entry, inputs)

    def snapshots(self, wire):
        count, every = self.pick(1, 4, 5), self.pick(1, 2, 3)
        shots = self.pick(self.repeat, self.looping_subgraph)(wire, count=count, every=every)
        return self.apply("Every", shots, n=math.ceil(count / every))

    def unfed_cycle(self, like):
        start = self.origin("Scramble", like)
        end = self.stencil(start)
        self.close_cycle(end, start, "in")
        return end

    def source(self):
        tokens = self.pick(0, 1, 2, 7, 13, 13, 29, 29, ENDLESS)
        height = self.pick(0, 1, 2, 3, 5, 7, 7, 11, 13, 13, None, None, None)
        like = Wire(
            "", self.pick("uint8", "uint32"), (height, self.pick(0, 1, 2, 3, 5, 7, 13, 17, 37, 37, 67))
        )
        if like.fixed and tokens == ENDLESS and self.chance(0.5):
            wire = self.unfed_cycle(like)
        elif like.fixed:
            wire = self.origin("Noise", like, count=tokens)
        else:
            params = {"T": like.type, "W": like.shape[1], "salt": self.salt(), "tokens": tokens}
            wire = self.add(node("Ragged", params), {}, like)
        return self.take(self.pick(self.stencil, self.scramble)(wire)) if tokens == ENDLESS else wire

    def reshape(self, wire):
        """Changes the rate or the shape for good, which only the trunk may do."""
        width = wire.shape[1]
        match self.pick("window", "collect", "crop", "every", "snapshots"):
            case "window":
                return self.window(
                    wire, self.pick(1, 3, 8), self.pick(2, 3, 13), self.pick("drop", "keep", "pad")
                )
            case "collect":
                entry = node("Collect", layout={"shape": [0, width], "type": wire.type})
                return self.add(entry, {"in": wire}, shape=(None, width))
            case "crop":
                return self.crop(wire)
            case "every":
                return self.apply("Every", wire, n=self.pick(1, 2, 3))
        return self.repeat(wire, count=5, every=2, until="iteration == k + 1")


def random_graph(seed):
    """The files of a graph, by name. Its root is graph.json."""
    builder = Builder(seed)
    wire = builder.chain(builder.source())
    builder.record(wire)
    if builder.chance(0.6):
        wire = builder.reshape(wire)
    builder.record(builder.chain(wire))
    return builder.documents
