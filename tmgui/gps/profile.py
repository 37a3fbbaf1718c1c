"""Legs as the boosted trees see them: pace, turns, stops, and the quarter hour on each side.

Unlike the paper's features, these are measured at even times, so they depend little on the logger.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tmgui.core.runs import run_edges
from tmgui.core.units import SECOND
from tmgui.gps.cleaning import LONGEST_STEP

_FINE_S, _COARSE_S = 4, 20
_SPEED_BANDS = np.array([0.3, 0.8, 1.7, 2.5, 4, 6, 9, 13, 17, 22, 30])
_STANDING, _CRAWLING = 0.7, 2.5
_BUS_STOP_S = (10, 40)
_CORNER = 0.6  # radians
_SILENCE_S = 30
_AROUND = ((0, 6), (0, 15), (15, 45))  # in coarse steps from the leg's end
_NONE = -1.0  # stands for the percentiles of nothing

Columns = Iterator[np.ndarray]


@dataclass(frozen=True, eq=False)
class _Rows:
    """Which leg each row of some values belongs to, so that all legs are described at once."""

    leg: np.ndarray  # never falls
    legs: int

    def __getitem__(self, rows: np.ndarray | slice) -> "_Rows":
        return _Rows(self.leg[rows], self.legs)

    def sum(self, values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.leg, values, self.legs)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.sum(values) / np.maximum(self.sum(), 1)

    def percentiles(
        self, values: np.ndarray, percents: list[int], where: np.ndarray | slice = slice(None)
    ) -> np.ndarray:
        leg, counts = self.leg[where], self[where].sum()
        # One sort of whole numbers orders each leg's values, to a ten-thousandth.
        keys = (leg << 40) + (values[where].clip(-1e7, 1e7) * 1e4).astype(np.int64)
        ordered = np.append(np.sort(keys) - (leg << 40), 0) / 1e4
        place = np.outer(percents, np.maximum(counts - 1, 0)) / 100
        first = np.cumsum(counts) - counts
        below, above = (ordered[first + each(place).astype(int)] for each in (np.floor, np.ceil))
        return np.where(counts > 0, below + place % 1 * (above - below), _NONE)


def _counted(counts: np.ndarray) -> tuple[_Rows, np.ndarray]:
    """So many rows for each leg, and the number of each row within its leg."""
    leg = np.repeat(np.arange(len(counts)), counts)
    return _Rows(leg, len(counts)), np.arange(len(leg)) - (np.cumsum(counts) - counts)[leg]


def profiles(seconds: np.ndarray, path: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """A row for each start and end in `spans`. `path` is east + i north, in metres."""
    start, end = spans.T
    columns = [
        *_logging(seconds, start, end),
        *_motion(seconds, path, start, np.maximum(end, start + 1)),
        *_surroundings(seconds, path, start, -1),
        *_surroundings(seconds, path, end, 1),
    ]
    return np.ascontiguousarray(np.vstack(columns).T, np.float32)


def _logging(seconds: np.ndarray, start: np.ndarray, end: np.ndarray) -> Columns:
    first = (seconds.searchsorted(start, "right") - 1).clip(0)
    rows, number = _counted((seconds.searchsorted(end).clip(max=len(seconds) - 1) - first).clip(0))
    fix = first[rows.leg] + number
    waits = np.maximum(seconds[fix + 1] - seconds[fix], 3)  # finer ones would only name the logger
    yield rows.percentiles(waits, [50, 100])
    yield rows.sum(waits * (waits > _SILENCE_S)) / (rows.sum(waits) + 1)


def _motion(seconds: np.ndarray, path: np.ndarray, start: np.ndarray, end: np.ndarray) -> Columns:
    duration = end - start
    straight = np.abs(np.interp(end, seconds, path) - np.interp(start, seconds, path))
    yield from (duration, straight, straight / duration)
    for spacing in (_FINE_S, _COARSE_S):
        counts = np.maximum(2, duration // spacing).astype(int)
        rows, number = _counted(counts + 1)
        step = (duration / counts)[rows.leg]
        places = np.interp(start[rows.leg] + number * step, seconds, path)
        later = np.flatnonzero(number)
        rows, step = rows[later], step[later]
        velocity = (places[later] - places[later - 1]) / step
        speed = np.abs(velocity)
        length = rows.sum(speed * step)
        kilometres = length / 1000 + 0.1
        yield from (length, straight / (length + 1))
        yield from _pace(rows, speed)
        yield from _changes(rows, velocity, speed, step, kilometres)
        if spacing == _FINE_S:
            yield from _stops(rows, speed, step, kilometres, _STANDING)
            yield from _stops(rows, speed, step, kilometres, _CRAWLING)


def _pace(rows: _Rows, speed: np.ndarray) -> Columns:
    mean = rows.mean(speed)
    yield from (mean, np.sqrt(rows.mean((speed - mean[rows.leg]) ** 2)))
    yield rows.percentiles(speed, [5, 25, 50, 75, 90, 98])
    yield rows.percentiles(speed, [25, 50, 75], speed > 1.5)
    bands = len(_SPEED_BANDS) + 1
    counts = np.bincount(
        rows.leg * bands + _SPEED_BANDS.searchsorted(speed), None, rows.legs * bands
    )
    yield counts.reshape(-1, bands).T / rows.sum()


def _changes(
    rows: _Rows, velocity: np.ndarray, speed: np.ndarray, step: np.ndarray, kilometres: np.ndarray
) -> Columns:
    earlier = np.flatnonzero(np.diff(rows.leg) == 0)
    rows, step, before, after = rows[earlier], step[earlier], speed[earlier], speed[earlier + 1]
    acceleration, through = (after - before) / step, np.minimum(before, after)
    angle = np.abs(np.angle(velocity[earlier + 1] * velocity[earlier].conj()))
    moving = through > 1
    corner = moving & (angle > _CORNER)
    yield from (rows.mean(np.abs(acceleration)), rows.sum(corner) / kilometres)
    yield rows.percentiles(acceleration, [2, 10, 90, 98])
    yield rows.percentiles(angle, [25, 50, 90], moving)
    yield rows.percentiles(angle * through / step, [50, 90, 99], moving)
    yield rows.percentiles(through, [50, 90], corner)


def _stops(
    rows: _Rows, speed: np.ndarray, step: np.ndarray, kilometres: np.ndarray, limit: float
) -> Columns:
    """A bus stops briefly and often, whatever the traffic lights say."""
    first = run_edges(2 * rows.leg + (speed < limit))[:-1]
    runs, top = rows[first], np.maximum.reduceat(speed, first)
    seconds, metres = np.add.reduceat(step, first), np.add.reduceat(speed * step, first)
    stop = top < limit
    yield rows.mean(speed < limit)
    for least, most in ((0, np.inf), _BUS_STOP_S, (_BUS_STOP_S[1], np.inf)):
        yield runs.sum(stop & (seconds > least) & (seconds <= most)) / kilometres
    yield runs.percentiles(seconds, [50, 90], stop)
    yield runs.percentiles(metres, [25, 50, 90], ~stop)
    yield runs.percentiles(top, [25, 50, 75], ~stop)


def _surroundings(seconds: np.ndarray, path: np.ndarray, edge: np.ndarray, side: int) -> Columns:
    """A bus ride starts after a walk and a wait, and a drive at the door."""
    times = edge[:, None] + side * _COARSE_S * np.arange(_AROUND[-1][1] + 1)
    places = np.interp(times, seconds, path)
    fix, bounds = seconds.searchsorted(times[:, 1:]), np.concatenate([[-np.inf], seconds, [np.inf]])
    recorded = bounds[fix + 1] - bounds[fix] <= LONGEST_STEP / SECOND
    speeds = np.abs(np.diff(places)) / _COARSE_S
    for near, far in _AROUND:
        seen = recorded[:, near:far]
        rows, speed = _Rows(seen.nonzero()[0], len(edge)), speeds[:, near:far][seen]
        yield from (seen.mean(1), rows.mean(speed < 0.4), rows.percentiles(speed, [50, 95]))
        yield np.where(seen.any(1), np.abs(places[:, far] - places[:, near]), _NONE)
