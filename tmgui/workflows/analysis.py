"""Keeping a library's predictions up to date."""

from collections.abc import Iterator, Sequence

import numpy as np

from tmgui.core.legs import Leg
from tmgui.core.modes import STILL
from tmgui.core.progress import Progress, Step, quiet
from tmgui.core.timeline import clipped, joined, with_prediction
from tmgui.core.track import Track
from tmgui.core.units import DAWN, DAY, DUSK, HOUR, SECOND
from tmgui.gps.cleaning import cleaned
from tmgui.gps.history import Route
from tmgui.library.store import Library
from tmgui.workflows.diary import refresh, store_legs
from tmgui.workflows.loading import Models
from tmgui.workflows.models import find_model
from tmgui.workflows.predicting import judge, labelled_routes, predict

# A batch ends at whichever comes first. It keeps memory flat, and an edit's wait for the lock short.
_POINTS_PER_BATCH = 150_000
_CHUNKS_PER_BATCH = 300


def warm_up(library: Library, progress: Progress = quiet) -> str:
    """Load the active models, and return the name of the device that they run on."""
    from tmgui.learning.devices import device_name

    models = Models.of(library)
    line = np.linspace(0, 0.01, 100)
    models.gps.predict(Track.of(np.arange(100) * 5 * SECOND, line, line))
    _ = models.sensor
    return device_name()


def analyse(
    library: Library,
    person: str | None = None,
    within: tuple[int, int] = (DAWN, DUSK),
    model: str | None = None,
    progress: Progress = quiet,
) -> int:
    """Predict what is new or out of date, and return the number of legs found.

    Each batch is stored as it is done, so a run that is stopped goes on where it was.
    """
    if model is not None:
        find_model(library, model)
    plans = []
    for name in library.chosen_people(person):
        models = Models.of(library, name, model)
        library.stale.mark_unless_analysed_with(name, models.fingerprint)
        revision = library.stale.revision(name)
        plans.append((name, models, revision, list(_batches(library, name, within))))
    total = sum(points for *_, batches in plans for *_, points in batches)
    done = found = 0
    for name, models, revision, batches in plans:
        routes = labelled_routes(library, name) if batches else []
        for start, end, points in batches:
            progress(Step("Analysing", done, total))
            found += _analyse_range(library, name, models, routes, start, end)
            library.stale.clear(name, start, end, revision)
            done += points
        library.stale.clear(name, *within, revision)
    return found


def _batches(
    library: Library, person: str, within: tuple[int, int]
) -> Iterator[tuple[int, int, int]]:
    """The start, end and number of points of each piece of work, in order."""
    ranges: list[list[int]] = []
    for start, end in library.stale.ranges(person, *within):
        if ranges and start <= ranges[-1][1] + DAY:
            ranges[-1][1] = max(end, ranges[-1][1])
        else:
            ranges.append([start, end])
    for start, end in ranges:
        points = chunks = 0
        for first, _, count in library.sources.coverage(person, start, end).tolist():
            if (points >= _POINTS_PER_BATCH or chunks >= _CHUNKS_PER_BATCH) and first > start:
                yield start, first, points
                start, points, chunks = first, 0, 0
            points, chunks = points + count, chunks + 1
        yield start, end, points


def _analyse_range(
    library: Library, person: str, models: Models, routes: Sequence[Route], start: int, end: int
) -> int:
    start, end = _widened(library, person, start, end)
    recording = library.sources.recording(person, start, end)
    found = predict(models, _in_context(library, person, start, end), recording, routes)
    with library.transaction():
        # A boundary may have moved a little: the sliver that this leaves joins its old neighbour.
        old = library.predictions.between(person, start - 1, end + 1)
        predictions = joined(
            clipped(old, DAWN, start) + clipped(found, start, end) + clipped(old, end, DUSK)
        )
        start = min([start, *(p.start for p in old)])
        end = max([end, *(p.end for p in old)])
        library.predictions.replace(person, start, end, predictions)
        refresh(library, person, start, end, keep_verdicts=False)
    for label in library.labels.between(person, start, end):
        if label.mode is None:
            _judge_pieces(library, person, models, routes, label.start, label.end)
    return len(predictions)


def _in_context(library: Library, person: str, start: int, end: int) -> Track:
    """The legs of the day before and the day after are evidence too."""
    return cleaned(library.sources.track_around(person, start - DAY, end + DAY))


def _widened(library: Library, person: str, start: int, end: int) -> tuple[int, int]:
    """Reach across the gap on each side, and on to the far end of the leg or stay found there.

    New data can lengthen that leg, and the result then joins the old with no seam.
    """
    before, after = (
        library.sources.last_before(person, start),
        library.sources.first_from(person, end),
    )
    start, end = start if before is None else before, end if after is None else after
    earlier = library.predictions.between(person, start - 3 * HOUR, start + 1)
    later = library.predictions.between(person, end - 1, end + 3 * HOUR)
    start = next(
        (p.start for p in earlier[::-1] if p.mode == STILL),
        min([start, *(p.start for p in earlier)]),
    )
    end = next((p.end for p in later if p.mode == STILL), max([end, *(p.end for p in later)]))
    return start, end


def reclassify(
    library: Library, person: str, start: int, end: int, progress: Progress = quiet
) -> None:
    """Classify, each as a whole, the unlabelled pieces that an edit of this range left."""
    models = Models.of(library, person)
    _judge_pieces(library, person, models, labelled_routes(library, person), start - 1, end + 1)


def _judge_pieces(
    library: Library, person: str, models: Models, routes: Sequence[Route], start: int, end: int
) -> None:
    def pieces() -> list[Leg]:
        predicted = {(p.start, p.end) for p in library.predictions.between(person, start, end)}
        legs = library.legs.between(person, start, end)
        return [leg for leg in legs if not leg.reviewed and (leg.start, leg.end) not in predicted]

    spans = [(leg.start, leg.end) for leg in pieces()]
    if not spans:
        return
    first, last = spans[0][0], spans[-1][1]
    track = _in_context(library, person, first, last)
    recording = library.sources.recording(person, first, last)
    verdicts = dict(zip(spans, judge(models, track, recording, spans, routes), strict=True))
    with library.transaction():
        for leg in pieces():  # the user may have edited on while the model thought
            if verdict := verdicts.get((leg.start, leg.end)):
                store_legs(library, person, leg.start, leg.end, [with_prediction(leg, verdict)])
