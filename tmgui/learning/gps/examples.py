"""Labelled tracks, and which of them may not be parted by a split. Needs no torch."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tmgui.core.legs import Label
from tmgui.core.track import Track

_SHARED_PART = 0.03  # of the smaller track, before two people count as holding the same files


@dataclass(frozen=True, eq=False)
class LabelledTrack:
    person: str
    track: Track  # everything that the person recorded, labelled or not
    labels: list[Label]  # as written: they may overlap
    source: str = ""  # the data set


def families(tracks: Sequence[LabelledTrack]) -> np.ndarray:
    """A number for each track, the same for people who hold copies of each other's fixes."""
    holder: dict[tuple[int, float, float], int] = {}
    shared: Counter[tuple[int, int]] = Counter()
    for index, own in enumerate(tracks):
        sample = own.track[np.round(own.track.lat * 1e6) % 20 == 0]
        for fix in zip(sample.time.tolist(), sample.lat.tolist(), sample.lon.tolist(), strict=True):
            shared[holder.setdefault(fix, index), index] += 1
    family = np.arange(len(tracks))
    for (first, second), count in shared.items():
        if count >= max(2, _SHARED_PART * min(shared[first, first], shared[second, second])):
            family[family == family[second]] = family[first]
    return family
