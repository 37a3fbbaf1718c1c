"""Making one record out of several that cover the same time."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from tmgui.core.recording import SensorRecording
from tmgui.core.track import Track
from tmgui.core.units import MINUTE, SECOND

Points = TypeVar("Points", Track, SensorRecording)

LONGEST_SILENCE = 5 * MINUTE  # after which a logger counts as off


def merged(best_first: Sequence[Points]) -> Points:
    """Each source only fills the silences of those before it.

    Two devices never agree on a position, so interleaving them would zigzag.
    """
    kind = type(best_first[0])
    silence = LONGEST_SILENCE if kind is Track else SECOND
    parts = [part for part in best_first if len(part)]
    if len(parts) < 2:
        return parts[0] if parts else best_first[0]
    first, last = np.array([(part.time[0], part.time[-1]) for part in parts]).T
    kept = []
    for rank, part in enumerate(parts):
        for better in np.flatnonzero((first[:rank] <= last[rank]) & (last[:rank] >= first[rank])):
            part = part[~_heard(parts[better].time, part.time, silence)]
        kept.append(part)
    return kind.join([kept[rank] for rank in np.argsort(first, kind="stable")])


def _heard(known: np.ndarray, times: np.ndarray, silence: int) -> np.ndarray:
    """Which of `times` lie on a known time, or between two that are close together."""
    bounded = np.concatenate([[-np.inf], known, [np.inf]])
    after = bounded.searchsorted(times)
    return (bounded[after] == times) | (bounded[after] - bounded[after - 1] <= silence)
