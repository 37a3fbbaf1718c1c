"""Text that a spreadsheet must not take for a formula, and that must come back unchanged."""

import re

# Blanks around a cell are dropped on reading, so text that has its own is marked too.
_RISKY = re.compile(r"\A[=+\-@'\s＝＋－＠]|\s\Z")
# A spreadsheet set to another separator would split at that, so those are quoted too.
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')


def text_cell(text: str) -> str:
    """Ready to stand between separators."""
    if _RISKY.search(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def cell_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.search(cell[1:]) else cell.strip()
