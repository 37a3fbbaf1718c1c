"""Every timing, beside its peer: python -m benchmarks GEOLIFE_FOLDER [--peer-python PYTHON]

Run it on a quiet machine. The peer's Python is one that has trackintel installed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from benchmarks import pipeline, reading, sensors
from tmgui.core.paths import SAMPLE
from tmgui.library.store import Library
from tmgui.workflows.analysis import analyse
from tmgui.workflows.importing import import_paths

_TENTH = 0.1
_LARGEST_LIBRARY = 25_000_000


def a_tenth_of(geolife: Path, scratch: Path) -> Path:
    """Every person's first tenth of files, and their labels."""
    for person in (geolife / "Data").iterdir():
        files = sorted((person / "Trajectory").iterdir())
        for path in [*files[: round(_TENTH * len(files))], *person.glob("labels.txt")]:
            link = scratch / "tenth" / path.relative_to(geolife)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.write_bytes(path.read_bytes())
    return scratch / "tenth"


def rows(geolife: Path, peer_python: Path | None, scratch: Path) -> Iterator[pipeline.Row]:
    folder = scratch / "library"
    pipeline.process(*pipeline.TMGUI, "classify", SAMPLE)  # compiles, on a first run
    yield pipeline.import_and_analyse(a_tenth_of(geolife, scratch), scratch / "small", peer_python)
    yield pipeline.import_and_analyse(geolife, folder, peer_python)
    yield from pipeline.commands(folder, scratch)
    yield pipeline.retraining(scratch)
    yield pipeline.training(geolife, scratch)
    gpx = reading.time_gpx_day()
    peer = f"gpxpy: {gpx['gpxpy']:.2f} s ({gpx['gpxpy'] / gpx['tmgui']:.1f} times as long)"
    yield "Reading an 86,400-point GPX", f"{gpx['tmgui']:.2f} s", peer
    with Library(folder) as library:
        yield pipeline.features(library)
        yield pipeline.new_day(library, scratch)
    sensed = sensors.time_sensors()
    yield "An hour of 50 Hz CSV read and classified, warm", f"{sensed['hour']:.2f} s", ""
    yield "One live sensor window", f"{1000 * sensed['window']:.1f} ms", ""


def enlarge(folder: Path, geolife: Path) -> None:
    """Import people again under other names, until the library is as large as it is built for."""
    with Library(folder) as library:
        fixes = sum(
            source.fixes for name in library.people() for source in library.sources.of(name)
        )
        for number, person in enumerate(cycle(sorted((geolife / "Data").iterdir()))):
            if fixes >= _LARGEST_LIBRARY:
                break
            added = import_paths(library, [person], f"{person.name}, copy {number}").added
            fixes += sum(source.fixes for source in added)
        analyse(library)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("geolife", type=Path)
    parser.add_argument("--peer-python", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TMGUI_HOME"] = scratch
        print("| Work | tmgui | Peer |\n|---|---|---|")
        for row in rows(arguments.geolife, arguments.peer_python, Path(scratch)):
            print(f"| {' | '.join(row)} |", flush=True)
        enlarge(Path(scratch) / "library", arguments.geolife)
        window = [sys.executable, "-m", "benchmarks.window", Path(scratch) / "library"]
        subprocess.run(window, check=True)


main()
