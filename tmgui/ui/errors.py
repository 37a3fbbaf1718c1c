"""Telling the user of an error, and logging the unexpected ones without any of their data."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QDialog, QWidget

from tmgui.core.errors import TmguiError
from tmgui.core.paths import home
from tmgui.ui.dialogs.basic import tell
from tmgui.ui.jobs.process import for_user, trace
from tmgui.ui.words import sentence

_EXPECTED = "That did not work"
_UNEXPECTED = "Something went wrong"


def log_file() -> Path:
    return home() / "tmgui.log"


def _log(error: BaseException) -> None:
    handler = RotatingFileHandler(log_file(), maxBytes=2**20, backupCount=1, delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.handle(logging.makeLogRecord({"msg": f"Unexpected error\n{trace(error)}"}))
    handler.close()


class Reporter:
    """Also serves as `sys.excepthook`, through which Qt passes what a slot raises."""

    def __init__(self, window: QWidget) -> None:
        self._window = window

    def __call__(self, kind: type, error: BaseException, traceback: TracebackType | None) -> None:
        if isinstance(error, Exception):
            self.report(error)

    def report(self, error: Exception) -> None:
        known = for_user(error)
        if isinstance(known, TmguiError):
            self._tell(_EXPECTED, sentence(known))
            return
        _log(error)
        self._tell(
            _UNEXPECTED,
            "Your labels are saved, and you can carry on. To report this fault, send the log,"
            f" which holds no positions or names:\n\n{log_file()}",
        )

    def _tell(self, title: str, message: str) -> None:
        """An error that repeats, as one in painting does, opens one dialog."""
        shown = [d for d in self._window.findChildren(QDialog) if d.isVisible()]
        if not any(dialog.windowTitle() == title for dialog in shown):
            tell(shown[-1] if shown else self._window, title, message)
