import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.workflows.experiments.simulated import write_geolife
from tmgui.core.errors import TmguiError
from tmgui.workflows.experiments.catalogue import Catalogue
from tmgui.workflows.experiments.data import load
from tmgui.workflows.experiments.plan import Plan
from tmgui.workflows.experiments.splits import split, splits


def catalogue(rows):
    modes, people, days = (np.array(column, str) for column in zip(*rows, strict=True))
    return Catalogue(modes, people, people, days, days, np.ones(len(rows)))


ROWS = st.lists(
    st.tuples(*map(st.sampled_from, (["walk", "bus", "car"], ["", *"abcde"], list("123456789")))),
    min_size=20,
    max_size=80,
)


@settings(max_examples=60)
@given(ROWS, st.sampled_from(["person", "day"]), st.integers(0, 99))
def test_no_group_is_on_two_sides_and_every_mode_trains(rows, by, seed):
    data = catalogue(rows)
    try:
        parts = split(data, by, seed)
    except TmguiError as error:
        assert f"validation by {by} needs" in str(error)
        return
    sides = (parts.training, parts.validation, parts.test)
    assert sorted(np.concatenate(sides)) == list(range(len(rows)))
    groups = data.people if by == "person" else data.days
    assert sum(len(set(groups[side])) for side in sides) == len(set(groups))
    assert "" not in groups[parts.test]
    assert data[parts.training].classes == data.classes


def test_the_papers_split_takes_a_fifth_of_each_mode_and_differs_between_repeats():
    data = catalogue([("walk", "a", "1")] * 500 + [("bus", "a", "1")] * 100)
    first, second = splits(data, Plan(validation="random", repeats=2))
    assert data[first.test].counts() == {"walk": 100, "bus": 20}
    assert data[first.validation].counts() == {"walk": 40, "bus": 8}
    assert set(first.test) != set(second.test)


def test_the_default_is_by_person_then_by_day_and_never_at_random():
    def by(people, days):
        rows = [(mode, who, day) for mode in ("walk", "bus") for who in people for day in days]
        return splits(catalogue(rows * 5), Plan())[0].by

    assert by("abc", "12") == "person"
    assert by("a", "12") == "day"
    with pytest.raises(TmguiError, match="label more days"):
        by("a", "1")


def test_people_who_hold_the_same_tracks_stay_together(tmp_path):
    folder = write_geolife(tmp_path, {"a": 0, "copy of a": 0, "b": 1, "copy of b": 1})
    plan = Plan(folders=(folder,), repeats=6)
    data = load(None, plan).catalogue
    held = {frozenset(data.people[parts.test]) for parts in splits(data, plan)}
    assert held == {frozenset({name, f"copy of {name}"}) for name in "ab"}
