"""Cutting a recording into the short windows that are classified."""

from dataclasses import dataclass

import numpy as np

from tmgui.core.recording import ACCELERATION, CHANNELS, SensorRecording
from tmgui.core.runs import pieces
from tmgui.core.units import SECOND
from tmgui.sensors.resampling import ABSURD, LONGEST_DROPOUT_MS, STEP_MS, resample

WINDOW = 64  # samples, so 1.28 s
SLOWEST_RATE = 20

_RATE_TOLERANCE = 0.75  # a phone that is asked for 20 Hz may give only 16


@dataclass(frozen=True, eq=False)
class Windows:
    start: np.ndarray  # int64, UTC milliseconds
    samples: np.ndarray  # float32 [window, sample at 50 Hz, channel]


def windows_of(recording: SensorRecording, length: int = WINDOW) -> Windows:
    """Windows end to end, wherever acceleration was recorded fast enough and without a break."""
    usable = (np.abs(recording.samples[:, ACCELERATION]) < ABSURD).all(1)
    if not usable.all():
        recording = recording[usable]
    length_ms = length * STEP_MS
    fewest = int(_RATE_TOLERANCE * SLOWEST_RATE * length_ms / SECOND)
    starts, samples = [np.empty(0)], [np.empty((0, length, len(CHANNELS)), np.float32)]
    for rows in pieces(recording.time, LONGEST_DROPOUT_MS):
        if rows.stop - rows.start < fewest:
            continue
        stretch = recording[rows]
        even = resample(stretch)
        count = len(even) // length
        edges = stretch.time[0] + length_ms * np.arange(count + 1)
        dense = np.diff(stretch.time.searchsorted(edges)) >= fewest
        starts.append(edges[:-1][dense])
        samples.append(even[: count * length].reshape(count, length, len(CHANNELS))[dense])
    return Windows(np.floor(np.concatenate(starts)).astype(np.int64), np.concatenate(samples))


def why_no_windows(recording: SensorRecording, length_ms: int) -> str:
    """The reason, for the user, that a part of a recording was not classified."""
    duration = float(recording.time[-1] - recording.time[0]) if len(recording) else 0.0
    rate = (len(recording) - 1) * SECOND / duration if duration else SLOWEST_RATE
    if rate < _RATE_TOLERANCE * SLOWEST_RATE:
        return f"recorded at {rate:.2g} Hz, and telling modes apart needs {SLOWEST_RATE} Hz"
    return f"too short: telling modes apart needs {length_ms / SECOND:g} s of unbroken acceleration"
