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
    r"([-NSEW]?) ?(\d{1,3}) ?° ?(\d{1,2}(?:[.,]\d+)?) ?['′’]?"
    r"(?: ?(\d{1,2}(?:[.,]\d+)?) ?(?:[\"”]|''|′′)?)? ?([NSEW]?)"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1.234 is a thousand in half the world
# How many thousands of a unit a height or an elapsed time can reach. Speeds and forces reach none.
_MOST_THOUSANDS = {"m": 15, "ft": 50} | dict.fromkeys(("", "s", "ms", "us", "μs", "ns"), 1000)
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


def _may_be_thousands(digits: str, unit: str | None) -> bool:
    """1.234 m may be, but not 374.812 m: a spreadsheet leaves such a cell's mark as it found it."""
    most = _MOST_THOUSANDS.get((unit or "").lower(), 0)
    return bool(_GROUPED.fullmatch(digits)) and int(digits[:-4]) < most


def decimal_mark(cells: Sequence[str], default: str = ".") -> str:
    votes = {".": 0, ",": 0}
    matches = list(filter(None, map(_match, cells)))
    alike = all(match["unit"] for match in matches)  # or else a unit says nothing of the others
    for match in matches:
        digits = match["digits"]
        mark = _LAST_MARK.search(digits)
        in_doubt = _may_be_thousands(digits, match["unit"] if alike else None)
        if mark and digits.count(mark[1]) == 1 and not in_doubt:
            votes[mark[1]] += 1
    return max(votes, key=lambda mark: (votes[mark], mark == default))


def number(cell: Any, mark: str = ".") -> float:
    """NaN for what is not a number. `mark` is the decimal mark, for a cell that leaves doubt."""
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, int | float) and abs(cell) < 1e300 else math.nan
    if cell in ("", "None"):
        return math.nan
    if mark == "." or "." not in cell:
        try:
            return float(cell if mark == "." else cell.replace(",", "."))
        except ValueError:
            pass
    if match := _match(cell):
        digits = re.sub("[' ]", "", match["digits"])
        last = _LAST_MARK.search(digits)
        groups = last is not None and (
            digits.count(last[1]) > 1
            or (last[1] != mark and _may_be_thousands(digits, match["unit"]))
        )
        point = last.start() if last and not groups else len(digits)
        whole, *thousands = re.split("[.,]", digits[:point])
        if any(len(group) != 3 for group in thousands):
            return math.nan
        value = float(f"0{whole}{''.join(thousands)}.{digits[point + 1 :]}{match['power'] or ''}")
        return -value if {match["before"], match["after"]} & _NEGATIVE else value
    if match := _DEGREES_MINUTES.fullmatch(plain(cell)):
        parts = [float((part or "0").replace(",", ".")) for part in match.group(2, 3, 4)]
        value = parts[0] + parts[1] / 60 + parts[2] / 3600
        return -value if {match[1], match[5]} & _NEGATIVE else value
    return math.nan


def numbers(cells: Sequence[Any] | np.ndarray, mark: str = ".") -> np.ndarray:
    if isinstance(cells, np.ndarray):
        return cells
    if mark == ".":
        try:
            return np.fromiter(map(float, cells), float, len(cells))
        except (ValueError, TypeError, OverflowError):
            pass
    return np.fromiter((number(cell, mark) for cell in cells), float, len(cells))
