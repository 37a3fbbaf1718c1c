"""What a person's own labelled routes say about a new leg."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

CLUES = ("habit", "same route", "closest route", "same streets", "same ends")

_CELL_DEGREES = 0.0015  # about 170 m
_SAME_END_DEGREES = 0.003


@dataclass(frozen=True, eq=False)
class Route:
    start: int
    end: int
    mode: str
    points: np.ndarray  # lat and lon, evenly spaced


def _flat(points: np.ndarray) -> np.ndarray:
    """Degrees of equal length in both directions, near enough for comparing neighbours."""
    lat, lon = points.T.astype(float)
    return lon * np.cos(np.radians(lat.round())) + 1j * lat


def _cells(flat: np.ndarray) -> np.ndarray:
    return np.unique(flat.real // _CELL_DEGREES * 1e6 + flat.imag // _CELL_DEGREES)


class History:
    def __init__(
        self, routes: Sequence[Route], classes: Sequence[str], stand_ins: Mapping[str, str]
    ) -> None:
        """A route whose mode is not among the classes counts for its stand-in, if it has one."""
        routes = [
            route if route.mode in classes else replace(route, mode=stand_ins.get(route.mode, ""))
            for route in routes
        ]
        routes = [route for route in routes if route.mode in classes and len(route.points)]
        flats = [_flat(route.points) for route in routes]
        cells = [_cells(flat) for flat in flats]
        self._classes = len(classes)
        self._modes = np.array([classes.index(route.mode) for route in routes], int)
        self._spans = np.array([(route.start, route.end) for route in routes]).reshape(-1, 2)
        self._ends = np.array([flat[[0, -1]] for flat in flats]).reshape(-1, 2)
        self._sizes = np.array([len(own) for own in cells], int)
        every = np.concatenate([np.empty(0), *cells])
        order = every.argsort()
        self._cells = every[order]
        self._owners = np.repeat(np.arange(len(routes)), self._sizes)[order]

    def __len__(self) -> int:
        return len(self._modes)

    def clues(self, points: np.ndarray, since: int, until: int) -> np.ndarray:
        """A row of CLUES for each class. Labels between `since` and `until` are not looked at."""
        clues = np.zeros((self._classes, len(CLUES)))
        usable = (self._spans[:, 1] <= since) | (self._spans[:, 0] >= until)
        if not len(points) or not usable.any():
            return clues
        flat = _flat(points)
        cells = _cells(flat)
        first, last = self._cells.searchsorted(cells), self._cells.searchsorted(cells, "right")
        cell = np.repeat(np.arange(len(cells)), last - first)
        owner = self._owners[np.arange(len(cell)) + (last - np.cumsum(last - first))[cell]]
        cell, owner = cell[usable[owner]], owner[usable[owner]]

        shared = np.bincount(owner, minlength=len(self))
        likeness = shared / np.sqrt(self._sizes * len(cells))
        ends = flat[[0, -1]]
        apart = np.minimum(*(np.abs(self._ends - way).max(1) for way in (ends, ends[::-1])))
        covered = np.zeros((self._classes, len(cells)))
        covered[self._modes[owner], cell] = 1

        def count(weights: np.ndarray) -> np.ndarray:
            return np.bincount(self._modes, weights * usable, self._classes)

        clues[:, 0] = np.log1p(count(np.ones(len(self))))
        clues[:, 1] = np.log1p(10 * count(likeness**3))
        np.maximum.at(clues[:, 2], self._modes, likeness)
        clues[:, 3] = covered.mean(1)
        clues[:, 4] = np.log1p(count(apart < _SAME_END_DEGREES))
        return clues
