"""Runs of equal values in an array."""

from itertools import pairwise

import numpy as np


def run_edges(values: np.ndarray) -> np.ndarray:
    """Where each run starts, followed by the length of the array."""
    if len(values) == 0:
        return np.zeros(1, np.int64)
    return np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])


def pieces(time: np.ndarray, longest_gap: float) -> list[slice]:
    """The rows between gaps in time."""
    edges = [0, *(np.flatnonzero(np.diff(time) > longest_gap) + 1).tolist(), len(time)]
    return [slice(a, b) for a, b in pairwise(edges) if b > a]
