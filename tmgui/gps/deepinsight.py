"""DeepInsight: give each feature a pixel, so that features that behave alike lie together."""

from dataclasses import dataclass

import numpy as np

from tmgui.core.errors import TmguiError

_PERPLEXITY = 50


@dataclass(frozen=True, eq=False)
class Layout:
    points: np.ndarray  # each feature's place in the t-SNE plane
    hull: np.ndarray  # the corners of their convex hull
    rectangle: np.ndarray  # the corners of the smallest rectangle around it
    pixels: np.ndarray  # each feature's pixel, counted row by row


def fit_layout(scaled: np.ndarray, size: int, seed: int) -> Layout:
    """Lay out the columns of `scaled`, which has a row for each training leg."""
    # Only training needs these, and they take a second to import.
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial import ConvexHull
    from scipy.spatial.distance import cdist
    from sklearn.manifold import TSNE

    features = scaled.shape[1]
    if features > size * size:
        raise TmguiError(f"{features} features do not fit in an image of {size} x {size}")
    embedding = TSNE(
        perplexity=min(_PERPLEXITY, features - 1),
        metric="cosine",
        init="random",
        max_iter=500,
        random_state=seed,
    )
    points = embedding.fit_transform(scaled.T).astype(float)
    hull = points[ConvexHull(points, qhull_options="QJ").vertices]
    rotation = _tightest_rotation(hull)
    upright = points @ rotation
    low, high = upright.min(0), upright.max(0)
    corners = np.array([low, (high[0], low[1]), high, (low[0], high[1])])
    wanted = (upright - low) / np.maximum(high - low, 1e-9) * (size - 1)
    grid = np.indices((size, size)).reshape(2, -1).T
    pixels = linear_sum_assignment(cdist(wanted, grid, "sqeuclidean"))[1]
    return Layout(points, hull, corners @ rotation.T, pixels)


def _tightest_rotation(hull: np.ndarray) -> np.ndarray:
    """The smallest enclosing rectangle has a side along one of the hull's edges."""
    x, y = (np.roll(hull, 1, axis=0) - hull).T
    angles = np.arctan2(y, x)
    cos, sin = np.cos(angles), np.sin(angles)
    rotations = np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1)
    return rotations[np.ptp(hull @ rotations, axis=1).prod(1).argmin()]
