"""One simulated walk in Vienna and one simulated shake of a phone, written in each format."""

import io
import json
import struct
import zipfile
from datetime import UTC, datetime

import numpy as np

from tmgui.core.reading import Failure, Reading
from tmgui.formats.reader import read_paths

START = 1_715_940_000_000  # 2024-05-17T10:00:00Z, which is noon in Vienna
WALK = [
    (START + 10_000 * i, round(48.2 + i / 1e4, 5), round(16.37 + i / 1e4, 5)) for i in range(12)
]
SHAKE = [(i / 50, 0.25, -0.5 + i % 2, 9.75, 0.125, 0.0, -0.25) for i in range(100)]


def spell(time, pattern="%Y-%m-%dT%H:%M:%SZ", hours=0):
    return datetime.fromtimestamp(time / 1000 + 3600 * hours, UTC).strftime(pattern)


def gpx(fixes=WALK, activity="walking"):
    points = "".join(
        f'<trkpt lat="{lat}" lon="{lon}"><ele>170</ele><time>{spell(t)}</time></trkpt>\n'
        for t, lat, lon in fixes
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1">'
        f"<trk><name>Café</name><type>{activity}</type><trkseg>\n{points}</trkseg></trk></gpx>"
    )


def plt():
    title = "Geolife trajectory\nWGS 84\nAltitude is in Feet\nReserved 3\n"
    return f"{title}0,2,255,My Track,0,0,2,8421376\n0\n" + "".join(
        f"{lat},{lon},0,{100 if t > START else -777},{t / 864e5 + 25569:.10f},"
        f"{spell(t, '%Y-%m-%d,%H:%M:%S')}\n"
        for t, lat, lon in WALK
    )


def table(header="time,lat,lon", row=lambda t, lat, lon: f"{spell(t)},{lat},{lon}"):
    return "\n".join([header, *(row(*fix) for fix in WALK), ""])


def tcx():
    points = "".join(
        f"<Trackpoint><Time>{spell(t)}</Time><Position><LatitudeDegrees>{lat}</LatitudeDegrees>"
        f"<LongitudeDegrees>{lon}</LongitudeDegrees></Position></Trackpoint>"
        for t, lat, lon in WALK
    )
    return (
        '<TrainingCenterDatabase><Activities><Activity Sport="Running"><Lap><Track>'
        f"{points}</Track></Lap></Activity></Activities></TrainingCenterDatabase>"
    )


def kml():
    points = "".join(
        f"<when>{spell(t)}</when><gx:coord>{lon} {lat} 170</gx:coord>" for t, lat, lon in WALK
    )
    return (
        '<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2">'
        f"<Placemark><gx:Track>{points}</gx:Track></Placemark></kml>"
    )


def kml_placemarks():
    marks = "".join(
        f"<Placemark><TimeStamp><when>{spell(t)}</when></TimeStamp>"
        f"<Point><coordinates>{lon}, {lat}</coordinates></Point></Placemark>"
        for t, lat, lon in WALK
    )
    return f"<kml><Document>{marks}</Document></kml>"


def fit():
    def seconds(time):
        return time // 1000 - 631_065_600

    def define(message, *fields):
        return struct.pack("<BBBHB", 0x40, 0, 0, message, len(fields)) + b"".join(
            map(bytes, fields)
        )

    body = define(20, (253, 4, 0x86), (0, 4, 0x85), (1, 4, 0x85))
    for t, *place in WALK:
        body += struct.pack("<BIii", 0, seconds(t), *(round(d * 2**31 / 180) for d in place))
    body += define(18, (2, 4, 0x86), (7, 4, 0x86), (5, 1, 0))
    body += struct.pack("<BIIB", 0, seconds(START), 110_000, 2)  # sport 2 is cycling
    return struct.pack("<BBHI4s", 12, 16, 100, len(body), b".FIT") + body + bytes(2)


def _e7(lat, lon):
    return {"latitudeE7": round(lat * 1e7), "longitudeE7": round(lon * 1e7)}


def records(fixes=WALK):
    return json.dumps({"locations": [_e7(*p) | {"timestampMs": str(t)} for t, *p in fixes]})


def semantic():
    (start, *first), *middle, (end, *last) = WALK
    points = [{"latE7": a * 1e7, "lngE7": o * 1e7, "timestamp": spell(t)} for t, a, o in middle]
    segment = {
        "startLocation": _e7(*first),
        "endLocation": _e7(*last),
        "duration": {"startTimestamp": spell(start), "endTimestamp": spell(end)},
        "activityType": "WALKING",
        "simplifiedRawPath": {"points": points},
    }
    return json.dumps({"timelineObjects": [{"activitySegment": segment}]})


