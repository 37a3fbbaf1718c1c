"""A quantity over time, thinned for drawing without losing a peak or bridging a gap."""

from dataclasses import dataclass

import numpy as np

from tmgui.core.runs import run_edges
from tmgui.core.units import SECOND

_MOST_SCANNED = 100_000


@dataclass(frozen=True, eq=False)
class Peaks:
    """Groups of samples: when each begins and ends, and its least and greatest value."""

    first: np.ndarray
    last: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def grouped(self, starts: np.ndarray, stop: int) -> "Peaks":
        if not len(starts):
            return Peaks(self.first[:0], self.last[:0], self.low[:0], self.high[:0])
        return Peaks(
            self.first[starts],
            self.last[np.append(starts[1:], stop) - 1],
            np.fmin.reduceat(self.low[:stop], starts),
            np.fmax.reduceat(self.high[:stop], starts),
        )


class Series:
    def __init__(self, time: np.ndarray, values: np.ndarray, longest_step: float) -> None:
        known = np.isfinite(values)
        if not known.all():
            time, values = time[known], values[known]
        time, values = np.asarray(time, float), np.ascontiguousarray(values)
        self.longest_step = longest_step
        self._samples = self._seconds = Peaks(time, time, values, values)
        if len(time) > _MOST_SCANNED:
            starts = run_edges((time / SECOND).astype(np.int64))[:-1]
            self._seconds = self._samples.grouped(starts, len(time))

    def __len__(self) -> int:
        return len(self._samples.first)

    def at(self, time: float) -> float | None:
        """None in a gap."""
        times = self._samples.first
        after = int(times.searchsorted(time))
        rows = slice(max(after - 1, 0), after + 1)
        near = times[rows]
        if time in near or (len(near) == 2 and near[1] - near[0] <= self.longest_step):
            return float(np.interp(time, near, self._samples.low[rows]))
        return None

    def peaks(self, edges: np.ndarray) -> Peaks:
        """A group for each interval that has samples, and one sample beyond either end."""
        first, last = self._samples.first.searchsorted(edges[[0, -1]])
        level = self._seconds if last - first > _MOST_SCANNED else self._samples
        starts = level.first.searchsorted(edges)
        stop = min(starts[-1] + 1, len(level.first))
        starts = np.unique(np.append(starts, max(starts[0] - 1, 0)))
        return level.grouped(starts[starts < stop], stop)

    def joined(self, peaks: Peaks) -> np.ndarray:
        """Whether each group but the last runs on into the next."""
        return peaks.first[1:] - peaks.last[:-1] <= self.longest_step
