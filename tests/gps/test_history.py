import numpy as np

from tmgui.core.units import DAY, HOUR
from tmgui.gps.history import CLUES, History, Route

STREET = np.column_stack([np.linspace(48, 48.05, 100), np.full(100, 16)])
LEG = np.array([30 * DAY, 30 * DAY + HOUR])


def clues(*routes, hidden=LEG):
    found = History(routes, ["bus", "car"], {"taxi": "car"}).clues(STREET, LEG, hidden)
    return dict(zip(CLUES, found.T.tolist(), strict=True))


def test_recent_labels_speak_for_the_day_and_old_ones_for_the_street():
    said = clues(Route(0, HOUR, "taxi", STREET), Route(*(LEG - 3 * HOUR), "bus", STREET + 1))
    assert said["habit"][0] == said["habit"][1] > 0
    assert said["same streets"] == [0, 1]
    assert all(said[name][0] > 10 * said[name][1] for name in ("same day", "same week"))


def test_a_leg_never_sees_its_own_label_or_a_hidden_one():
    assert not np.any([*clues(Route(*LEG, "bus", STREET)).values()])
    earlier = Route(*(LEG - 3 * HOUR), "bus", STREET)
    assert not np.any([*clues(earlier, hidden=LEG - (DAY, 0)).values()])
