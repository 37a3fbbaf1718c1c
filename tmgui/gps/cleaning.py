"""Leaving out the fixes that say where the person was not."""

import numpy as np

from tmgui.core.runs import run_edges
from tmgui.core.track import Track
from tmgui.core.units import MINUTE, SECOND
from tmgui.gps.geometry import distance, step_lengths

LONGEST_STEP = 20 * MINUTE  # a longer time between two fixes is a gap

_WORST_ACCURACY_M = 300
_IMPOSSIBLE_SPEED = 400.0
_SPIKE_M = 50
_LONGEST_SPIKE = 5  # fixes
_JUMP_SPEED = 45.0
_UNDERGROUND_SPEED = 8.0


def cleaned(track: Track) -> Track:
    vague = track.accuracy > _WORST_ACCURACY_M
    if vague.any() and not vague.all():
        track = track[~vague]
    for wrong in (_spikes, _stale):
        if len(track) > 2 and len(rows := wrong(track)):
            keep = np.ones(len(track), bool)
            keep[rows] = False
            track = track[keep]
    return track


def _spikes(track: Track) -> np.ndarray:
    """A few fixes that leap away and leap back, or an end that cannot be reached in time."""
    lengths = step_lengths(track)
    odometer = np.concatenate([[0], np.cumsum(lengths)])
    leaps = np.flatnonzero(lengths > _SPIKE_M)
    durations = np.diff(track.time)
    pace = np.concatenate(
        [[0], lengths / durations, [0]]
    )  # shifted by one, so pace[i] led to fix i
    found = []
    for count in range(1, _LONGEST_SPIKE + 1):
        before = leaps[leaps + count < len(lengths)]
        before = before[lengths[before + count] > _SPIKE_M]
        if not len(before):
            continue
        after = before + count + 1
        leap = np.minimum(lengths[before], lengths[after - 1])
        wander = odometer[after - 1] - odometer[before + 1]
        away = track.time[after] - track.time[before]
        returns = leap > 3 * np.maximum(distance(track, before, after), wander) + _SPIKE_M
        # A real turn-around, logged sparsely, is no faster than the travel on either side of it.
        returns &= (odometer[after] - odometer[before]) / away > 2 * np.minimum(
            pace[before], pace[after + 1]
        )
        brief = (away <= LONGEST_STEP) | (2 * leap > _IMPOSSIBLE_SPEED * away / SECOND)
        found.append((before[returns & brief, None] + np.arange(1, count + 1)).ravel())

    impossible = leaps[lengths[leaps] > 1000 + _IMPOSSIBLE_SPEED * durations[leaps] / SECOND]
    is_edge = np.concatenate([[True], durations > LONGEST_STEP, [True]])
    found += [impossible[is_edge[impossible]], impossible[is_edge[impossible + 2]] + 1]
    return np.concatenate(found)


def _stale(track: Track) -> np.ndarray:
    """Repeats of an old position, given away by the jump that follows them."""
    edges = run_edges(track.lat + 1j * track.lon)
    first, following = edges[:-2], edges[1:-1]
    repeated = following - first > 1
    first, following = first[repeated], following[repeated]
    jump = distance(track, first, following)
    speed = jump / (track.time[following] - track.time[following - 1]) * SECOND
    brief = track.time[following] - track.time[first] <= 2 * MINUTE
    stale = (jump > 10) & (speed > np.where(brief, 4, _JUMP_SPEED))
    # After a long run, only the repeats that the journey needed time for are doubted.
    needed = np.maximum(2 * MINUTE, jump / _UNDERGROUND_SPEED * SECOND)
    since = np.maximum(first + 1, track.time.searchsorted(track.time[following] - needed))
    doubted = [np.arange(a, b) for a, b in zip(since[stale], following[stale], strict=True)]
    return np.concatenate(doubted) if doubted else np.empty(0, int)
