"""Colour reduction of a 12-megapixel photo. We cluster its colours, the peer its pixels."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from sklearn.cluster import KMeans

from benchmarks.common import Row, best_time, finished, some_rows
from centroidlab.resources.data.builtin import DATA
from centroidlab.resources.reading import read

K = 16


def save_photo(path: Path) -> None:
    """A built-in photo, enlarged, with a sensor's grain and saved as a camera would save it."""
    with Image.open(DATA / "photos" / "coffee.png") as small:
        pixels = np.asarray(small.convert("RGB").resize((4000, 3000), Image.Resampling.LANCZOS))
    grain = np.random.default_rng(0).integers(-4, 5, pixels.shape, dtype=np.int16)
    Image.fromarray(np.clip(pixels + grain, 0, 255).astype(np.uint8)).save(path, quality=92)


def measure() -> list[Row]:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        save_photo(path)
        with Image.open(path) as image:
            pixels = np.asarray(image).reshape(-1, 3).astype(np.float32)
        start = some_rows(pixels, K)
        run = finished(read(path), start=start)
        ours = best_time(lambda: finished(read(path), start=start))  # Reading the file included.
    # In float32 the peer may never settle, so it stops where we converged.
    peer = KMeans(K, init=start.astype(np.float32), tol=0, max_iter=run.state.iteration)
    work = (
        f"K-means, 12-megapixel photo ({len(run.data):,} colours), k = {K}, "
        f"{run.state.iteration} iterations"
    )
    return [(work, "scikit-learn Lloyd float32", ours, best_time(lambda: peer.fit(pixels), 1), 10)]
