"""Files as apps and devices wrote them, against their manifest."""

import csv
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from tmgui.core.clock import to_milliseconds
from tmgui.core.reading import Failure
from tmgui.formats.reader import UNEXPECTED, read_paths
from tmgui.formats.samples import NO_GRAVITY

INPUTS = Path(__file__).resolve().parents[3] / "shared" / "inputs"
if not INPUTS.is_dir():
    pytest.skip("the real files are not beside the repository", allow_module_level=True)

ROWS = list(csv.DictReader((INPUTS / "MANIFEST.tsv").read_text().splitlines(), delimiter="\t"))
CLOCK_NEVER_SET = "gpx/gpx10_year1901_repeated.gpx"  # see docs/formats.md


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["path"])
def test_manifest(row):
    [result] = read_paths([INPUTS / row["path"]])
    if row["expect"] == "refuse" or row["path"] == CLOCK_NEVER_SET:
        assert isinstance(result, Failure) and UNEXPECTED not in result.cause
        return
    data = result.recording if row["kind"] == "sensor" else result.track
    assert len(data) == int(row["distinct_times"])
    assert len(data) + result.report.counts.get("repeated a time", 0) == int(row["timed_points"])
    if row["first_utc"]:
        ends = [to_milliseconds(datetime.fromisoformat(row[k])) for k in ("first_utc", "last_utc")]
        assert data.time[[0, -1]].astype(int).tolist() == ends
    if row["kind"] == "sensor":
        assert result.report.rows == int(row["timed_points"])
        assert (NO_GRAVITY in result.report.notes) == ("linear" in row["path"])
        if "linear" not in row["path"]:
            assert 9.5 < np.median(np.linalg.norm(data.samples[:, :3], axis=1)) < 11.5
