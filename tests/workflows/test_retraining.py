from dataclasses import replace
from itertools import pairwise

import numpy as np

from tests.sensors.simulated import one_after_another, write_csv
from tests.simulation import HOME, LAKE, MONDAY, STOP, WEEK, simulate, write_gpx
from tmgui.core.edits import Edit
from tmgui.core.legs import Label
from tmgui.core.units import DAY
from tmgui.workflows import models
from tmgui.workflows.analysis import analyse
from tmgui.workflows.diary import apply_edit
from tmgui.workflows.importing import import_paths
from tmgui.workflows.retraining import retrain
from tmgui.workflows.sources import remove_person

FERRY = [
    *[("still", 8), ("walk", STOP), ("boat", LAKE / 3), ("walk", LAKE / 3 + 600), ("still", 16)],
    *[("walk", LAKE / 3), ("boat", STOP), ("walk", HOME)],
]


def add_day(library, day, plan, relabel=None, person="me"):
    track, labels = simulate(plan, MONDAY + day * DAY, seed=day)
    import_paths(library, [write_gpx(library.folder.parent / "day.gpx", track)], person)
    if relabel:
        labels = [replace(label, mode=relabel(label.mode)) for label in labels]
        apply_edit(library, person, Edit.writing(*labels))


def add_punting(library, person="me"):
    for day in range(4):
        add_day(library, day, FERRY, lambda mode: mode.replace("boat", "punt"), person)


def travel(library, day):
    legs = library.legs.between("me", MONDAY + day * DAY, MONDAY + (day + 1) * DAY)
    return {leg.mode for leg in legs} - {"still"}


def test_a_new_mode_is_learned_and_unlabelled_ones_are_not_forgotten(library):
    add_punting(library)
    for day, plan in [(5, FERRY), (7, WEEK[0]), (9, WEEK[5]), (11, WEEK[2])]:
        add_day(library, day, plan)
    add_day(library, 0, WEEK[1], person="other")
    analyse(library)
    before = [travel(library, day) for day in (7, 9, 11)]
    (outcome,) = retrain(library, "me")
    assert outcome.activated and "up from" in outcome.message and "learned punt" in outcome.message
    assert travel(library, 5) == {"walk", "punt"}
    assert [travel(library, day) for day in (7, 9, 11)] == before
    assert models.active_model(library, "gps", "other").bundled
    assert "every labelled day already" in retrain(library, "me")[0].message

    models.revert(library, "gps", "me")
    analyse(library)
    assert "punt" not in travel(library, 5)
    remove_person(library, "me")
    assert all(model.bundled for model in models.list_models(library))


def test_scrambled_labels_do_not_replace_the_model(library):
    random = np.random.default_rng(0)
    for day in range(7):
        add_day(library, day, WEEK[0], lambda _: str(random.choice(["walk", "bus", "car", "boat"])))
    (outcome,) = retrain(library)
    assert not outcome.activated
    assert all(model.bundled for model in models.list_models(library))


def test_too_few_labels_say_how_many_more_are_needed(library):
    add_day(library, 0, WEEK[0], lambda mode: mode)
    (outcome,) = retrain(library)
    assert "2 more labelled legs and 1 more labelled day" in outcome.message


def test_a_sensor_model_learns_a_new_mode_too(library, tmp_path):
    for day in range(5):
        plan = [("walk", 30), ("pogo", 30), ("still", 30)]
        write_csv(tmp_path / "day.csv", one_after_another(*plan, rate=50 + day))
        (source,) = import_paths(library, [tmp_path / "day.csv"]).added
        times = range(source.start, source.end + 30_000, 30_000)
        labels = [Label(*span, mode) for span, (mode, _) in zip(pairwise(times), plan, strict=True)]
        if day < 4:
            apply_edit(library, "me", Edit.writing(*labels))
    (outcome,) = retrain(library)
    assert (outcome.kind, outcome.activated) == ("sensor", True)
    assert [leg.mode for leg in library.legs.between("me", source.start)] == [
        "walk",
        "pogo",
        "still",
    ]
