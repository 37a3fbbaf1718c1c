"""One person's way through a file that mixes their devices, such as a phone and a tablet."""

import numpy as np

from tmgui.core.units import DAY
from tmgui.formats.fixes import believable, on_earth

_NEARBY = 0.01  # degrees: about a kilometre


def left_behind(
    time: np.ndarray, lat: np.ndarray, lon: np.ndarray, device: np.ndarray
) -> np.ndarray:
    """The fixes that lie far from where the device that was carried that day then was."""
    behind = np.zeros(len(time), bool)
    rows = np.flatnonzero(believable(time) & on_earth(lat, lon) & np.isfinite(device))
    if not len(rows) or (device[rows] == device[rows[0]]).all():
        return behind
    rows = rows[np.argsort(time[rows], kind="stable")]
    for day in np.split(rows, np.flatnonzero(np.diff(time[rows] // DAY)) + 1):
        own = [day[device[day] == tag] for tag in np.unique(device[day])]
        if len(own) > 1:
            carried = max(own, key=lambda fixes: (_places(lat[fixes], lon[fixes]), len(fixes)))
            others = np.setdiff1d(day, carried)
            for degrees in (lat, lon):
                then = np.interp(time[others], time[carried], degrees[carried], np.nan, np.nan)
                behind[others] |= np.abs(degrees[others] - then) > _NEARBY
    return behind


def _places(lat: np.ndarray, lon: np.ndarray) -> int:
    return len(np.unique(lat // _NEARBY + 1j * (lon // _NEARBY)))
