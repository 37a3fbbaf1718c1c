"""Opening the window."""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tmgui.core.errors import TmguiError
from tmgui.library.store import Library
from tmgui.ui import theme
from tmgui.ui.dialogs.basic import Dialog
from tmgui.ui.jobs.worker import Worker
from tmgui.ui.widgets import label
from tmgui.ui.window import MainWindow

_FIRST_PAINT_MS = 50


def run(paths: Sequence[Path], library_folder: Path, sample: bool) -> int:
    app = QApplication.instance() or QApplication(["tmgui"])
    QApplication.setDesktopFileName("tmgui")
    folder: Path | None = library_folder
    with closing(Worker()) as quick, closing(Worker()) as long:
        while folder:
            try:
                library = Library(folder)
            except TmguiError as error:
                _refuse(error)
                return 1
            with library:
                window = MainWindow(library, quick, long)
                _start(window, paths, sample)
                app.exec()
            folder, paths, sample = window.next_library, (), False
            window.deleteLater()
    return 0


def _start(window: MainWindow, paths: Sequence[Path], sample: bool) -> None:
    sys.excepthook = window.reporter
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window, window.quit))
    window.show()
    if sample:
        window.transfers.open_sample()
    if paths:
        window.transfers.import_paths(paths)
    QTimer.singleShot(_FIRST_PAINT_MS, window, window.start)


def _refuse(error: TmguiError) -> None:
    """Started from a desktop icon, the program has no terminal to speak in."""
    print(error, file=sys.stderr, flush=True)
    if QApplication.platformName() != "offscreen" and not os.isatty(2):
        theme.apply("system")
        Dialog(None, "This library cannot be opened", [label(str(error), wrap=True)]).exec()
