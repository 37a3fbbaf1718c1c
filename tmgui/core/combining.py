"""One answer from two models that watched the same time."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tmgui.core.legs import Prediction
from tmgui.core.timeline import joined, overlapping
from tmgui.core.units import SECOND

_DOUBT = 0.02  # neither model may rule a mode out alone
_SAME_BOUNDARY = 30 * SECOND  # positions place a change of mode no better than this


def agreed(first: Prediction, second: Prediction) -> Prediction:
    """The product of two opinions of one span. A mode that one lacks is one that it doubts."""
    if not first.probabilities or not second.probabilities:
        return second if second.probabilities else first
    odds = {
        mode: math.prod(each.probabilities.get(mode, 0) + _DOUBT for each in (first, second))
        for mode in (*first.probabilities, *second.probabilities)
    }
    total = sum(odds.values())
    return Prediction(first.start, first.end, {mode: odd / total for mode, odd in odds.items()})


def combined(coarse: Sequence[Prediction], fine: Sequence[Prediction]) -> list[Prediction]:
    """Legs from positions and legs from sensors, as one run. The finer boundaries win."""
    fine = [p for p in fine if p.probabilities or not overlapping(coarse, p.start, p.end)]
    if not coarse or not fine:
        return [*coarse, *fine]
    cuts = {time for p in fine for time in (p.start, p.end)}
    for time in {time for p in coarse for time in (p.start, p.end)}:
        around = overlapping(fine, time, time + 1)
        if not any(min(time - p.start, p.end - time) < _SAME_BOUNDARY for p in around):
            cuts.add(time)
    pieces = []
    for start, end in pairwise(sorted(cuts)):
        middle = (start + end) // 2
        placed, felt = (overlapping(run, middle, middle + 1) for run in (coarse, fine))
        if placed and not felt and end - start < _SAME_BOUNDARY:
            felt = overlapping(fine, start - 1, end + 1)[:1]  # the two never start quite together
        heard = [replace(p, start=start, end=end) for p in (*placed, *felt)]
        if heard:
            pieces.append(agreed(*heard) if heard[1:] else heard[0])
    return joined(pieces)
