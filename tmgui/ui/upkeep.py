"""Looking after the library: people, sources, time zones and backups."""

import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import available_timezones

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from tmgui.core.errors import TmguiError
from tmgui.core.units import MINUTE
from tmgui.library import backups
from tmgui.library.schema import DATABASE
from tmgui.library.sources import Source
from tmgui.library.store import Library
from tmgui.ui.dialogs.basic import Dialog, ask_text, confirm, pick_files
from tmgui.ui.jobs.worker import Job
from tmgui.ui.map.tiles import cache_folder
from tmgui.ui.widgets import Table, label
from tmgui.ui.words import count, short_date

if TYPE_CHECKING:
    from tmgui.ui.window import MainWindow

_BACK_UP_AFTER = 3 * MINUTE
_LONGEST_NAME = 60  # of a file in a title, where it cannot wrap
_LOCAL_ZONE = "Where the person was"


def _described_backups(library: Library) -> list[tuple[Path, str, int, int]]:
    """Each one's path, local time, people and labels. One that is damaged is left out."""
    described = []
    for path in backups.backups(library):
        try:
            labels = backups.read_backup(path)
        except TmguiError:
            continue
        made = datetime.strptime(path.stem, "labels-%Y-%m-%dT%H%M%S.%f%z").astimezone()
        when = f"{short_date(made)}, {made:%H:%M:%S}"
        described.append((path, when, len(labels), sum(map(len, labels.values()))))
    return described


def _named(sources: list[Source]) -> str:
    name = Path(sources[0].name).name
    return count(len(sources), "file") if sources[1:] or len(name) > _LONGEST_NAME else name


class Upkeep:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._session = window, window.session
        self.backup_due = QTimer(window, singleShot=True, interval=_BACK_UP_AFTER)
        self.backup_due.timeout.connect(self.back_up)
        self._edited = False
        window.editor.edited.connect(self._note_edit)

    def back_up(self) -> None:
        job = Job("tmgui.library.backups:back_up", (self._session.library,), topic="backup")
        job.background = True
        self._window.quick.submit(job)

    def back_up_on_closing(self) -> None:
        self.backup_due.stop()
        if self._edited:
            backups.back_up(self._session.library)

    def _note_edit(self) -> None:
        self._edited = True
        if not self.backup_due.isActive():
            self.backup_due.start()

    def restore(self) -> None:
        self._session.reader.read(self._offer_backups, _described_backups)

    def _offer_backups(self, described: list[tuple[Path, str, int, int]]) -> None:
        def restore() -> None:
            if not table.chosen():
                raise TmguiError("Choose a backup." if described else "There is no backup yet.")
            self._window.editor.forget()
            path, when, _, labels = table.chosen()[0]
            said = f"Restored {count(labels, 'label')} from the backup of {when}."
            self._change("Restoring labels", "labelling:restore_labels", [(path,)], said)

        table = Table(
            {
                "Made": lambda backup: backup[1],
                "People": lambda backup: f"{backup[2]:,}",
                "Labels": lambda backup: f"{backup[3]:,}",
            },
            numeric=("People", "Labels"),
            widths=(0, 90, 90),
        )
        table.show_rows(described)
        table.setMinimumHeight(230)
        about = (
            "Every person's labels become those of the backup. The present ones are backed up"
            " first, so you can come back to them here."
        )
        body = [label(about, "muted", wrap=True), table]
        Dialog(self._window, "Restore labels", body, "Restore", restore).open()

    def switch_library(self) -> None:
        window = self._window

        def switch(folder: Path) -> None:
            Library(folder).close()  # a damaged one is refused while this window is still open
            window.next_library = folder
            QTimer.singleShot(0, window, window.close)

        def check(folders: list[Path]) -> None:
            if (folders[0] / DATABASE).exists():
                switch(folders[0])
            else:
                about = [label(f"{folders[0]} holds none yet.", wrap=True)]
                Dialog(
                    window, "Make a new library?", about, "Make it", lambda: switch(folders[0])
                ).open()

        folders = QFileDialog.FileMode.Directory
        pick_files(window, self._session.preferences, "Open a library's folder", check, folders)

    def choose_zone(self) -> None:
        library, person = self._session.library, str(self._session.person)

        def use(zone: str) -> None:
            library.set_fixed_zone(person, None if zone in ("", _LOCAL_ZONE) else zone)
            self._session.reopen()
            self._session.library_changed.emit()

        about = f"Times are shown, and days are cut, in this zone for {person}. Labels do not move."
        zones = [_LOCAL_ZONE, *sorted(available_timezones())]
        current = library.fixed_zone(person) or _LOCAL_ZONE
        ask_text(self._window, "Time zone", about, "Use", use, zones, current)

    def remove_person(self) -> None:
        window, person = self._window, self._session.person

        def remove() -> None:
            window.editor.forget()
            window.quick.abandon()
            self._session.library.set_setting("shown", (None, None))
            shutil.rmtree(cache_folder(), ignore_errors=True)  # the tiles show where they went
            window.banner.hide()  # what it offers may be for this person
            said = f"Removed {person}."
            self._change("Removing a person", "sources:remove_person", [(person,)], said, restart)

        def restart() -> None:
            window.diary.map.load_background()
            window.analyst.start()

        about = (
            "Their points, labels and predictions, and any model trained for them alone, are erased"
            " from the library and its backups, for good. The files that you imported are not"
            " touched."
        )
        confirm(window, f"Remove {person}?", about, "Remove", remove)

    def accept_offers(self, sources: list[Source]) -> None:
        said = f"The modes in {_named(sources)} are now labels."
        self._change("Storing labels", "labelling:accept_offer", [(s.id,) for s in sources], said)

    def prefer(self, sources: list[Source]) -> None:
        said = f"Preferring {_named(sources)} where files overlap."
        self._change_sources("Changing the source", "prefer_source", sources, said)

    def reassign(self, sources: list[Source]) -> None:
        def move(person: str) -> None:
            self._session.library.add_person(person)
            said = f"Gave {_named(sources)} to {person}."
            self._change_sources("Moving the source", "reassign_source", sources, said, person)

        others = [person for person in self._session.people if person != self._session.person]
        about = "Choose a person, or type a new name. Labels stay with the person who has them."
        ask_text(self._window, f"Give {_named(sources)} to", about, "Move", move, others)

    def remove(self, sources: list[Source]) -> None:
        def remove() -> None:
            self._window.banner.hide()  # it may offer the modes in these files
            said = f"Removed {_named(sources)}."
            self._change_sources("Removing the source", "remove_source", sources, said)

        about = "The points go, and the labels stay. What you imported from is not touched."
        title = f"Remove {_named(sources)} from the library?"
        confirm(self._window, title, about, "Remove", remove)

    def _change_sources(
        self, title: str, function: str, sources: list[Source], said: str, *more: str
    ) -> None:
        def show() -> None:
            self._session.reopen()
            self._window.analyst.analyse_library()

        calls = [(source, *more) for source in sources]
        self._change(title, f"sources:{function}", calls, said, show)

    def _change(
        self,
        title: str,
        function: str,
        calls: list[tuple],
        said: str,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """One job for all the calls, so that one Cancel stops them."""

        def finish(words: str) -> None:
            then()
            self._window.status.say(words)

        arguments = (f"tmgui.workflows.{function}", self._session.library, calls, title)
        job = Job("tmgui.ui.jobs.batch:call_each", arguments, title)
        job.done = lambda _: finish(said)
        job.cancelled = lambda: finish("Stopped. What was done by then stays done.")
        self._window.run(job)
