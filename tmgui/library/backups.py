"""Copies of every label, kept apart from the database so that they outlive damage to it."""

import json
from datetime import UTC, datetime
from pathlib import Path

from tmgui.core.errors import TmguiError
from tmgui.core.legs import Label
from tmgui.core.paths import replacing
from tmgui.library.store import Library

_FORMAT_VERSION = 1
_LATEST_KEPT = 20
_DAYS_KEPT = 30


def backups(library: Library) -> list[Path]:
    """The newest first."""
    return sorted((library.folder / "backups").glob("labels-*.json"), reverse=True)


def back_up(library: Library) -> None:
    """Write a backup, unless the newest says the same already."""
    labels = {person: library.labels.between(person) for person in library.people()}
    content, older = _encoded(labels), backups(library)
    if not any(labels.values()) or (older and older[0].read_bytes() == content):
        return
    folder = library.folder / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    _write(folder / f"labels-{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}Z.json", content)
    first_of_day = {path.name.partition("T")[0]: path for path in older}
    for path in {*older[_LATEST_KEPT:]} - {*list(first_of_day.values())[:_DAYS_KEPT]}:
        path.unlink(missing_ok=True)


def read_backup(path: Path) -> dict[str, list[Label]]:
    try:
        content = json.loads(path.read_bytes())
        if content["format_version"] > _FORMAT_VERSION:
            raise TmguiError(f"{path}: this backup was made by a newer tmgui; please upgrade")
        return {name: [Label(*row) for row in rows] for name, rows in content["labels"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise TmguiError(f"{path}: not a backup of tmgui labels") from error


def forget(library: Library, person: str) -> None:
    """A backup that cannot be read cannot be rewritten, so it goes if it names the person."""
    for path in backups(library):
        try:
            labels = read_backup(path)
        except TmguiError:
            if json.dumps(person).encode() in path.read_bytes():
                path.unlink()
            continue
        if labels.pop(person, None) is not None:
            _write(path, _encoded(labels))


def _encoded(labels: dict[str, list[Label]]) -> bytes:
    rows = {name: [[*vars(label).values()] for label in own] for name, own in labels.items() if own}
    return json.dumps({"format_version": _FORMAT_VERSION, "labels": rows}).encode()


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.touch(0o600)
        scratch.write_bytes(content)
