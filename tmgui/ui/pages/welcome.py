"""What an empty library shows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from tmgui.core.paths import RESOURCES
from tmgui.ui.commands import Commands
from tmgui.ui.widgets import STRETCH, button, column, label, row


class WelcomePage(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(84, 84))
        self.title = label("Drop files here", "hero")
        lines = [
            logo,
            self.title,
            label("tmgui splits each day into legs and names their modes. You correct it."),
            label(
                "GPX, GeoLife, Google Timeline, FIT, TCX, KML, CSV and phone sensor recordings,\n"
                "as files, folders or zips",
                "muted",
            ),
        ]
        private = label(
            "Everything stays on this computer, and your files are only read.", "caption"
        )
        for line in (*lines, private):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.sample = button("Open the sample week", commands["Open the sample week"].trigger)
        buttons = row(
            STRETCH,
            button("Import files…", commands["Import files…"].trigger, "primary"),
            button("Import a folder…", commands["Import a folder…"].trigger),
            self.sample,
            STRETCH,
            gap=10,
        )
        frame = QFrame()
        frame.setProperty("role", "drop")
        frame.setLayout(column(*lines, 10, buttons, 10, private, gap=12, margin=56))
        self.setLayout(column(STRETCH, row(STRETCH, frame, STRETCH), STRETCH))
