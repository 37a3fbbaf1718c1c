"""The main window: it makes the parts and joins them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer, SignalInstance
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from tmgui.core.legs import Leg
from tmgui.core.paths import RESOURCES
from tmgui.library.sources import Source
from tmgui.library.store import Library
from tmgui.ui import menus, theme
from tmgui.ui.bars import Banner, StatusBar, TopBar
from tmgui.ui.commands import Commands
from tmgui.ui.dialogs.basic import confirm
from tmgui.ui.editor import Editor
from tmgui.ui.errors import Reporter
from tmgui.ui.jobs.analyst import Analyst
from tmgui.ui.jobs.worker import Job, Worker
from tmgui.ui.pages.diary import DiaryPage
from tmgui.ui.pages.sources import SourcesPage
from tmgui.ui.pages.summary import SummaryPage
from tmgui.ui.pages.welcome import WelcomePage
from tmgui.ui.preferences import Preferences
from tmgui.ui.session import Session
from tmgui.ui.training.menu import Training
from tmgui.ui.transfers import Transfers
from tmgui.ui.upkeep import Upkeep
from tmgui.ui.widgets import column

_WATCH_EVERY_MS = 1000
_HINT = (
    "Enter confirms a leg and moves on  ·  a mode's key corrects it  ·  drag a boundary to move it"
    "  ·  D splits where you point  ·  F1 lists the keys"
)


def _dropped(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class MainWindow(QMainWindow):
    """`quick` answers questions about the day shown, and `long` does the jobs given to `run`."""

    def __init__(self, library: Library, quick: Worker, long: Worker) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.quick, self.long = quick, long
        self.session = session = Session(library, Preferences())
        self._apply_theme()
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.page = "Diary"
        self._may_close = False
        self.next_library: Path | None = None  # to open once this window has closed
        self.reporter = Reporter(self)
        self.editor, self.analyst = Editor(session), Analyst(session, quick, long)
        self.commands = Commands(self.menuBar(), session.preferences)
        self.transfers, self.upkeep = Transfers(self), Upkeep(self)
        self.diary = DiaryPage(session, self.editor, self.analyst, quick)
        self.summary, self.sources = SummaryPage(session), SourcesPage(session)
        self.banner, self.status = Banner(), StatusBar(long)
        self._offered_modes: list[str] = []
        self._watch = QTimer(self, interval=_WATCH_EVERY_MS)
        self._lay_out()
        self.training = Training(self)
        self._connect()
        self.resize(QSize(1440, 860).boundedTo(self.screen().availableSize()))
        self.restoreGeometry(QByteArray.fromHex(session.preferences["geometry"].encode()))
        session.resume()
        self.diary.map.load_background()
        self._follow_library()

    def start(self) -> None:
        """Begin the background work, once the window is on screen."""
        self.analyst.start()
        self.upkeep.back_up()
        self._watch.start()

    def run(self, job: Job) -> Job:
        """Do a long job, with its progress in the status bar. Background analysis gives way."""
        self.long.submit(job)
        self.analyst.give_way()
        return job

    def on_day(self) -> bool:
        return self.page == "Diary" and self.session.day is not None

    def show_page(self, page: str) -> None:
        self.page = page
        pages = {"Diary": self.diary, "Summary": self.summary, "Sources": self.sources}
        self._pages.setCurrentWidget(pages[page] if self.session.people else self.welcome)
        self.top.setVisible(bool(self.session.people))
        self.top.day.setVisible(page == "Diary")
        self.status.hint.setText(_HINT if page == "Diary" and self.session.people else "")
        self.commands[page].setChecked(True)
        self.commands.refresh()

    def open_source(self, source: Source) -> None:
        day = self.session.library.clock(source.person).day_of(source.start)
        self.show_page("Diary")
        self.session.open(source.person, day)

    def review(self) -> None:
        self.show_page("Diary")
        self.session.open_most_doubtful()

    def let_go(self) -> None:
        self.diary.timeline.let_go()
        self.diary.replay.stop()
        self.session.select(None)
        self.session.set_mark(None)

    def _lay_out(self) -> None:
        for add in (menus.add_file, menus.add_edit, menus.add_label, menus.add_go):
            add(self)
        pages, plots = menus.add_pages(self), menus.add_view(self)
        menus.add_library(self)
        menus.add_help(self)
        self.top, self.welcome = (
            TopBar(self.session, self.commands, pages),
            WelcomePage(self.commands),
        )
        self.diary.lay_out(self.commands, plots)
        self.sources.lay_out(self.commands)
        self._pages = QStackedWidget()
        for page in (self.welcome, self.diary, self.summary, self.sources):
            self._pages.addWidget(page)
        centre = QWidget()
        centre.setLayout(column(self.top, self.banner, self._pages, gap=0))
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)

    def _connect(self) -> None:
        session, analyst, editor = self.session, self.analyst, self.editor
        self._outside_links: list[tuple[SignalInstance, Callable]] = [  # they outlive the window
            (QGuiApplication.styleHints().colorSchemeChanged, self._apply_theme),
            *((worker.finished, session.catch_up) for worker in (self.quick, self.long)),
            *((worker.failed, self.reporter.report) for worker in (self.quick, self.long)),
        ]
        links: list[tuple[SignalInstance, Callable]] = [
            (self._watch.timeout, session.catch_up),
            (session.said, self.status.say),
            (session.library_changed, self._follow_library),
            (session.leaving_day, self.status.hush),
            (session.day_changed, self._show_title),
            (session.selection_changed, self.commands.refresh),
            (session.preferences.changed, self._apply_theme),
            (self.commands.refused, partial(self.status.say, warning=True)),
            (editor.edited, analyst.hold_day),
            (editor.edited, partial(self.show_page, "Diary")),
            (editor.edited, self.status.hush),
            (editor.pieces_made, analyst.reclassify),
            (analyst.device_known, self.status.device.setText),
            (self.diary.inspector.explained, self.commands.refresh),
            (self.sources.chosen_changed, self.commands.refresh),
            (self.summary.leg_clicked, self._open_leg),
        ]
        for signal, slot in self._outside_links + links:
            signal.connect(slot)

    def _apply_theme(self) -> None:
        theme.apply(self.session.preferences["appearance"])

    def _follow_library(self) -> None:
        if self._offered_modes != self.session.modes:
            self._offered_modes = self.session.modes
            self.diary.modes.offer(menus.mode_actions(self))
        self.show_page(self.page)

    def _show_title(self) -> None:
        person = self.session.person
        self.setWindowTitle(f"{person.replace('[*]', '[*][*]')} – tmgui" if person else "tmgui")

    def _open_leg(self, leg: Leg) -> None:
        self.show_page("Diary")
        self.session.open_leg(str(self.session.person), leg)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # never a move, which deletes the file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.transfers.offer_import(_dropped(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        unfinished = [self.long.job, self.training.job, *(job for _, job in self.analyst.held)]
        job = next((job for job in unfinished if job and not job.background), None)
        if job and not self._may_close:
            event.ignore()
            about = f"“{job.title}” has not finished. Your labels are saved either way."
            confirm(self, "Stop and quit?", about, "Quit", partial(QTimer.singleShot, 0, self.quit))
            return
        self.diary.inspector.note.clearFocus()
        self.session.preferences["geometry"] = self.saveGeometry().toHex().toStdString()
        self.hide()
        for timer in self.findChildren(QTimer):
            timer.stop()
        while self._outside_links:
            signal, slot = self._outside_links.pop()
            signal.disconnect(slot)
        self.training.close()
        self.quick.abandon()
        self.long.abandon()
        self.diary.map.close_background()
        self.session.reader.close()
        self.session.remember()
        self.upkeep.back_up_on_closing()

    def quit(self) -> None:
        self._may_close = True
        self.close()
