"""Timings of the command line, as whole processes, and of the jobs that a warm worker runs."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from tests.simulation import MONDAY, WEEK, simulate, write_gpx
from tmgui.core.edits import Edit
from tmgui.core.units import DAY
from tmgui.gps import tsfel_features
from tmgui.gps.features import FEWEST_FIXES, leg_features
from tmgui.gps.kinematics import point_signals
from tmgui.library.store import Library
from tmgui.workflows.analysis import analyse, warm_up
from tmgui.workflows.diary import apply_edit
from tmgui.workflows.experiments.plan import PAPER_MODES
from tmgui.workflows.gps_data import library_tracks
from tmgui.workflows.importing import import_paths

Row = tuple[str, str, str]  # the work, our result, the peer's

TMGUI = (sys.executable, "-m", "tmgui")


def process(*command: object, best_of: int = 1) -> tuple[float, float]:
    """Seconds by the clock, and the peak of memory in MB."""
    runs = []
    for _ in range(best_of):
        began = time.perf_counter()
        quiet = subprocess.DEVNULL
        child = subprocess.Popen([*map(str, command)], stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise RuntimeError(f"{command} failed")
        runs.append((time.perf_counter() - began, usage.ru_maxrss / 1024))
    return min(runs)


def import_and_analyse(geolife: Path, library: Path, peer_python: Path | None) -> Row:
    steps = [("import", geolife), ("analyse",)]
    runs = [process(*TMGUI, *step, "--library", library) for step in steps]
    with Library(library) as opened:
        fixes = sum(source.fixes for name in opened.people() for source in opened.sources.of(name))
    seconds, peak = sum(run[0] for run in runs), max(run[1] for run in runs)
    ours = f"{runs[0][0]:.1f} + {runs[1][0]:.1f} s, {fixes / seconds:,.0f} fixes/s, {peak:,.0f} MB"
    theirs = ""
    if peer_python:
        script = Path(__file__).with_name("trackintel_peer.py")
        took, peak = process(peer_python, script, geolife / "Data")
        theirs = f"trackintel: {took:.1f} s, {peak:,.0f} MB ({took / seconds:.1f} times as long)"
    return f"`import` + `analyse`, {fixes:,} fixes", ours, theirs


def commands(library: Path, scratch: Path) -> Iterator[Row]:
    day = write_gpx(scratch / "day.gpx", simulate(WEEK[0])[0])
    bare = process(sys.executable, "-c", "import torch, vit_pytorch", best_of=3)[0]
    for name, arguments, peer in [
        ("`--help`", ["--help"], ""),
        ("`inspect`, one day", ["inspect", day], ""),
        (
            "`classify`, one day",
            ["classify", day],
            f"importing torch and vit-pytorch: {bare:.2f} s",
        ),
        (
            "`export` of that library as CSV",
            ["export", scratch / "a.csv", "--library", library],
            "",
        ),
    ]:
        yield name, f"{process(*TMGUI, *arguments, best_of=3)[0]:.2f} s", peer


def features(library: Library) -> Row:
    import tsfel

    legs = [
        own.track.between(label.start, label.end)
        for own in library_tracks(library)
        for label in own.labels
    ]
    legs = [leg for leg in legs if len(leg) >= FEWEST_FIXES]
    legs = [legs[row] for row in np.random.default_rng(0).permutation(len(legs))[:1000]]
    leg_features(legs[:1])
    began = time.perf_counter()
    leg_features(legs)
    ours = time.perf_counter() - began
    functions = [getattr(tsfel, name) for name in tsfel_features.NAMES]
    calls = [(each, [50] * ("fs" in each.__code__.co_varnames[:2])) for each in functions]
    began = time.perf_counter()
    for leg in legs:
        for signal in point_signals(leg)[0]:
            for function, rate in calls:
                function(signal, *rate)
    theirs = time.perf_counter() - began
    peer = f"TSFEL, for its 287 alone: {theirs:.1f} s ({theirs / ours:.0f} times as long)"
    return f"The 399 features of {len(legs):,} real legs", f"{ours:.2f} s", peer


def new_day(library: Library, scratch: Path) -> Row:
    warm_up(library)
    person = max(library.people(), key=lambda name: len(library.sources.of(name)))
    seconds = []
    for day in range(3):
        path = write_gpx(scratch / "new.gpx", simulate(WEEK[day], MONDAY + day * DAY)[0])
        began = time.perf_counter()
        import_paths(library, [path], person)
        analyse(library)
        seconds.append(time.perf_counter() - began)
    return (
        "A new day imported and analysed in that library, warm",
        f"{np.median(seconds):.2f} s",
        "",
    )


def retraining(scratch: Path) -> Row:
    legs = 0
    with Library(scratch / "retrained") as library:
        for day in range(13):
            track, labels = simulate(WEEK[0], MONDAY + day * DAY, seed=day)
            import_paths(library, [write_gpx(scratch / "day.gpx", track)])
            labels = [replace(each, mode=each.mode.replace("bus", "shuttle")) for each in labels]
            apply_edit(library, "me", Edit.writing(*labels))
            legs += sum(label.mode != "still" for label in labels)
    seconds = process(*TMGUI, "train", "--library", scratch / "retrained")[0]
    return f"`train` on {legs} labelled legs with a new mode", f"{seconds:.1f} s", ""


def training(geolife: Path, scratch: Path) -> Row:
    options = ["--keep", ",".join(PAPER_MODES), "--validation", "random"]
    seconds = process(*TMGUI, "train", geolife, *options, "--library", scratch / "trained")[0]
    return "`train`: from the folder to a DeepViT, the paper's split", f"{seconds:.0f} s", ""
