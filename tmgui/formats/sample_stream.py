"""Sensor samples as they arrive, a line at a time."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from tmgui.core.errors import TmguiError
from tmgui.core.recording import ACCELERATION, CHANNELS, ROTATION, SPEED
from tmgui.formats import headers, limits, paper_csv
from tmgui.formats.dialects import dialect_of
from tmgui.formats.fixes import believable
from tmgui.formats.numbers import is_number, number
from tmgui.formats.samples import acceleration_factor, time_factor
from tmgui.formats.table import Row, best_split, is_data, split
from tmgui.formats.times import read_times, time_of_day

Sample = tuple[float, np.ndarray]

_SAMPLES_TO_JUDGE_UNIT = 64
_EXPECTED = "a header such as time,ax,ay,az,gx,gy,gz, or the paper's 12 columns"


def read_samples(lines: Iterable[str]) -> Iterator[Sample]:
    """The time in milliseconds and the 7 channels, each yielded before the next line is read.

    Lines that hold no sample, or that do not move time forward, are passed over.
    """
    last = -math.inf
    for time, values in _samples(iter(lines)):
        if time > last and np.isfinite(values[ACCELERATION]).all():
            last = time
            values[~np.isfinite(values)] = np.nan
            values[SPEED] = values[SPEED] if values[SPEED] >= 0 else np.nan
            yield time, values.astype(np.float32)
    if last == -math.inf:
        raise TmguiError(f"no samples came: expected {_EXPECTED}")


def _samples(lines: Iterator[str]) -> Iterator[Sample]:
    for line in islice(lines, limits.TITLE_LINES):
        line = line.lstrip("\ufeff")
        found, separator, row = best_split(line, paper_csv.is_sample)
        if found:
            yield 0.0, _values(row, paper_csv.CHANNEL_COLUMNS)
            rows = filter(is_data, (split(line, separator) for line in lines))
            for index, row in enumerate(rows, 1):
                yield index * paper_csv.STEP, _values(row, paper_csv.CHANNEL_COLUMNS)
            return
        _, separator, header = best_split(line, headers.known_names)
        roles = headers.find_roles(header)
        if "time" in roles and (headers.axes(roles, "a") or headers.axes(roles, "linear")):
            yield from _under_header(header, roles, (split(line, separator) for line in lines))
            return


def _under_header(header: Row, roles: dict[str, int], rows: Iterator[Row]) -> Iterator[Sample]:
    dialect = dialect_of(header)
    acceleration = headers.axes(roles, "a") or headers.axes(roles, "linear")
    columns = (*acceleration, *(roles.get(name, -1) for name in CHANNELS[3:]))
    units = [headers.unit_of(header[column]) if column >= 0 else "" for column in columns]
    named = headers.ACCELERATION_UNITS.get(units[0], dialect.unit)
    factor, first = named or 1.0, np.empty((0, 3))
    clock = _Clock(headers.TIME_UNITS.get(headers.unit_of(header[roles["time"]])))
    for row in rows:
        if len(row) <= max(roles["time"], *acceleration):
            continue
        values = _values(row, columns)
        if not named and len(first) < _SAMPLES_TO_JUDGE_UNIT:
            first = np.vstack([first, values[ACCELERATION]])
            factor = acceleration_factor(first)
        values[ACCELERATION] *= -factor if dialect.apple_signs else factor
        values[ROTATION] *= headers.ROTATION_UNITS.get(units[3], 1.0)
        values[SPEED] *= headers.SPEED_UNITS.get(units[SPEED], 1.0)
        yield clock.read(row[roles["time"]]), values


def _values(row: Row, columns: tuple[int, ...]) -> np.ndarray:
    cells = (row[column] if 0 <= column < len(row) else "" for column in columns)
    values = np.array([number(cell) for cell in cells])
    return np.where(np.abs(values) < 1e30, values, np.nan)


class _Clock:
    """Reads times whose unit may show only in the step from the first to the second."""

    def __init__(self, factor: float | None) -> None:
        self._factor = factor
        self._first = math.nan  # as written
        self._start = 0.0  # in milliseconds

    def read(self, cell: str) -> float:
        if is_number(cell):
            value = number(cell)
        elif math.isnan(value := time_of_day(cell)):
            return float(read_times([cell]).time[0])
        else:
            self._factor = 1.0
        if not math.isfinite(value):
            return math.nan
        if math.isnan(self._first):
            self._first = value
            first = value * (self._factor or time_factor(value, 0))
            self._start = first if believable(np.array(first)) else 0.0
        elif self._factor is None and value > self._first:
            self._factor = time_factor(self._first, value - self._first)
        return round(self._start + (value - self._first) * (self._factor or 0), 4)
