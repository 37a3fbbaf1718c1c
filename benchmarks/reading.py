"""How fast files are read: python benchmarks/reading.py [GEOLIFE_FOLDER ...]"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import gpxpy
import numpy as np

from tmgui.core.reading import Reading
from tmgui.formats.reader import read_paths

DAY_POINTS = 86_400


def write_day(path: Path) -> None:
    """A simulated day with a fix every second, as GPX."""
    steps = np.random.default_rng(0).normal(0, 1e-5, (DAY_POINTS, 2))
    places = np.cumsum(steps, axis=0) + np.array([48.2, 16.4])
    times = np.datetime64("2024-05-01T00:00:00") + np.arange(DAY_POINTS)
    points = "".join(
        f'<trkpt lat="{lat:.7f}" lon="{lon:.7f}"><ele>171.5</ele><time>{when}Z</time></trkpt>\n'
        for (lat, lon), when in zip(places, times, strict=True)
    )
    path.write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<gpx version="1.1" creator="benchmark" xmlns="http://www.topografix.com/GPX/1/1">\n'
        f"<trk><trkseg>\n{points}</trkseg></trk></gpx>\n"
    )


def count_fixes(*paths: Path) -> int:
    return sum(len(r.track or ()) for r in read_paths(paths) if isinstance(r, Reading))


def time_gpx_day(repeats: int = 3) -> dict[str, float]:
    """The fewest CPU seconds in which tmgui and gpxpy each read the same 86,400-point GPX."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "day.gpx"
        write_day(path)
        readers: dict[str, Callable[[], int]] = {
            "tmgui": lambda: count_fixes(path),
            "gpxpy": lambda: gpxpy.parse(path.read_text()).get_track_points_no(),
        }
        seconds = dict.fromkeys(readers, np.inf)
        for _ in range(repeats):
            for name, read in readers.items():
                start = time.process_time()
                if read() != DAY_POINTS:
                    raise RuntimeError(f"{name} did not read every point")
                seconds[name] = min(seconds[name], time.process_time() - start)
        return seconds


def main() -> None:
    seconds = time_gpx_day()
    print(
        f"{DAY_POINTS:,}-point GPX: tmgui {seconds['tmgui']:.2f} s, gpxpy {seconds['gpxpy']:.2f} s,"
        f" {seconds['gpxpy'] / seconds['tmgui']:.1f} times faster"
    )
    if folders := [Path(name) for name in sys.argv[1:]]:
        start = time.process_time()
        print(f"{count_fixes(*folders):,} fixes: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    main()
