"""Timed accelerometer and gyroscope samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tmgui.core.units import SECOND

ACCELERATION = slice(0, 3)
ROTATION = slice(3, 6)
SPEED = 6
CHANNELS = ("ax", "ay", "az", "gx", "gy", "gz", "speed")
_LONGEST_STEP = 3 * SECOND


@dataclass(frozen=True, eq=False)
class SensorRecording:
    """Samples in strictly rising order of time, at the rate at which they were recorded.

    Acceleration is in m/s² with Android's signs, and holds gravity unless the file had none.
    Rotation is in rad/s and speed in m/s; both are NaN where they were not recorded.
    """

    time: np.ndarray  # float64, UTC milliseconds; from 0 if the recording has no clock
    samples: np.ndarray  # float32, a column for each of CHANNELS

    @classmethod
    def join(cls, parts: Sequence["SensorRecording"]) -> "SensorRecording":
        """All samples in order of time. Where two share a time, the earlier part's stays."""
        if not parts:
            return cls(np.empty(0), np.empty((0, len(CHANNELS)), np.float32))
        time = np.concatenate([part.time for part in parts])
        joined = cls(time, np.concatenate([part.samples for part in parts]))
        if (np.diff(time) > 0).all():
            return joined
        return joined[np.unique(time, return_index=True)[1]]

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: slice | np.ndarray) -> "SensorRecording":
        return SensorRecording(self.time[rows], self.samples[rows])

    def between(self, start: float, end: float) -> "SensorRecording":
        """The samples from `start` to `end`, both included."""
        return self[self.time.searchsorted(start) : self.time.searchsorted(end, "right")]

    def distance(self) -> float:
        """Metres, by the speed, over the time for which that was recorded."""
        steps = np.diff(self.time)
        metres = self.samples[:-1, SPEED] * steps / SECOND
        return float(metres[(steps <= _LONGEST_STEP) & (metres > 0)].sum())
