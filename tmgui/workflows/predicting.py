"""From points to predictions, with whichever models the points call for."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from tmgui.core.combining import agreed, combined
from tmgui.core.legs import Prediction
from tmgui.core.recording import SensorRecording
from tmgui.core.track import Track
from tmgui.gps.history import Route
from tmgui.library.store import Library
from tmgui.workflows.loading import Models


def labelled_routes(library: Library, person: str) -> list[Route]:
    return [
        Route(start, end, mode, np.frombuffer(points, np.float32).reshape(-1, 2))
        for start, end, mode, points in library.legs.routes(person)
    ]


def predict(
    models: Models, track: Track, recording: SensorRecording, routes: Sequence[Route] = ()
) -> list[Prediction]:
    """Split a cleaned track and a recording, either of which may be empty, into legs."""
    by_position = models.gps.predict(track, routes) if track else []
    by_motion = models.sensor.legs(recording, models.sensor.windows(recording)) if recording else []
    return combined(by_position, by_motion)


def judge(
    models: Models,
    track: Track,
    recording: SensorRecording,
    spans: Sequence[tuple[int, int]],
    routes: Sequence[Route] = (),
) -> list[Prediction]:
    """One prediction for each span, taken as a whole. The spans are in order and do not overlap."""
    heard = models.gps.judge(track, spans, routes) if track else []
    if recording:
        heard += models.sensor.legs(recording, models.sensor.windows(recording), spans)
    opinions: dict[tuple[int, int], list[Prediction]] = {span: [] for span in spans}
    for each in heard:
        opinions.get((each.start, each.end), []).append(each)
    return [
        reduce(agreed, own) if own else Prediction(*span, reason="Nothing was recorded.")
        for span, own in opinions.items()
    ]
