from itertools import pairwise

import pytest

from tests.simulation import MONDAY, WEEK, simulate, write_gpx
from tmgui.core import edits
from tmgui.core.errors import Cancelled
from tmgui.core.units import DAY, MINUTE
from tmgui.workflows import analysis
from tmgui.workflows.analysis import analyse
from tmgui.workflows.diary import apply_edit
from tmgui.workflows.explaining import explain_leg
from tmgui.workflows.importing import import_paths


def add_days(library, days, plan=None):
    for day in days:
        track, _ = simulate(plan or WEEK[day], MONDAY + day * DAY, seed=day)
        import_paths(library, [write_gpx(library.folder.parent / f"{day}.gpx", track)])


def modes(library):
    return [leg.mode for leg in library.legs.between("me")]


def test_a_new_day_is_analysed_alone_and_joins_the_night_before(library):
    add_days(library, range(4))
    analyse(library)
    before = library.legs.between("me")
    assert analyse(library) == 0
    add_days(library, [4])
    assert analyse(library) < 15
    after = library.legs.between("me")
    assert after[: len(before) - 1] == before[:-1]
    night = after[len(before) - 1]
    assert (night.mode, night.start) == ("still", before[-1].start)
    assert night.end > MONDAY + 4 * DAY
    assert all(a.end == b.start and a.mode != b.mode for a, b in pairwise(after))


def test_a_stopped_analysis_goes_on_and_batches_leave_no_seams(library, monkeypatch):
    add_days(library, range(3))
    analyse(library)
    whole = library.legs.between("me")
    library.predictions.replace("me", whole[0].start, whole[-1].end, [])
    library.stale.mark("me")
    monkeypatch.setattr(analysis, "_POINTS_PER_BATCH", 700)

    def stop_halfway(step):
        if step.done > step.total / 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        analyse(library, progress=stop_halfway)
    assert library.stale.ranges("me")[0][0] > MONDAY + DAY
    analyse(library)
    batched = library.legs.between("me")
    assert [leg.mode for leg in batched] == [leg.mode for leg in whole]
    assert [leg.end for leg in batched] == pytest.approx([leg.end for leg in whole], abs=2 * MINUTE)


def test_labelled_routes_count_on_other_days_with_no_retraining(library):
    add_days(library, range(4), WEEK[0])
    analyse(library)
    *rides, last = [leg for leg in library.legs.between("me") if leg.mode == "bus"]
    for ride in rides:
        apply_edit(library, "me", edits.set_mode(ride, "tram"))
    analyse(library)
    (now,) = library.legs.between("me", last.start + 5 * MINUTE, last.start + 6 * MINUTE)
    assert now.probabilities["tram"] > 3 * last.probabilities.get("tram", 0.0005)


def test_a_leg_explains_itself(library):
    add_days(library, [0])
    analyse(library)
    walk = library.legs.between("me")[1]
    found = explain_leg(library, "me", walk.start, walk.end)
    assert (found.classifier, found.mode, found.size) == ("DeepViT", "walk", 64)
    assert len(set(found.pixels)) == len(found.names) == len(found.influence) == 399
    speed = found.names.index("speed: median")
    assert found.values[speed] == pytest.approx(1.35, abs=0.3)
    assert found.brightness[speed] < found.typical["car"][speed]
    assert explain_leg(library, "me", 0, MINUTE) is None
