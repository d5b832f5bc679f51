"""Reads VTK's XML files, as their specification describes them."""

from xml.etree import ElementTree

import numpy as np


def read_image(path):
    """Gives the ImageData element, and each field as [z][y][x][component]."""
    head, data = path.read_bytes().split(b'<AppendedData encoding="raw">', 1)
    assert data.endswith(b"</AppendedData>\n</VTKFile>\n")
    data = data[data.index(b"_") + 1 :]
    root = ElementTree.fromstring(head + b"</VTKFile>")
    assert (root.get("type"), root.get("byte_order"), root.get("header_type")) == (
        "ImageData",
        "LittleEndian",
        "UInt64",
    )
    image = root.find("ImageData")
    assert image.find("Piece").get("Extent") == image.get("WholeExtent")
    shape = [int(last) + 1 for last in image.get("WholeExtent").split()[::-2]]
    fields = {}
    for array in image.iterfind("Piece/PointData/DataArray"):
        start = int(array.get("offset")) + 8
        size = int.from_bytes(data[start - 8 : start], "little")
        values = np.frombuffer(data[start : start + size], array.get("type").lower())
        fields[array.get("Name")] = values.reshape(*shape, int(array.get("NumberOfComponents")))
    return image, fields


def read_series(path):
    """Gives each snapshot's path by its time."""
    entries = ElementTree.parse(path).iterfind("Collection/DataSet")
    return {float(entry.get("timestep")): path.parent / entry.get("file") for entry in entries}
