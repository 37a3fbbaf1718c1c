"""How far, how fast and which way a cleaned track went."""

import numpy as np

from tmgui.core.runs import pieces
from tmgui.core.track import Track
from tmgui.core.units import MINUTE, SECOND
from tmgui.gps.cleaning import LONGEST_STEP
from tmgui.gps.geometry import distance, step_lengths

_JITTER_M = 20
_ROUTE_SPACING_M = 50
_MOST_ROUTE_POINTS = 1000
_OUTLINE_SPACING_M = 150


def _ends_of_runs(values: np.ndarray) -> np.ndarray:
    """The first row of each run of equal values, and the last row of all."""
    kept = np.ones(len(values), bool)
    kept[1:-1] = values[1:-1] != values[:-2]
    return np.flatnonzero(kept)


class Odometer:
    """Distance over any span. Fixes count ten seconds apart, and only while they get somewhere."""

    def __init__(self, track: Track) -> None:
        self._track = track = track[_ends_of_runs(track.time // (10 * SECOND))]
        before = track.time.searchsorted(track.time[:-1] - MINUTE // 2)
        after = track.time.searchsorted(track.time[1:] + MINUTE // 2, "right") - 1
        lengths = step_lengths(track) * (distance(track, before, after) > _JITTER_M)
        self._metres = np.concatenate([[0], np.cumsum(lengths)])[: len(track)]

    def at(self, times: np.ndarray) -> np.ndarray:
        if not len(self._track):
            return np.zeros(np.shape(times))
        return np.interp(times, self._track.time, self._metres)

    def route(self, start: int, end: int) -> np.ndarray:
        """Evenly spaced lat and lon along a span; none if it has no fixes near it."""
        time = self._track.time
        if time.searchsorted(start - MINUTE) == time.searchsorted(end + MINUTE):
            return np.empty((0, 2), np.float32)
        rows = slice(max(0, time.searchsorted(start) - 1), time.searchsorted(end) + 1)
        metres = self._metres[rows]
        first, last = np.interp([start, end], time[rows], metres)
        count = min(_MOST_ROUTE_POINTS, int((last - first) / _ROUTE_SPACING_M) + 2)
        along = np.linspace(first, last, count)
        lat = np.interp(along, metres, self._track.lat[rows])
        lon = self._track.lon[rows]
        eastward = (lon - lon[0] + 180) % 360 - 180  # so that the antimeridian is no jump
        lon = (lon[0] + np.interp(along, metres, eastward) + 180) % 360 - 180
        return np.column_stack([lat, lon]).astype(np.float32)


def speeds(track: Track) -> np.ndarray:
    """At each fix, over its neighbours and at least a few seconds; NaN for a lone fix."""
    rows = np.arange(len(track))
    joined = np.diff(track.time) <= LONGEST_STEP
    before = rows - np.concatenate([[False], joined])[: len(track)]
    after = rows + np.concatenate([joined, [False]])[: len(track)]
    before = np.minimum(before, track.time.searchsorted(track.time - 2 * SECOND))
    after = np.maximum(after, track.time.searchsorted(track.time + 2 * SECOND, "right") - 1)
    seconds = (track.time[after] - track.time[before]) / SECOND
    return distance(track, before, after) / np.where(seconds > 0, seconds, np.nan)


def outline(track: Track) -> np.ndarray:
    """Lat and lon of a coarse copy, with a row of NaN after each line."""
    metres = Odometer(track).at(track.time)
    lines = [np.empty((0, 2))]
    for rows in pieces(track.time, LONGEST_STEP // 4):
        kept = rows.start + _ends_of_runs(metres[rows] // _OUTLINE_SPACING_M)
        if metres[kept[-1]] - metres[kept[0]] > _OUTLINE_SPACING_M:
            lines += [np.column_stack([track.lat[kept], track.lon[kept]]), np.full((1, 2), np.nan)]
    return np.concatenate(lines)
