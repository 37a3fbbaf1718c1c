"""However a file is damaged, it gives a sound result or a clear refusal."""

import gzip
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats import simulated as sim
from tests.formats.test_exports import export, labels_of
from tests.formats.test_recordings import TABLES
from tests.formats.test_tracks import SAVED_AGAIN
from tmgui.core.errors import TmguiError
from tmgui.core.reading import Failure
from tmgui.formats.reader import UNEXPECTED, read_paths
from tmgui.formats.sample_stream import read_samples

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
seeded = settings(max_examples=40)

FOLDERS = {name: {name: content} for name, content in sim.TRACKS.items()}
FOLDERS |= {name: {"a.csv": TABLES[name][0]} for name in ("plain", "paper", "Physics Toolbox")}
FOLDERS |= {name: {"a.csv": SAVED_AGAIN[name]} for name in ("date apart", "Unix seconds")}
FOLDERS |= {
    "phyphox": sim.phyphox(),
    "Sensor Logger": sim.sensor_logger(),
    "gzip": {"a.gpx.gz": gzip.compress(sim.gpx().encode(), mtime=0)},
    "labels": {
        "labels.txt": "Start\tEnd\tMode\n" + "2024/05/17 10:00\t2024/05/17 11:00\tbus\n" * 3
    },
}
PIECES = (*'"\n\r,;\t[]{}<>&-:.0\0é', "1e999", "9" * 30, "nan", "null", "[]", "-inf", "e300")
CHANGES = st.lists(
    st.tuples(
        st.integers(0, 9999),
        st.sampled_from([0, 0, 1, 1, 5, 30, 10**6]),
        st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3),
    ),
    min_size=1,
    max_size=4,
)


def mangled(content, changes):
    content = sim.as_bytes(content)
    for place, length, piece in changes:
        start = place % (len(content) + 1)
        content = content[:start] + piece + content[start + length :]
    return content


@pytest.mark.parametrize("name", FOLDERS)
@seeded
@given(changes=CHANGES, which=st.integers(0, 5))
def test_files(tmp_path_factory, name, changes, which):
    files = dict(FOLDERS[name])
    victim = list(files)[which % len(files)]
    files[victim] = mangled(files[victim], changes)
    results = list(read_paths([sim.save(tmp_path_factory.mktemp("mangled"), files)]))
    assert results
    for result in results:
        if isinstance(result, Failure):
            assert UNEXPECTED not in result.cause and "\n" not in result.cause
            continue
        assert result.track or result.recording or name == "labels"
        for data in filter(None, (result.track, result.recording)):
            assert (np.diff(data.time) > 0).all()
        if result.track:
            assert (abs(result.track.lat) <= 90).all() and (abs(result.track.lon) <= 180).all()
        if result.recording:
            assert np.isfinite(result.recording.samples[:, :3]).all()


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".geojson", ".gpx", ".txt"])
@seeded
@given(changes=CHANGES)
def test_label_tables(tmp_path_factory, suffix, changes):
    path = export(tmp_path_factory.mktemp("mangled"), suffix)
    path.write_bytes(mangled(path.read_bytes(), changes))
    with suppress(TmguiError):
        assert all(row.label.start < row.label.end for row in labels_of(path, "A"))


@pytest.mark.parametrize("name", ["plain", "paper", "SensorLog"])
@seeded
@given(changes=CHANGES)
def test_live_samples(name, changes):
    lines = mangled(TABLES[name][0], changes).decode(errors="replace").splitlines()
    with suppress(TmguiError):
        times = [time for time, _ in read_samples(lines)]
        assert np.isfinite(times).all() and (np.diff(times) > 0).all()
