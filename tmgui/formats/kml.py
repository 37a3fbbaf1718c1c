"""KML: timed tracks (gx:Track, or Track in 2.3) or, failing those, timed placemarks."""

import re

from tmgui.core.errors import TmguiError
from tmgui.core.reading import Reading, Report
from tmgui.formats.fixes import make_track, offer
from tmgui.formats.numbers import numbers
from tmgui.formats.source import Source
from tmgui.formats.times import read_times
from tmgui.formats.xml_stream import UNZONED, Element, has_root, local_name, whole_elements

Fix = tuple[str | None, str]  # a time, and longitude, latitude and altitude

_BETWEEN_NUMBERS = re.compile(r"[\s,]+")


def is_kml(source: Source) -> bool:
    return source.suffix == ".kml" or has_root(source, "kml")


def read_kml(source: Source) -> Reading:
    report = Report()
    tracked: list[Fix] = []
    marked: list[Fix] = []
    when: list[str | None] = []
    where: list[str] = []
    activities: list[tuple[slice, str]] = []
    placemark_start = 0
    for batch in whole_elements(source, "kml", ("when", "coord", "Track", "Placemark"), report):
        for element in batch:
            match local_name(element):
                case "when" if local_name(element.getparent()) == "Track":
                    when.append(element.text)
                case "coord":
                    where.append(element.text or "")
                case "Track":
                    tracked += zip(when, where, strict=False)
                    when, where = [], []
                case "Placemark":
                    marked += _placemark_fixes(element)
                    activities.append((slice(placemark_start, len(tracked)), _activity(element)))
                    placemark_start = len(tracked)
                    element.clear(keep_tail=True)
    tracked += zip(when, where, strict=False)  # what is left of a track that was cut off
    # Beside a track, placemarks are its markers.
    fixes = tracked or marked
    if not fixes:
        raise TmguiError("it has no timed positions: a line with no times is only a drawing")
    times = read_times([time for time, _ in fixes])
    if times.any_unzoned:
        report.notes.append(UNZONED)
    places = [[*_BETWEEN_NUMBERS.split(place.strip()), "", ""] for _, place in fixes]
    lon, lat, altitude = (numbers([place[i] for place in places]) for i in range(3))
    track = make_track(report, times.time, lat, lon, altitude)
    offered = [label for rows, name in activities for label in offer(name, times.time[rows])]
    return Reading(source.name, "KML", report, track=track, offered=offered)


def _placemark_fixes(placemark: Element) -> list[Fix]:
    coordinates = placemark.findtext(".//{*}Point/{*}coordinates") or placemark.findtext(
        ".//{*}LineString/{*}coordinates", ""
    )
    places = re.sub(r",\s+", ",", coordinates).split()
    stamp = placemark.findtext("{*}TimeStamp/{*}when")
    if len(places) == 1 and stamp:
        return [(stamp, places[0])]
    # Google Timeline's KML times a visit or a journey at its two ends only.
    span = [placemark.findtext(f"{{*}}TimeSpan/{{*}}{end}") for end in ("begin", "end")]
    ends = zip(span, places[:1] + places[-1:], strict=False)
    return [(time, place) for time, place in ends if time]


def _activity(placemark: Element) -> str:
    fields = placemark.iterfind("{*}ExtendedData/{*}Data")
    named = (field for field in fields if field.get("name") in ("type", "activityType"))
    return next((str(field.findtext("{*}value", "")) for field in named), "")
