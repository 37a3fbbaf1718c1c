"""GPX 1.0 and 1.1. All the tracks of a file become one; routes and waypoints are plans."""

import numpy as np

from tmgui.core.errors import TmguiError
from tmgui.core.reading import Reading, Report
from tmgui.formats.fixes import make_track, offer
from tmgui.formats.numbers import numbers
from tmgui.formats.source import Source
from tmgui.formats.times import read_times
from tmgui.formats.xml_stream import (
    UNZONED,
    Element,
    forget_before,
    has_root,
    local_name,
    whole_elements,
)

_TIME, _ALTITUDE, _EXTENSIONS = "time", "ele", "extensions"
# GPX has no element for accuracy in metres. These are Apple's, OpenTracks' and others' extensions.
_ACCURACY = ("{*}hAcc", "{*}accuracy_horizontal", "{*}accuracy")


class _LocalNames(dict[str, str]):
    def __missing__(self, tag: str) -> str:
        self[tag] = name = str(tag).rpartition("}")[2]
        return name


def is_gpx(source: Source) -> bool:
    return source.suffix == ".gpx" or has_root(source, "gpx")


def read_gpx(source: Source) -> Reading:
    report = Report()
    names = _LocalNames()
    parts = []
    types: list[tuple[int, str | None]] = []  # where each track ends, and its <type>
    points, unzoned, track_type = 0, False, None
    for batch in whole_elements(source, "gpx", ("trkpt", "trk", "type"), report):
        cells: list[str | None] = []
        for element in batch:
            name = names[element.tag]
            if name == "trkpt":
                cells += _point(element, names)
                points += 1
            elif name == "trk":
                types.append((points, track_type))
                track_type = None
                element.clear(keep_tail=True)
            elif element.getparent() is not None and local_name(element.getparent()) == "trk":
                track_type = element.text
        times = read_times(cells[::5])
        unzoned |= times.any_unzoned
        parts.append([times.time, *(numbers(cells[i::5]) for i in range(1, 5))])
        if batch:
            last = batch[-1]
            batch.clear()  # elements that Python no longer holds are freed at once
            forget_before(last)
    if not points:
        cause = "it has no track points: routes and waypoints do not say where someone was"
        raise TmguiError("it is damaged, or is not GPX" if report.notes else cause)
    if unzoned:
        report.notes.append(UNZONED)
    time, lat, lon, altitude, accuracy = np.concatenate(parts, axis=1)
    track = make_track(report, time, lat, lon, altitude, accuracy)
    offered, start = [], 0
    for end, activity in [*types, (points, track_type)]:
        offered += offer(activity, time[start:end])
        start = end
    return Reading(source.name, "GPX", report, track=track, offered=offered)


def _point(point: Element, names: _LocalNames) -> tuple[str | None, ...]:
    time, altitude, accuracy = None, "nan", "nan"
    for child in point:
        name = names[child.tag]
        if name == _TIME:
            time = child.text
        elif name == _ALTITUDE:
            altitude = child.text
        elif name == _EXTENSIONS:
            accuracy = next((found.text for found in child.iter(_ACCURACY)), "nan")
    return time, point.get("lat"), point.get("lon"), altitude, accuracy
