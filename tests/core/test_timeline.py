from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tmgui.core.combining import combined
from tmgui.core.errors import TmguiError
from tmgui.core.legs import Label, Prediction
from tmgui.core.modes import mode_name, mode_style
from tmgui.core.timeline import diary, untangled

MINUTE = 60_000


def said(start, end, **probabilities):
    return Prediction(start * MINUTE, end * MINUTE, probabilities)


def outline(legs):
    return [(leg.start / MINUTE, leg.end / MINUTE, leg.mode) for leg in legs]


def test_labels_lie_over_predictions_and_remember_what_the_model_said():
    predictions = [said(0, 10, walk=0.9, bus=0.1), said(10, 30, bus=0.6, car=0.4)]
    legs = diary([Label(15 * MINUTE, 20 * MINUTE, "tram")], predictions)
    assert outline(legs) == [(0, 10, "walk"), (10, 15, "bus"), (15, 20, "tram"), (20, 30, "bus")]
    assert (legs[2].origin, legs[2].confidence, legs[2].prediction.mode) == ("label", 1, "bus")


def test_a_label_with_no_mode_is_one_leg_that_the_model_names():
    (leg,) = diary([Label(0, 40 * MINUTE)], [said(0, 10, walk=1), said(10, 40, bus=1)])
    assert (leg.mode, leg.origin, leg.confidence) == ("bus", "prediction", 0.75)


def test_the_second_between_two_labels_is_no_leg():
    labels = [Label(0, MINUTE - 1000, "walk"), Label(MINUTE, 2 * MINUTE, "bus")]
    assert [leg.origin for leg in diary(labels, [said(0, 2, bus=1)])] == ["label", "label"]


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 15), st.sampled_from("abc"))))
def test_untangling_keeps_every_labelled_moment_and_prefers_the_shorter_label(rows):
    labels = [Label(start, start + length, mode) for start, length, mode in rows]
    result = untangled(labels)
    assert all(a.end <= b.start for a, b in pairwise(result))
    for time in range(56):
        claims = [(c.end - c.start, c.mode) for c in labels if c.start <= time < c.end]
        winners = {mode for length, mode in claims if length == min(claims)[0]}
        found = [label.mode for label in result if label.start <= time < label.end]
        assert len(found) == bool(claims) and set(found) <= winners


def test_sensors_settle_what_positions_cannot_and_their_boundary_wins():
    positions = [said(0, 10.2, walk=0.9, bike=0.1), said(10.2, 40, bus=0.45, car=0.55)]
    sensors = [said(5, 10, walk=1), said(10, 40, bus=0.6, train=0.3, car=0.1)]
    assert outline(combined(positions, sensors)) == [(0, 10, "walk"), (10, 40, "bus")]


def test_fixes_just_outside_a_recording_make_no_legs_of_their_own():
    positions, sensors = [said(0, 10, still=0.6, walk=0.4)], [said(0.05, 9.9, walk=1)]
    assert outline(combined(positions, sensors)) == [(0, 10, "walk")]
    assert outline(combined(positions, [said(2, 10, walk=1)])) == [(0, 2, "still"), (2, 10, "walk")]


def test_a_recording_that_cannot_be_classified_does_not_hide_the_track():
    mute = Prediction(0, 5 * MINUTE, reason="too slow")
    assert outline(combined([said(0, 10, bus=1)], [mute])) == [(0, 10, "bus")]
    assert combined([], [mute]) == [mute]


def test_modes_are_known_however_they_are_spelled():
    assert [mode_name(t) for t in (" Metro", "LIGHT_RAIL", "e-bike", "Cable  Car")] == [
        *("subway", "tram", "bike", "cable car")
    ]
    assert mode_style("cable car").colour.startswith("#")
    with pytest.raises(TmguiError):
        mode_name("  ")
