"""What a person's own labelled routes say about a new leg."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tmgui.core.units import DAY, HOUR, MINUTE

# How many labelled legs have each mode: at all, within hours and within days of this leg; and how
# much of its route they cover.
CLUES = ("habit", "same day", "same week", "same streets")

_CELL_DEGREES = 0.0015  # about 170 m
_FADING = (np.inf, 12 * HOUR, 7 * DAY)
_SAME_TRIP = 10 * MINUTE  # the next leg of a trip is seldom of the same mode


@dataclass(frozen=True, eq=False)
class Route:
    start: int
    end: int
    mode: str
    points: np.ndarray  # lat and lon, evenly spaced

    @cached_property
    def cells(self) -> np.ndarray:
        return _cells(self.points)


def _cells(points: np.ndarray) -> np.ndarray:
    lat, lon = points.T.astype(float)
    east = lon * np.cos(np.radians(lat.round()))
    return np.unique(east // _CELL_DEGREES * 1e6 + lat // _CELL_DEGREES)


class History:
    def __init__(
        self, routes: Sequence[Route], classes: Sequence[str], stand_ins: Mapping[str, str]
    ) -> None:
        """A route whose mode is not among the classes counts for its stand-in, if it has one."""
        columns = {mode: column for column, mode in enumerate(classes)}
        columns = {mode: columns[other] for mode, other in stand_ins.items()} | columns
        routes = [route for route in routes if route.mode in columns and len(route.points)]
        cells = [route.cells for route in routes]
        self._classes = len(classes)
        self._modes = np.array([columns[route.mode] for route in routes], int)
        self._starts, self._ends = np.array([(r.start, r.end) for r in routes]).reshape(-1, 2).T
        every = np.concatenate([np.empty(0), *cells])
        order = every.argsort()
        self._cells = every[order]
        self._owners = np.repeat(np.arange(len(routes)), np.array([*map(len, cells)], int))[order]

    def clues(self, points: np.ndarray, span: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        """A row of CLUES for each class. Labels that touch the span `hidden` are not looked at."""
        usable = (self._ends <= hidden[0]) | (self._starts >= hidden[1])
        cells = _cells(points)
        first, last = self._cells.searchsorted(cells), self._cells.searchsorted(cells, "right")
        cell = np.repeat(np.arange(len(cells)), last - first)
        owner = self._owners[np.arange(len(cell)) + (last - np.cumsum(last - first))[cell]]
        covered = np.zeros((self._classes, max(1, len(cells))))
        covered[self._modes[owner[usable[owner]]], cell[usable[owner]]] = 1
        apart = np.maximum(self._starts - span[1], span[0] - self._ends)
        others = usable & (apart >= _SAME_TRIP)
        modes, apart = self._modes[others], apart[others]
        counts = [np.bincount(modes, np.exp(-apart / time), self._classes) for time in _FADING]
        return np.column_stack([*np.log1p(counts), covered.mean(1)])
