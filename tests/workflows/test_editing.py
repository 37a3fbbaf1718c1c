import contextlib
import shutil
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.simulation import MONDAY, WEEK, simulate, write_gpx
from tmgui.core import edits
from tmgui.core.errors import TmguiError
from tmgui.core.units import DAY, HOUR, SECOND
from tmgui.library.store import Library
from tmgui.workflows.analysis import analyse, reclassify
from tmgui.workflows.diary import apply_edit
from tmgui.workflows.importing import import_paths


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edits")
    with Library(folder / "library") as library:
        import_paths(library, [write_gpx(folder / "day.gpx", simulate(WEEK[0])[0])])
        analyse(library)
    write_gpx(folder / "other device.gpx", simulate(WEEK[1], MONDAY + DAY // 3)[0])
    return folder


def copy_of(analysed):
    shutil.rmtree(analysed / "copy", ignore_errors=True)
    return Library(shutil.copytree(analysed / "library", analysed / "copy"))


def some_edit(legs, kind, which, where):
    leg, following = legs[which % (len(legs) - 1) :][:2]
    time = leg.start + int(where * (following.end - leg.start))
    return [
        lambda: edits.set_mode(leg, "tram"),
        lambda: edits.split(leg, time),
        lambda: edits.merge([leg, following]),
        lambda: edits.move_boundary(leg, following, time),
        lambda: edits.label_span(legs, time, time + HOUR, "ski lift"),
        lambda: edits.set_note(leg, "=1+1"),
        lambda: edits.set_bad_data(leg, True),
        lambda: edits.confirm(legs[which % len(legs) :]),
        lambda: edits.clear(leg),
    ][kind]()


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 30), st.floats(0, 1)), max_size=8))
def test_legs_never_overlap_undo_restores_and_only_edits_change_labels(analysed, moves):
    with copy_of(analysed) as library:
        start = library.legs.between("me")
        undos = []
        for move in moves:
            with contextlib.suppress(TmguiError):  # such as a split outside the leg
                undos.append(
                    apply_edit(library, "me", some_edit(library.legs.between("me"), *move))
                )
            assert all(a.start < a.end <= b.start for a, b in pairwise(library.legs.between("me")))
        labels = library.labels.between("me")
        redos = [apply_edit(library, "me", undo) for undo in reversed(undos)]
        assert (library.labels.between("me"), library.legs.between("me")) == ([], start)
        for redo in reversed(redos):
            apply_edit(library, "me", redo)
        import_paths(library, [analysed / "other device.gpx"])
        analyse(library)
        assert library.labels.between("me") == labels
        legs = library.legs.between("me")
        assert all(a.end <= b.start for a, b in pairwise(legs))
        assert {*labels} <= {leg.label for leg in legs}


def test_the_pieces_of_a_split_are_classified_each_as_a_whole(analysed):
    with copy_of(analysed) as library:
        _, walk, bus, *_ = library.legs.between("me")
        apply_edit(library, "me", edits.merge([walk, bus]))
        reclassify(library, "me", walk.start, bus.end)
        merged = library.legs.between("me")[1]
        apply_edit(library, "me", edits.split(merged, walk.end - 20 * SECOND))
        provisional = library.legs.between("me")[1:3]
        reclassify(library, "me", walk.start, bus.end)
        pieces = library.legs.between("me")[1:3]
        assert [(leg.mode, leg.origin) for leg in pieces] == [
            ("walk", "prediction"),
            ("bus", "prediction"),
        ]
        assert pieces[0].probabilities != provisional[0].probabilities
        assert sum(leg.distance_m for leg in pieces) == pytest.approx(merged.distance_m, rel=0.01)


def test_a_label_keeps_what_the_model_had_said(analysed):
    with copy_of(analysed) as library:
        bus = library.legs.between("me")[2]
        apply_edit(library, "me", edits.set_mode(bus, "tram"))
        analyse(library)
        leg = library.legs.between("me")[2]
        assert (leg.mode, leg.probabilities) == ("tram", bus.probabilities)
