"""examples/nuclei as a careful SciPy user would write it: nuclei_scipy.py FOLDER TABLE.csv PROCESSES

It stays in single precision, and measures only the objects' pixels, by bincount, which is faster than
regionprops. The seconds that it prints leave out Python's start and its imports.
"""

import csv
import io
import sys
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from scipy import ndimage
from skimage.filters import threshold_otsu

HEADER = "file,label,area,centroid_y,centroid_x,mean,max\n"


def rows_of(path: Path) -> str:
    image = np.asarray(Image.open(path)) if path.suffix.lower() == ".png" else tifffile.imread(path)
    blurred = ndimage.gaussian_filter(image, 1.5, mode="mirror", output=np.float32)
    mask = blurred > threshold_otsu(blurred)
    labels, count = ndimage.label(mask, np.ones((3, 3)))

    where = np.flatnonzero(mask)
    owners, values = labels.ravel()[where].astype(np.intp) - 1, image.ravel()[where]
    areas = np.bincount(owners)
    means = [np.bincount(owners, weights) / areas for weights in (*np.divmod(where, image.shape[1]), values)]
    greatest = np.maximum.reduceat(values[np.argsort(owners, kind="stable")], np.cumsum(areas) - areas)

    text = io.StringIO()
    columns = [column.tolist() for column in (areas, *means, greatest)]
    csv.writer(text).writerows(zip([path.name] * count, range(1, count + 1), *columns, strict=True))
    return text.getvalue()


def main() -> None:
    folder, output, processes = sys.argv[1:]
    start = time.perf_counter()
    paths = sorted(
        path for path in Path(folder).iterdir() if path.suffix.lower() in (".png", ".tif", ".tiff")
    )
    with get_context("fork").Pool(int(processes)) as pool, open(output, "w", newline="") as table:
        table.write(HEADER)
        table.writelines(pool.imap(rows_of, paths, chunksize=4))
    print(f"seconds = {time.perf_counter() - start}")


if __name__ == "__main__":
    main()
