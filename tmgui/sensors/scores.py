"""What a model said of each window of a recording."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class WindowScores:
    start: np.ndarray  # int64, UTC milliseconds, rising
    length_ms: int
    classes: list[str]
    probabilities: np.ndarray  # float32 [window, class], calibrated

    def __len__(self) -> int:
        return len(self.start)
