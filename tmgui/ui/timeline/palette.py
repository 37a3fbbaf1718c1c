"""The row of modes under the timeline: a legend, a reminder of the keys, and buttons."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from tmgui.core.modes import mode_style
from tmgui.ui import theme
from tmgui.ui.commands import keys_of
from tmgui.ui.painting import CENTRE, box, glyph, painting, pen, text, width_of
from tmgui.ui.session import Session
from tmgui.ui.theme import COLOURS
from tmgui.ui.widgets import row
from tmgui.ui.words import mode_title


class ModeButton(QAbstractButton):
    def __init__(self, mode: str, action: QAction) -> None:
        super().__init__()
        self.mode, self._key = mode, keys_of(action)
        self.current = False
        self.setAccessibleName(mode)
        self.setToolTip(action.toolTip())
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(action.trigger)

    def sizeHint(self) -> QSize:
        return QSize(int(min(max(width_of(mode_title(self.mode), 11) + 6, 44), 90)), 42)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, 42)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            self._draw(painter, QRectF(self.rect()))

    def _draw(self, painter: QPainter, rect: QRectF) -> None:
        colour = theme.mode_colour(self.mode)
        if self.current or self.underMouse():
            box(painter, rect, theme.faded(colour, 0.3 if self.isDown() else 0.16), 7)
        keyed = bool(self._key) and rect.width() >= 38
        centre = QPointF(rect.center().x() - 9 * keyed, 14)
        glyph(painter, centre, mode_style(self.mode).icon, colour, 18)
        if keyed:
            cap = QRectF(round(centre.x()) + 11.5, 6.5, 15, 15)
            box(painter, cap, COLOURS["surface"], 4, pen(COLOURS["trail"]))
            text(painter, cap, self._key, "text", 10, CENTRE, bold=True)
        name = QRectF(0, 25, rect.width(), 15)
        text(painter, name, mode_title(self.mode), "text" if self.current else "muted", 11, CENTRE)


class Palette(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._row = row(gap=1)
        self.setLayout(self._row)
        self.setFixedHeight(42)
        self.buttons: list[ModeButton] = []
        session.selection_changed.connect(self._highlight)

    def offer(self, actions: dict[str, QAction]) -> None:
        for old in self.buttons:
            self._row.removeWidget(old)
            old.deleteLater()
        self.buttons = [ModeButton(mode, action) for mode, action in actions.items()]
        for button in self.buttons:
            self._row.addWidget(button)
        self._highlight()

    def _highlight(self) -> None:
        leg = self._session.leg
        for button in self.buttons:
            if button.current != (current := bool(leg and leg.mode == button.mode)):
                button.current = current
                button.update()
