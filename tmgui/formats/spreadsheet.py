"""Text that a spreadsheet must not take for a formula, and that must come back unchanged."""

import re

_RISKY = r"[=+\-@'\s＝＋－＠]"
_ESCAPED = re.compile(f"'{_RISKY}")
_NEEDS_ESCAPE = re.compile(_RISKY)
# A spreadsheet set to another separator would split at that, so those are quoted too.
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')


def escape(text: str) -> str:
    return f"'{text}" if _NEEDS_ESCAPE.match(text) else text


def unescape(cell: str) -> str:
    return cell[1:] if _ESCAPED.match(cell) else cell


def text_cell(text: str) -> str:
    """Ready to stand between separators."""
    text = escape(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
