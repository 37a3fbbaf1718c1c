"""Opening the window."""

import signal
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tmgui.library.store import Library
from tmgui.ui.jobs.worker import Worker
from tmgui.ui.window import MainWindow

_FIRST_PAINT_MS = 50


def run(paths: Sequence[Path], library_folder: Path, sample: bool) -> int:
    app = QApplication.instance() or QApplication(["tmgui"])
    QApplication.setDesktopFileName("tmgui")
    with Library(library_folder) as library, closing(Worker()) as quick, closing(Worker()) as long:
        window = MainWindow(library, quick, long)
        sys.excepthook = window.reporter
        signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.quit))
        window.show()
        if sample:
            window.transfers.open_sample()
        if paths:
            window.transfers.import_paths(paths)
        QTimer.singleShot(_FIRST_PAINT_MS, window, window.start)
        return app.exec()
