"""The GPS paper's 399 features of a leg of any length."""

import warnings
from collections.abc import Sequence
from functools import cache

import numba
import numpy as np

from tmgui.core.errors import TmguiError
from tmgui.core.track import Track
from tmgui.gps import tsfel_features
from tmgui.gps.kinematics import SIGNALS, point_signals

FEWEST_FIXES = 4

_PERCENTILES = (25, 50, 75, 80, 85, 90)
_STATISTICS = ("min", "max", "mean", "median", "std", *(f"percentile {p}" for p in _PERCENTILES))
_SHAPE = ("length", "duration", "straight distance", "length over straight distance", "area")
_STOPPED_SPEED = 0.6
_LARGEST = 1e30  # stays finite in float32

NAMES = (
    *(f"{signal}: {name}" for signal in SIGNALS for name in tsfel_features.NAMES),
    *(f"{signal}: {name}" for signal in (*SIGNALS, "time step") for name in _STATISTICS),
    *(f"{signal}: top {rank}" for signal in SIGNALS[1:] for rank in (1, 2, 3)),
    *_SHAPE,
    "share of steps stopped",
)


def feature_names(further: Sequence[str] = ()) -> list[str]:
    return [*NAMES, *(f"{signal}: {name}" for name in further for signal in SIGNALS)]


def leg_fixes(track: Track, start: int, end: int) -> Track:
    """The fixes of a span. Where they are too few, points on the line between its neighbours."""
    leg = track.between(start, end)
    if len(leg) >= FEWEST_FIXES:
        return leg
    around = track[max(0, track.time.searchsorted(start) - 1) : track.time.searchsorted(end) + 1]
    time = np.linspace(start, max(end, start + FEWEST_FIXES), FEWEST_FIXES).astype(np.int64)
    lon = np.interp(time, around.time, np.unwrap(around.lon, period=360))
    return Track.of(time, np.interp(time, around.time, around.lat), lon)


def leg_features(legs: Sequence[Track], further: Sequence[str] = ()) -> np.ndarray:
    """A row for each leg, which needs FEWEST_FIXES. `further` names more of TSFEL's functions."""
    table = np.empty((len(legs), len(feature_names(further))))
    for row, leg in zip(table, legs, strict=True):
        signals, seconds = point_signals(leg)
        ordered = np.sort(np.vstack([signals, seconds]))
        from_tsfel = tsfel_features.tsfel_features(signals, ordered).ravel()
        row[: len(from_tsfel)] = from_tsfel
        _describe(signals, ordered, row[len(from_tsfel) : len(NAMES)])
        row[len(NAMES) :] = [_by_tsfel(name, signal) for name in further for signal in signals]
    return np.nan_to_num(table).clip(-_LARGEST, _LARGEST).astype(np.float32)


@numba.njit(cache=True, nogil=True)
def _percentile(ordered: np.ndarray, percent: float) -> float:
    place = (len(ordered) - 1) * percent / 100
    below = int(place)
    return ordered[below] + (place - below) * (ordered[below + 1] - ordered[below])


@numba.njit(cache=True, nogil=True)
def _describe(signals: np.ndarray, ordered: np.ndarray, out: np.ndarray) -> None:
    values = []
    for signal in ordered:
        values.extend([signal[0], signal[-1], signal.mean(), _percentile(signal, 50), signal.std()])
        for percent in _PERCENTILES:
            values.append(_percentile(signal, percent))
    for signal in ordered[1 : len(SIGNALS)]:
        values.extend([signal[-1], signal[-2], signal[-3]])
    east = north = area = stopped = 0.0
    for step in range(signals.shape[1]):
        bearing = np.radians(signals[4, step])
        across, up = signals[0, step] * np.sin(bearing), signals[0, step] * np.cos(bearing)
        area += (east * up - north * across) / 2
        east, north = east + across, north + up
        stopped += signals[1, step] < _STOPPED_SPEED
    length, straight = signals[0].sum(), np.hypot(east, north)
    values.extend([length, ordered[-1].sum(), straight, length / max(straight, 1.0), abs(area)])
    values.append(stopped / signals.shape[1])
    for column, value in enumerate(values):
        out[column] = value


def further_features() -> list[str]:
    """TSFEL's functions that are not among the paper's."""
    return sorted(_tsfel_settings().keys() - set(tsfel_features.NAMES))


@cache
def _tsfel_settings() -> dict[str, dict]:
    import tsfel  # takes seconds, and the built-in features do without it

    return {
        feature["function"].removeprefix("tsfel."): feature["parameters"] or {}
        for domain in tsfel.get_features_by_domain().values()
        for feature in domain.values()
    }


def _by_tsfel(name: str, signal: np.ndarray) -> float:
    """TSFEL's own answer, averaged if it is a series; 0 for a signal that is too short for it."""
    import tsfel

    if name not in _tsfel_settings():
        raise TmguiError(
            f"TSFEL has no feature {name!r}: choose from {', '.join(further_features())}"
        )
    settings = _tsfel_settings()[name]
    arguments = {"fs": tsfel_features.RATE} if "fs" in settings else {}
    try:
        with warnings.catch_warnings(action="ignore"):
            value = getattr(tsfel, name)(signal, **arguments)
            value = value["values"] if isinstance(value, dict) else value
            return 0.0 if value is None else float(np.mean(value))
    except (ValueError, IndexError):
        return 0.0