def android():
    path = [{"point": f"{lat}°, {lon}°", "time": spell(t)} for t, lat, lon in WALK[:6]]
    raw = [{"position": {"LatLng": f"{a}°, {o}°", "timestamp": spell(t)}} for t, a, o in WALK[6:]]
    timeline = {
        "semanticSegments": [{"timelinePath": path}],
        "rawSignals": [{"wifiScan": {}}, *raw],
    }
    return json.dumps(timeline, ensure_ascii=False)


def iphone():
    return json.dumps(
        [
            {
                "startTime": spell(t - 120_000),
                "timelinePath": [
                    {"point": f"geo:{lat},{lon}", "durationMinutesOffsetFromStartTime": "2"}
                ],
            }
            for t, lat, lon in WALK
        ]
    )


def sensors(header="time,ax,ay,az,gx,gy,gz", row=lambda *cells: cells):
    return "\n".join([header, *(",".join(map(str, row(*sample))) for sample in SHAKE), ""])


def paper():
    return sensors("", lambda t, *cells: ("None", 1.5, *cells, 20, 20, 20, "Car")).lstrip()


def phyphox():
    return {
        "Accelerometer.csv": sensors(
            '"Time (s)","X (m/s^2)","Y (m/s^2)","Z (m/s^2)"', lambda *cells: cells[:4]
        ),
        "Gyroscope.csv": sensors(
            '"Time (s)","X (rad/s)","Y (rad/s)","Z (rad/s)"', lambda t, *c: (t + 0.004, *c[3:])
        ),
        "Location.csv": '"Time (s)","Latitude (°)","Longitude (°)","Velocity (m/s)"\n'
        "0,48.2,16.37,1\n1,48.2001,16.37,2\n2,48.2002,16.37,-1\n",
        "meta/time.csv": f'"event","experiment time","system time"\n"START",0,{START / 1e3}\n',
    }


def sensor_logger(platform="android", standardised="false"):
    sign = -1 if (platform, standardised) == ("ios", "false") else 1

    def file(values):
        return sensors(
            "time,seconds_elapsed,z,y,x",
            lambda t, *cells: (round(START + t * 1e3) * 10**6, t, *values(*cells)[::-1]),
        )

    return {
        "Accelerometer.csv": file(lambda x, y, z, *_: (sign * x, sign * y, sign * (z - 8.75))),
        "Gravity.csv": file(lambda *_: (0, 0, sign * 8.75)),
        "Gyroscope.csv": file(lambda *cells: cells[3:]),
        "Magnetometer.csv": file(lambda *_: (20, 20, 20)),
        "Annotation.csv": "",
        "Metadata.csv": f"version,platform,standardisation\n3,{platform},{standardised}\n",
    }


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(content), zipfile.ZIP_DEFLATED)
    return stream.getvalue()


TRACKS = {
    "walk.gpx": gpx(),
    "walk.plt": plt(),
    "walk.csv": table(),
    "walk.tcx": tcx(),
    "walk.kml": kml(),
    "walk.kmz": zipped({"doc.kml": kml_placemarks()}),
    "walk.fit": fit(),
    "Records.json": records(),
    "2024_MAY.json": semantic(),
    "Timeline.json": android(),
    "location-history.json": iphone(),
}


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def read(folder, content, name="file.csv", columns={}):  # noqa: B006
    [result] = read_paths([save(folder, {name: content}) / name], columns)
    return result


def assert_walk(result, fixes=WALK):
    assert isinstance(result, Reading), result
    assert result.track.time.tolist() == [fix[0] for fix in fixes]
    places = np.column_stack([result.track.lat, result.track.lon])
    np.testing.assert_allclose(places, [fix[1:] for fix in fixes], rtol=0, atol=1e-6)


def assert_shake(result, start=0):
    assert isinstance(result, Reading), result
    expected = np.array(SHAKE)
    np.testing.assert_allclose(result.recording.time - start, expected[:, 0] * 1e3, atol=1e-2)
    np.testing.assert_allclose(result.recording.samples[:, :6], expected[:, 1:], atol=1e-4)


def assert_refused(result, cause):
    assert isinstance(result, Failure), result
    assert cause in result.cause
