"""Scoring the whole GPS pipeline."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from tmgui.core.errors import TmguiError
from tmgui.core.legs import Label
from tmgui.core.progress import Progress, Step
from tmgui.core.units import MINUTE
from tmgui.gps.cleaning import cleaned
from tmgui.learning.classifier import Classifier
from tmgui.learning.gps import pooling, segmenter_training
from tmgui.learning.gps.examples import LabelledTrack, routes_of
from tmgui.learning.gps.lessons import labelled_trips, lessons
from tmgui.learning.gps.model import Evidence, GpsModel
from tmgui.learning.gps.segmentation import Segmentation
from tmgui.learning.gps.training import Judged, fit_weights
from tmgui.learning.scores import Result, Score

_CALIBRATION_BINS = 10
_QUEUE_SHARE = 0.25
_SEGMENTER_EPOCHS = 20
_RULED_OUT = -50.0


def whole_days(model: GpsModel, people: Iterable[LabelledTrack], progress: Progress) -> Result:
    """The model finds and names legs with no help; those that labels cover are then scored."""
    parts, modes = [], []
    for own in people:
        progress(Step(f"Scoring {own.person}"))
        evidence, own_modes = model.labelled_travel(cleaned(own.track), own.labels)
        parts.append(evidence)
        modes += own_modes
    if not modes:
        raise TmguiError("no labelled travel was found to score")
    evidence, truth, classes = Evidence.join(parts), np.array(modes), np.array(model.classes)
    minutes = np.diff(evidence.spans).ravel() / MINUTE
    chances = softmax(model.scores(evidence), axis=1)
    answers, confidence = classes[chances.argmax(1)], chances.max(1)
    wrong = answers != truth
    first_shown = np.argsort(confidence)[: round(_QUEUE_SHARE * len(truth))]
    caught = wrong[first_shown].sum() / max(1, wrong.sum())
    notes = [
        f"{len(truth):,} legs of travel, of which {1 - wrong.mean():.1%} are right.",
        f"Expected calibration error: {_calibration_error(confidence, ~wrong):.3f}.",
        f"The least sure {_QUEUE_SHARE:.0%} hold {caught:.1%} of the wrong legs.",
    ]
    for name in evidence.clues:
        without = replace(model, weights=model.weights | {name: 0.0}).scores(evidence).argmax(1)
        accuracy = Score.of(truth, classes[without], minutes).accuracy
        notes.append(f"Accuracy with no weight on {name}: {accuracy:.2%}.")
    score = Score.of(truth, answers, minutes)
    return Result("Whole days, boundaries unknown", [score], "minutes", tuple(notes))


def _calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def in_context(
    people: Sequence[LabelledTrack],
    legs: Sequence[tuple[str, Label]],
    parts: tuple[np.ndarray, np.ndarray, np.ndarray],
    classifier: Classifier,
    seed: int,
    progress: Progress,
) -> Score:
    """Known boundaries, with everything else that the pipeline uses.

    `legs` are people's labels, and `parts` their training, validation and test rows. Only training
    labels teach the segmenter or count as history; validation labels fit the weights.
    """
    training, validation, test = parts
    owners = np.array([person for person, _ in legs])
    taught = [
        replace(own, labels=[legs[row][1] for row in training if owners[row] == own.person])
        for own in people
    ]
    settings = replace(segmenter_training.SETTINGS, epochs=_SEGMENTER_EPOCHS, seed=seed)
    drawn = lessons([labelled_trips(own) for own in taught], [], seed)
    segmenter = segmenter_training.train_segmenter(
        drawn, settings, progress, "Training the segmenter"
    )
    model = GpsModel([segmenter], classifier, {}, {})

    found, order = [], []
    for done, own in enumerate(taught):
        progress(Step("Gathering context", done, len(taught)))
        rows = np.flatnonzero(owners == own.person).tolist()
        rows.sort(key=lambda row: legs[row][1].start)
        track = cleaned(own.track)
        segmentation = Segmentation(model.segmenters, track)
        opinions = [segmentation.opinion(legs[row][1].start, legs[row][1].end) for row in rows]
        # Where the segmenter has nothing to say it says so evenly, and the leg is still scored.
        even = dict.fromkeys(classifier.classes, 1 / len(classifier.classes))
        opinions = [replace(leg, probabilities=leg.probabilities or even) for leg in opinions]
        evidence = model.evidence(own.track, opinions)
        found.append(model.with_history(evidence, track, routes_of(own.labels, track)))
        order += rows
    evidence = Evidence.join(found).of_rows(np.argsort(order))
    allowed = np.isin(model.classes, classifier.classes)
    evidence.clues[pooling.PHYSICS][:, ~allowed] = _RULED_OUT
    truth = np.array([model.classes.index(str(label.mode)) for _, label in legs])
    judged = Judged(evidence.of_rows(validation).clues, truth[validation], np.ones(len(validation)))
    scores = replace(model, weights=fit_weights([judged])).scores(evidence.of_rows(test))
    classes = np.array(model.classes)
    return Score.of(classes[truth[test]], classes[scores.argmax(1)])
