"""Smoothing a sequence of class scores into runs."""

import numba
import numpy as np


@numba.njit(cache=True, nogil=True)
def best_path(scores: np.ndarray, switch_cost: np.ndarray) -> np.ndarray:
    """The classes with the highest total score, when going from i to j costs switch_cost[i, j]."""
    steps, classes = scores.shape
    came_from = np.zeros((steps, classes), np.int16)
    total = np.zeros(classes)
    extended = np.zeros(classes)
    for step in range(steps):
        for now in range(classes):
            best = now
            for before in range(classes):
                if total[before] - switch_cost[before, now] > total[best] - switch_cost[best, now]:
                    best = before
            came_from[step, now] = best
            extended[now] = total[best] - switch_cost[best, now] + scores[step, now]
        total, extended = extended, total
    path = np.empty(steps, np.int64)
    state = np.argmax(total)
    for step in range(steps - 1, -1, -1):
        path[step] = state
        state = came_from[step, state]
    return path
