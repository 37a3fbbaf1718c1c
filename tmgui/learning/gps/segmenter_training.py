"""Teaching the segmenter from labelled tracks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.ndimage import maximum_filter1d
from torch import Tensor

from tmgui.core.modes import STILL
from tmgui.core.progress import Progress
from tmgui.core.runs import pieces
from tmgui.core.timeline import untangled
from tmgui.core.units import SECOND
from tmgui.gps.cleaning import LONGEST_STEP, cleaned
from tmgui.gps.geometry import unrolled
from tmgui.gps.steps import CHANNELS, STAY_REACH, STEP_S, motion, resting
from tmgui.learning import loop
from tmgui.learning.devices import pick_device
from tmgui.learning.gps.augmentation import Trip, other_phone, other_travel
from tmgui.learning.gps.examples import LabelledTrack
from tmgui.learning.gps.physics import TOP_SPEED
from tmgui.learning.gps.segmenter import Segmenter
from tmgui.learning.settings import Settings

CLASSES = [STILL, "walk", "run", "bike", "car", "bus", "tram", "subway", "train", "airplane"]
# Positions cannot tell a taxi from a car.
TAUGHT_AS = {name: name for name in CLASSES} | {"taxi": "car"}
SETTINGS = Settings(epochs=30, batch_size=16, learning_rate=4e-3, weight_decay=0.05)

_STEPS_PER_EPOCH = 100
_ROW = 512  # steps in one row of a batch
_SEPARATOR = 16  # empty steps between the trips in a row
_WRONG_LABELS = 0.05
_UNLABELLED = -1


@dataclass(frozen=True, eq=False)
class Lessons:
    """Stretches to learn from, and how often to draw each."""

    trips: list[Trip]
    chances: np.ndarray


def lessons(tracks: Sequence[LabelledTrack], shares: np.ndarray) -> Lessons:
    """`shares` is the part of all lessons that each person gives."""
    trips, chances = [], []
    for own, share in zip(tracks, shares, strict=True):
        own_trips = labelled_trips(own)
        # A long stretch fills a row by itself, so it is drawn once for each row in it.
        rows = np.array([max(1, labelled_seconds(t) / (_ROW * STEP_S)) ** 0.7 for t in own_trips])
        trips += own_trips
        chances.append(share * rows / max(rows.sum(), 1))
    chance = np.concatenate(chances)
    return Lessons(trips, chance / chance.sum())


def labelled_seconds(trip: Trip) -> float:
    return float(np.diff(trip.seconds)[trip.modes[:-1] >= 0].sum())


def labelled_trips(own: LabelledTrack) -> list[Trip]:
    track = cleaned(own.track)
    modes = np.full(len(track), _UNLABELLED)
    middles = track.time + np.diff(track.time, append=track.time[-1:]).clip(0, LONGEST_STEP) // 2
    for label in untangled(own.labels):
        if label.mode in TAUGHT_AS and not label.bad_data:
            first, last = middles.searchsorted([label.start, label.end])
            modes[first:last] = CLASSES.index(TAUGHT_AS[label.mode])
    path = unrolled(track)
    return [
        Trip(track.time[rows] / SECOND, path[rows], modes[rows])
        for rows in pieces(track.time, LONGEST_STEP)
        if (modes[rows][:-1] >= 0).sum() >= 4
    ]


def train_segmenter(
    taught: Lessons, settings: Settings, progress: Progress, stage: str
) -> Segmenter:
    torch.manual_seed(settings.seed)
    device = pick_device(settings.device)
    network = Segmenter(len(CLASSES)).to(device)
    batches = _batches(taught, settings, device)
    loop.train(network, batches, _STEPS_PER_EPOCH, settings, progress, stage, None, _objective)
    return network


def _objective(logits: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Cross-entropy that expects some labels to be wrong, so that none can pull without limit."""
    known = targets >= 0
    chance = logits.softmax(2).gather(2, targets.clamp(min=0).unsqueeze(2)).squeeze(2)
    loss = -torch.log((1 - _WRONG_LABELS) * chance + _WRONG_LABELS / logits.shape[2])
    count = known.sum().clamp(min=1)
    return (loss * known).sum() / count, (logits.argmax(2) == targets).sum() / count


def _batches(taught: Lessons, settings: Settings, device: torch.device) -> Iterator[loop.Batch]:
    random = np.random.default_rng(settings.seed)
    thresholds = np.cumsum(taught.chances)
    size = settings.batch_size * _ROW
    while True:
        inputs = np.zeros((size, CHANNELS), np.float32)
        targets = np.full(size, _UNLABELLED)
        filled = 0
        while filled < size:
            trip = taught.trips[thresholds.searchsorted(random.random() * thresholds[-1])]
            steps, wanted = _example(_excerpt(trip, random), random)
            count = min(len(steps), size - filled)
            inputs[filled : filled + count] = steps[:count]
            targets[filled : filled + count] = wanted[:count]
            filled += count + _SEPARATOR
        yield (
            torch.from_numpy(inputs).view(-1, _ROW, CHANNELS).to(device),
            torch.from_numpy(targets).view(-1, _ROW).to(device),
        )


def _excerpt(trip: Trip, random: np.random.Generator) -> Trip:
    """At most a row's length of the trip, around a labelled moment."""
    length = _ROW * STEP_S
    if trip.seconds[-1] - trip.seconds[0] <= length:
        return trip
    start = trip.seconds[random.choice(np.flatnonzero(trip.modes >= 0))] - random.random() * length
    start = np.clip(start, trip.seconds[0], trip.seconds[-1] - length)
    rows = slice(*trip.seconds.searchsorted([start, start + length]))
    return Trip(trip.seconds[rows], trip.path[rows], trip.modes[rows])


def _example(trip: Trip, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    targets = _targets(trip)
    plausible = targets != _UNLABELLED
    trip = other_travel(trip, CLASSES, random)
    moving = plausible & (targets != CLASSES.index(STILL))
    targets[moving] = trip.modes[_fix_of_step(trip, len(targets))][moving]
    return motion(*other_phone(trip, random)), targets


def _fix_of_step(trip: Trip, count: int) -> np.ndarray:
    middles = trip.seconds[0] + (np.arange(count) + 0.5) * STEP_S
    return (trip.seconds.searchsorted(middles) - 1).clip(0, max(0, len(trip.seconds) - 2))


def _targets(trip: Trip) -> np.ndarray:
    """The labels, but for stays inside them and speeds that their mode cannot reach."""
    rest = resting(trip.seconds, trip.path)
    targets = trip.modes[_fix_of_step(trip, len(rest))]
    middles = trip.seconds[0] + (np.arange(len(rest)) + 0.5) * STEP_S
    before, after = (np.interp(middles + shift, trip.seconds, trip.path) for shift in (-60, 60))
    limits = np.array([TOP_SPEED[mode] for mode in CLASSES])
    targets[np.abs(after - before) / 120 > limits[targets]] = _UNLABELLED
    near_rest = maximum_filter1d(rest, 2 * STAY_REACH - 5) & (targets == _UNLABELLED)
    targets[near_rest | maximum_filter1d(rest, STAY_REACH)] = CLASSES.index(STILL)
    return targets
