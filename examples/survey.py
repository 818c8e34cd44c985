"""Clean a weather survey with pandas, fit its seasons with NumPy, and map it with SciPy.

It is profiled, and then again with its costliest line rewritten as the profile advises.
"""

import numpy as np
import pandas as pd
from scipy import interpolate, ndimage, spatial

import whichloop


def load(stations=300, days=730):
    rng = np.random.default_rng(0)
    places = rng.uniform(0, 100, (stations, 2))
    station, day = np.divmod(np.arange(stations * days), days)
    celsius = 12 - 9 * np.cos(day / 58.1) + places[station, 1] / 20 + rng.normal(0, 3, day.size)
    return places, pd.DataFrame({"station": station, "day": day, "celsius": celsius})


def main(as_advised=False):
    places, readings = load()
    by_station = readings.groupby("station")["celsius"]
    readings["usual"] = by_station.transform(lambda s: s.rolling(31, min_periods=1).median())
    if as_advised:
        readings["label"] = readings["station"].astype(str).str.zfill(3)
    else:
        readings["label"] = readings.apply(lambda row: f"{row['station']:03.0f}", axis=1)
    table = readings.pivot(index="day", columns="label", values="usual").to_numpy()
    phases = np.arange(730)[:, None, None] / 58.1 + np.linspace(0, 6.3, 40)
    seasons = (np.sin(phases) * table[:, :, None]).mean(axis=0).max(axis=1)
    grid = np.mgrid[0:100:500j, 0:100:500j].reshape(2, -1).T
    nearest = spatial.KDTree(places).query(grid, k=4)[0].mean(axis=1)
    field = interpolate.griddata(places, seasons, grid, method="cubic", fill_value=0)
    smooth = ndimage.median_filter(field.reshape(500, 500), size=9)
    return smooth.ravel()[nearest < 5].mean()


if __name__ == "__main__":
    with whichloop.trace() as before:
        expected = main()
    print(before, end="\n\n")
    with whichloop.trace() as after:
        result = main(as_advised=True)
    assert np.isclose(result, expected)
    print(f"As advised: {before.wall_ms:.0f} ms => {after.wall_ms:.0f} ms")
