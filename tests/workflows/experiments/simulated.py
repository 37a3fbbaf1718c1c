"""Small simulated training sets, as folders and in a library."""

import numpy as np

from tests.sensors import simulated as sensors
from tests.simulation import MONDAY, WEEK, simulate, write_gpx
from tmgui.core.edits import Edit
from tmgui.core.units import DAY
from tmgui.workflows.diary import apply_edit
from tmgui.workflows.importing import import_paths

PLANS = (WEEK[0], WEEK[1], WEEK[3])  # on foot, by bus, by bike and by car


def days_of(number):
    """Each number is someone else's three days."""
    for day, plan in enumerate(PLANS):
        yield simulate(plan, MONDAY + day * DAY, 10 * number + day, every=20, resting_every=1200)


def write_geolife(folder, people):
    """`people` gives each name its number; two with the same number hold the same files."""
    for name, number in people.items():
        (tracks := folder / "Data" / name / "Trajectory").mkdir(parents=True)
        rows = ["Start Time\tEnd Time\tTransportation Mode"]
        for day, (track, labels) in enumerate(days_of(number)):
            write_gpx(tracks / f"{day}.gpx", track)
            for label in labels:
                times = np.array([label.start, label.end], "datetime64[ms]").tolist()
                rows.append("\t".join([*(f"{t:%Y/%m/%d %H:%M:%S}" for t in times), label.mode]))
        (tracks.parent / "labels.txt").write_text("\n".join(rows))
    return folder


def write_recordings(folder, modes=("still", "walk", "run")):
    for number, mode in enumerate(modes):
        for take in range(3):
            recording = sensors.simulate(mode, 8, seed=10 * number + take)
            sensors.write_csv(folder / mode / f"{take}.csv", recording)
    return folder


def fill(library, people=("Simulated",)):
    for number, person in enumerate(people):
        for track, labels in days_of(number):
            import_paths(library, [write_gpx(library.folder.parent / "day.gpx", track)], person)
            apply_edit(library, person, Edit.writing(*labels))


def state(library):
    """All that a training run which fails must leave alone."""
    return (
        [library.labels.between(person) for person in library.people()],
        [library.setting(f"active {kind} models") for kind in ("gps", "sensor")],
        sorted(library.folder.glob("models/*")),
    )
