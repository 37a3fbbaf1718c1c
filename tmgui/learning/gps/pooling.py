"""Weighing the evidence about a leg. Each mode's score is a weighted sum of a few clues."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import softmax

from tmgui.core.modes import STILL
from tmgui.core.units import HOUR, MINUTE
from tmgui.gps.history import CLUES, History

SEGMENTER, CLASSIFIER, PHYSICS, COMPANY = "segmenter", "classifier", "physics", "nearby legs"
COMPANY_REACH = 24 * HOUR

_DOUBT = 0.003  # neither network may rule a mode out alone
_COMPANY_FADES = 12 * HOUR
_FULL_VOICE = 20 * MINUTE
_NOT_VEHICLES = (STILL, "walk", "run", "airplane")

# By the clue's name, a row for each leg and a column for each class.
Clues = dict[str, np.ndarray]


def weighed(clues: Clues, weights: Mapping[str, float]) -> np.ndarray:
    """A clue with no fitted weight counts as it stands."""
    return np.sum([weights.get(name, 1.0) * clue for name, clue in clues.items()], axis=0)


def network_clues(segmenter: np.ndarray, classifier: np.ndarray) -> Clues:
    """From probabilities, with NaN for a mode that one network lacks: there the other speaks."""

    def completed(own: np.ndarray, other: np.ndarray) -> np.ndarray:
        borrowed = np.where(np.isnan(own), np.nan_to_num(other), 0)
        return np.nan_to_num(own) * (1 - borrowed.sum(1, keepdims=True)) + borrowed

    return {
        SEGMENTER: np.log(completed(segmenter, classifier).clip(0) + _DOUBT),
        CLASSIFIER: np.log(completed(classifier, segmenter).clip(0) + _DOUBT),
    }


def first_impression(clues: Clues) -> np.ndarray:
    """Probabilities from each leg alone."""
    return softmax(0.6 * clues[SEGMENTER] + 0.4 * clues[CLASSIFIER] + clues[PHYSICS], axis=1)


def company(
    classes: Sequence[str], spans: np.ndarray, chances: np.ndarray, observed: np.ndarray
) -> np.ndarray:
    """Whoever drove there mostly drives back: each vehicle's use in the hours around a leg."""
    middles = spans.mean(1)
    voices = chances * (np.minimum(np.diff(spans) / _FULL_VOICE, 1) * observed[:, None])
    heard = np.zeros_like(chances)
    for apart in range(1, len(spans)):
        between = middles[apart:] - middles[:-apart]
        if between.min() > COMPANY_REACH:
            break
        nearness = (np.exp(-between / _COMPANY_FADES) * (between <= COMPANY_REACH))[:, None]
        heard[apart:] += nearness * voices[:-apart]
        heard[:-apart] += nearness * voices[apart:]
    return _among(np.log(heard + 0.5), chances, ~np.isin(classes, _NOT_VEHICLES))


def history_clues(
    classes: Sequence[str],
    history: History,
    routes: Sequence[np.ndarray],
    hidden: np.ndarray,
    chances: np.ndarray,
) -> Clues:
    """`hidden` has, for each leg, the span whose labels it may not see."""
    found = np.zeros((len(routes), len(classes), len(CLUES)))
    for row, (route, span) in enumerate(zip(routes, hidden.tolist(), strict=True)):
        found[row] = history.clues(route, *span)
    moving = np.array(classes) != STILL
    return {name: _among(found[..., k], chances, moving) for k, name in enumerate(CLUES)}


def _among(clue: np.ndarray, chances: np.ndarray, modes: np.ndarray) -> np.ndarray:
    """Make a clue choose only among some modes, and say nothing for or against the others."""
    shares = chances[:, modes] + 1e-9
    average = (clue[:, modes] * shares).sum(1, keepdims=True) / shares.sum(1, keepdims=True)
    return np.where(modes, clue - average, 0)
