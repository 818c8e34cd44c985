"""Great-circle distances in plain NumPy, timed as they are and under accelerate()."""

from contextlib import nullcontext
from functools import partial
from timeit import repeat

import numpy as np
from numpy.typing import NDArray

import whichloop

Floats = NDArray[np.float64]
EARTH_RADIUS_KM = 6371.0


def distance_km(lat1: Floats, lon1: Floats, lat2: Floats, lon2: Floats) -> Floats:
    """The haversine formula, from degrees."""
    lat1, lon1, lat2, lon2 = (angle * (np.pi / 180) for angle in (lat1, lon1, lat2, lon2))
    a = (
        np.sin((lat2 - lat1) / 2) ** 2
        + np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    )
    return 2 * EARTH_RADIUS_KM * np.arctan2(np.sqrt(a), np.sqrt(1 - a))


def random_places(pairs: int) -> list[Floats]:
    rng = np.random.default_rng(0)
    return [rng.uniform(-limit, limit, pairs) for limit in (90, 180, 90, 180)]


def main() -> None:
    for pairs in (10_000, 100_000, 1_000_000):
        places = random_places(pairs)
        best = [np.inf, np.inf]
        for _ in range(5):
            for side, context in enumerate([nullcontext, whichloop.accelerate]):
                with context():
                    seconds = repeat(partial(distance_km, *places), number=1, repeat=3)
                best[side] = min(best[side], 1000 * min(seconds))
        plain, fast = best
        print(f"{pairs:9,} pairs: {plain:7.3f} ms, accelerated {fast:7.3f} ms: {plain / fast:.1f}x")


if __name__ == "__main__":
    main()
