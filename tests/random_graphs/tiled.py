"""Random graphs that are sure to be tiled: runs of SPLIT nodes with pins, in streams and in loops."""

from dataclasses import replace

from generator import Builder
from harness import node
from operators import MODE_PAIRS


class TiledBuilder(Builder):
    def pins(self, depth):
        tile = [self.pick(0, 1, 2, 5), self.pick(0, 1, 3, 8)]
        parallel = self.pick(1, 2, 3, 4, [1, 2], [2, 2], [3, 1], [2, 3])
        return {"tiling": {"depth": depth, "tile": tile}, "parallel": parallel}

    def split_node(self, wires, modes, pins):
        """Reads the last of the wires, and perhaps another."""
        if len(wires) > 1 and self.chance(0.4):
            return self.add(node("Mix", **pins), {"a": wires[-1], "b": self.pick(*wires[:-1])})
        udop = self.pick("Interior", "Stencil_{}_{}".format(*modes), "Stencil_{}_{}".format(*modes))
        return self.add(node(udop, self.halo(), **pins), {"in": wires[-1]})

    def split_run(self, wires, length, pins):
        """Gives the wires, and the output of each new node."""
        wires, modes = list(wires), self.pick(*MODE_PAIRS)
        for _ in range(length):
            wires.append(self.split_node(wires, modes, pins))
        return wires

    def fused_stream(self, wire):
        wires = self.split_run([wire], self.pick(2, 3, 5), self.pins(1))
        self.record(self.pick(*wires[1:]))
        return wires[-1]

    def tiled_loop(self, wire):
        """Its body carries one field or two, and may read another that stays as it is."""
        entry, inner = self.open_file(in_loop=True)
        inputs = {port: self.scramble(wire) for port in self.pick([], ["steady"], ["steady", "second"])}
        inputs["in"] = wire
        pins = self.pins(self.pick(1, 2, 3, 4, 7))
        wires = [replace(wire, port=port, keys={}) for port in inputs]
        for other in wires[:-1]:
            wires.append(inner.add(node("Mix", **pins), {"a": wires[-1], "b": other}))
        wires = inner.split_run(wires, self.pick(1, 2, 3), pins)
        outputs, carry = {"out": wires[-1].port}, {"out": "in"}
        if "second" in inputs:
            outputs["other"], carry["other"] = self.pick(*wires[len(inputs) : -1]).port, "second"
        entry["loop"] = {"carry": carry, "count": self.pick(2, 5, 8, 11)}
        if self.chance(0.3):
            digest = inner.add(node("Digest", **pins), {"in": wires[-1]})
            outputs["score"] = digest.port.removesuffix("out") + "most"
            entry["loop"] |= {"count": 25, "until": "(score + iteration) % 5 == 0 && iteration > 10"}
        inner.document["outputs"] = outputs
        if self.chance(0.2):
            entry["loop"]["every"] = self.pick(2, 3)
        entry["layout"] = {"outputs": list(outputs)}
        return self.add(entry, inputs)


def random_tiled_graph(seed):
    builder = TiledBuilder(seed)
    wire = builder.source()
    for block in builder.random.sample([builder.fused_stream, builder.tiled_loop, builder.tiled_loop], 3):
        wire = builder.scramble(block(builder.scramble(wire)))
        builder.record(wire)
    return builder.documents
