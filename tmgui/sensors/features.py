"""The sensor paper's 37 statistical features (its Table 3)."""

import numpy as np

from tmgui.core.recording import ACCELERATION, CHANNELS, ROTATION, SPEED
from tmgui.sensors.resampling import RATE

SECONDS = 2  # the paper's feature models see two seconds, each described by itself
FEATURE_WINDOW = SECONDS * RATE

_HIGHEST_HZ = 15
_LEVELS = ("mean", "std", "min", "5th percentile", "95th percentile", "max")
_SHAPE = ("skewness", "kurtosis")
_CHANGES = ("mean increase", "max increase", "mean decrease", "max decrease")
_COMPONENTS = tuple(f"at {hertz} Hz" for hertz in range(1, _HIGHEST_HZ + 1))
NAMES = (
    *(f"speed {name}" for name in _LEVELS),
    *(f"acceleration {name}" for name in (*_LEVELS, *_SHAPE, *_COMPONENTS, *_CHANGES)),
    *(f"rotation {name}" for name in ("mean", "std", *_SHAPE)),
)
WINDOW_NAMES = tuple(f"{name}, second {n + 1}" for n in range(SECONDS) for name in NAMES)


def features_of(windows: np.ndarray) -> np.ndarray:
    """A column for each of WINDOW_NAMES. What was not recorded counts as zero."""
    seconds = np.nan_to_num(windows.reshape(-1, RATE, len(CHANNELS))).astype(np.float64)
    acceleration = np.linalg.norm(seconds[..., ACCELERATION], axis=2)
    rotation = np.linalg.norm(seconds[..., ROTATION], axis=2)
    change = np.diff(acceleration)
    columns = [
        *_levels(seconds[..., SPEED]),
        *_levels(acceleration),
        *_shape(acceleration),
        *np.abs(np.fft.rfft(acceleration)[:, 1 : _HIGHEST_HZ + 1].T) * 2 / RATE,
        *_rises(change),
        *_rises(-change),
        rotation.mean(1),
        rotation.std(1),
        *_shape(rotation),
    ]
    return np.stack(columns, 1).reshape(len(windows), len(WINDOW_NAMES)).astype(np.float32)


def _levels(signal: np.ndarray) -> list[np.ndarray]:
    return [signal.mean(1), signal.std(1), *np.percentile(signal, [0, 5, 95, 100], axis=1)]


def _shape(signal: np.ndarray) -> list[np.ndarray]:
    spread = np.maximum(signal.std(1, keepdims=True), 1e-6)
    standard = (signal - signal.mean(1, keepdims=True)) / spread
    squared = standard * standard
    return [(squared * standard).mean(1), (squared * squared).mean(1) - 3]


def _rises(change: np.ndarray) -> list[np.ndarray]:
    rises = np.maximum(change, 0)
    return [rises.sum(1) / np.maximum((change > 0).sum(1), 1), rises.max(1)]
