"""What retraining adds to a GPS model: a shift in each mode's score near the user's own legs.

The shift fades with the distance from those legs, so travel unlike any of them is judged as
before. Nothing is forgotten, and the data that trained the model is not needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from scipy.optimize import minimize
from scipy.special import softmax

from tmgui.gps.features import NAMES

_FILE = "correction.safetensors"
# Speed, braking and turning tell modes apart; compass bearings and the logger's rate do not.
_USED = [
    NAMES.index(name)
    for name in (
        *(f"speed: percentile {p}" for p in (25, 50, 75, 90)),
        *("speed: mean", "speed: std", "speed: median_abs_deviation", "speed: top 3"),
        *(f"acceleration: percentile {p}" for p in (25, 75, 90)),
        *("acceleration: mean_abs_deviation", "jerk: median_abs_deviation"),
        *("bearing rate: median_abs_deviation", "bearing rate: mean_abs_deviation"),
        *("length", "duration", "straight distance", "length over straight distance"),
        "share of steps stopped",
    )
]
# Below these sizes, differences in each feature are noise.
_RESOLUTION = np.array(
    [*[1.0] * 4, 1, 0.5, 0.5, 3, *[0.1] * 4, 0.05, 2, 3, 2000, 1500, 2000, 2, 0.3]
)
_WIDTHS = (0.7, 1.6)
_STIFFNESS = 0.1


def _places(features: np.ndarray) -> np.ndarray:
    return np.arcsinh(features[:, _USED] / _RESOLUTION).astype(np.float32)


def _likeness(places: np.ndarray, known: np.ndarray) -> np.ndarray:
    squared = (places**2).sum(1)[:, None] + (known**2).sum(1) - 2 * places @ known.T
    return np.mean([np.exp(-squared / (2 * width**2)) for width in _WIDTHS], axis=0)


@dataclass(frozen=True, eq=False)
class Correction:
    classes: list[str]
    places: np.ndarray  # of the user's legs
    pulls: np.ndarray  # of each leg on each class

    @classmethod
    def fit(
        cls,
        classes: Sequence[str],
        features: np.ndarray,
        scores: np.ndarray,
        truth: np.ndarray,
        weights: np.ndarray,
    ) -> "Correction":
        """Kernel logistic regression on what `scores` leave unexplained. `truth` holds columns."""
        places = _places(features)
        values, vectors = np.linalg.eigh(_likeness(places, places).astype(float))
        kept = values > 1e-3 * values.mean()
        basis = vectors[:, kept] * np.sqrt(values[kept])
        wanted = np.eye(len(classes))[truth]

        def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
            amounts = flat.reshape(-1, len(classes))
            chances = softmax(scores + basis @ amounts, axis=1)
            total = _STIFFNESS / 2 * flat @ flat - weights @ np.log((chances * wanted).sum(1))
            slope = (chances - wanted) * weights[:, None]
            return total, (basis.T @ slope).ravel() + _STIFFNESS * flat

        start = np.zeros(basis.shape[1] * len(classes))
        amounts = minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
        pulls = basis / values[kept] @ amounts.reshape(-1, len(classes))
        return cls(list(classes), places, pulls.astype(np.float32))

    def shift(self, features: np.ndarray, classes: Sequence[str]) -> np.ndarray:
        shift = np.zeros((len(features), len(classes)))
        columns = [classes.index(mode) for mode in self.classes]
        shift[:, columns] = _likeness(_places(features), self.places) @ self.pulls
        return shift

    def save(self, folder: Path) -> dict[str, Any]:
        arrays = {"places": self.places, "pulls": self.pulls}
        contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        (folder / _FILE).write_bytes(safetensors.numpy.save(contiguous))
        return {"classes": self.classes}

    @classmethod
    def load(cls, folder: Path, saved: dict[str, Any]) -> "Correction":
        return cls(saved["classes"], **safetensors.numpy.load((folder / _FILE).read_bytes()))
