"""Numbers as apps, spreadsheets and people spell them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

_LONGEST = 64
_NUMBER = re.compile(
    r"(?P<before>[-+(NSEW]?) ?"
    r"(?P<digits>\d[\d.,' ]*?|[.,]\d+)(?P<power>[eE][-+]?\d+)? ?"
    r"(?P<unit>(?:°|[^\W\d])[\w/^°]*?)?? ?"
    r"(?P<after>[-)NSEW]?)"
)
_DEGREES_MINUTES = re.compile(
    r"([-NSEW]?) ?(\d{1,3})(?: ?° ?| )(\d{1,2}(?:[.,]\d+)?) ?['′’]?"
    r"(?: ?(\d{1,2}(?:[.,]\d+)?) ?(?:[\"”]|''|′′)?)? ?([NSEW]?)"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1.234 is a thousand in half the world
# A mark that cannot be one between thousands, as in 1.23, 0.123 and 1234.567.
_SURELY_DECIMAL = {
    mark: re.compile(rf"[{mark}](?:(?!\d{{3}}(?!\d|[eE][-+\d]))|(?<=\d{{4}}.)|(?<=\D0.))(?=\d)")
    for mark in ".,"
}
_LAST_MARK = re.compile(r"([.,])\d*$")
_NEGATIVE = {"-", "(", "S", "W"}


def plain(cell: str) -> str:
    """A cell with ordinary digits, blanks and minus signs."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    return cell.strip().lstrip("'")


def _match(cell: str) -> re.Match[str] | None:
    cell = plain(cell)
    return _NUMBER.fullmatch(cell) if len(cell) <= _LONGEST else None


def is_number(cell: str) -> bool:
    match = _match(cell)
    return match is not None and match["digits"].count(".") != 2  # not 31.12.2024


def unit_in(cell: str) -> str:
    match = _match(cell)
    return (match["unit"] or "").lower() if match else ""


def in_doubt(cell: str) -> bool:
    """Whether the only mark in a cell could be decimal or between thousands."""
    match = _match(cell)
    return bool(match and _GROUPED.fullmatch(match["digits"]) and not match["power"])


def number(cell: Any, thousands: str = "") -> float:
    """NaN for what is not a number. A mark in doubt is decimal, unless it is `thousands`."""
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, int | float) and abs(cell) < 1e300 else math.nan
    if cell in ("", "None"):
        return math.nan
    grouped = bool(thousands) and thousands in cell
    if not grouped:
        try:
            return float(cell.replace(",", "."))
        except ValueError:
            pass
    if match := _match(cell):
        digits = match["digits"].rstrip("' ")
        last = _LAST_MARK.search(digits)
        groups = last is not None and (digits.count(last[1]) > 1 or (grouped and in_doubt(cell)))
        point = last.start() if last and not groups else len(digits)
        whole, *threes = re.split("[.,' ]", digits[:point])
        if all(len(group) == 3 for group in threes):
            power = match["power"] or ""
            value = float(f"0{whole}{''.join(threes)}.{digits[point + 1 :]}{power}")
            return -value if {match["before"], match["after"]} & _NEGATIVE else value
    if match := _DEGREES_MINUTES.fullmatch(plain(cell)):
        parts = [float((part or "0").replace(",", ".")) for part in match.group(2, 3, 4)]
        value = parts[0] + parts[1] / 60 + parts[2] / 3600
        return -value if {match[1], match[5]} & _NEGATIVE else value
    return math.nan


def numbers(cells: Sequence[Any] | np.ndarray) -> np.ndarray:
    if isinstance(cells, np.ndarray):
        return cells
    try:
        return np.fromiter(map(float, cells), float, len(cells))
    except (ValueError, TypeError, OverflowError):
        return np.fromiter(map(number, cells), float, len(cells))


def grouped_numbers(cells: Sequence[str], thousands: str, largest: float) -> np.ndarray | None:
    """A column read with a mark between thousands, if every one of its cells allows that."""
    text = "\n" + "\n".join(cells)
    if thousands not in text or _SURELY_DECIMAL[thousands].search(text):
        return None
    values = np.fromiter((number(cell, thousands) for cell in cells), float, len(cells))
    return None if (np.abs(values) > largest).any() else values
