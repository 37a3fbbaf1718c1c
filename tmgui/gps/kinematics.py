"""The GPS paper's point signals."""

import numpy as np

from tmgui.core.track import Track
from tmgui.core.units import SECOND
from tmgui.gps.geometry import step_bearings, step_lengths

SIGNALS = (
    *("step distance", "speed", "acceleration", "jerk"),
    *("bearing", "bearing rate", "rate of bearing rate"),
)


def point_signals(leg: Track) -> tuple[np.ndarray, np.ndarray]:
    """A row for each of SIGNALS with a value for each step, and each step's seconds.

    A rate is taken toward the next step, so it is zero at the last. Bearings are in degrees.
    """
    seconds = np.diff(leg.time) / SECOND
    signals = np.zeros((len(SIGNALS), len(seconds)))
    signals[0] = step_lengths(leg)
    signals[1] = signals[0] / seconds
    signals[4] = np.degrees(step_bearings(leg)) % 360
    for row in (2, 3, 5, 6):
        change = signals[row - 1, 1:] - signals[row - 1, :-1]
        if row == 5:
            change = (change + 180) % 360 - 180  # from 359° to 1° is a small turn
        signals[row, :-1] = change / seconds[:-1]
    return signals, seconds
