"""The day's legs as a list, with the gaps between them."""

from itertools import pairwise
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate

from tmgui.core.legs import Leg
from tmgui.core.units import MINUTE
from tmgui.ui.painting import CENTRE, RIGHT, badge, box, glyph, pen, text, width_of
from tmgui.ui.session import Session
from tmgui.ui.theme import COLOURS
from tmgui.ui.widgets import plain_tip
from tmgui.ui.words import duration, mode_title, percent

DOUBTFUL = 0.7
_SHORTEST_GAP = 5 * MINUTE


class _Model(QAbstractListModel):
    rows: tuple[Leg | int, ...] = ()  # a number is the length of a gap

    def show_legs(self, legs: list[Leg]) -> None:
        rows: list[Leg | int] = [*legs[:1]]
        for before, leg in pairwise(legs):
            gap = leg.start - before.end
            rows += [gap, leg] if gap >= _SHORTEST_GAP else [leg]
        self.beginResetModel()
        self.rows = tuple(rows)
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.rows)

    def data(self, index: Any, role: int = 0) -> Any:
        row = self.rows[index.row()]
        if isinstance(row, Leg) and role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(row.note)
        if isinstance(row, Leg) and role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{row.mode}, {duration(row.end - row.start)}, {row.origin}"
        return None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: QListView, session: Session, model: _Model) -> None:
        super().__init__(view)
        self._session, self._model = session, model

    def sizeHint(self, option: Any, index: Any) -> QSize:
        return QSize(0, 30 if isinstance(self._model.rows[index.row()], Leg) else 20)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        row, rect = self._model.rows[index.row()], QRectF(option.rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(row, Leg):
            self._paint_leg(painter, rect, row)
        else:
            painter.setPen(pen(COLOURS["faint"], 1.4, (1, 2)))
            painter.drawLine(QPointF(56, rect.top()), QPointF(56, rect.bottom()))
            text(painter, rect.adjusted(73, 0, 0, 0), f"Gap of {duration(row)}", "muted", 11)

    def _paint_leg(self, painter: QPainter, rect: QRectF, leg: Leg) -> None:
        session, day = self._session, self._session.day
        assert day

        def cell(left: float, right: float) -> QRectF:
            return QRectF(left, rect.top(), right - left, rect.height())

        if leg in session.selected_legs:
            box(painter, rect, COLOURS["accent_soft"], 7)
        elif session.hover is not None and leg.start <= session.hover < leg.end:
            box(painter, rect, COLOURS["raised"], 7)
        start = day.clock.local(leg.start)
        when = f"{start:%H:%M}" if leg.start >= day.start else f"{start:%a}"
        text(painter, cell(5, 43), when, "muted", 12)
        badge(painter, QPointF(56, rect.center().y()), leg, 22)
        right, middle = rect.right(), rect.center().y()
        name, room = (
            "Bad data" if leg.bad_data else mode_title(leg.mode),
            right - 145 - 12 * bool(leg.note),
        )
        text(painter, cell(73, room), name, "muted" if leg.bad_data else "text")
        if leg.note:
            at = QPointF(min(73 + width_of(name), room) + 10, middle)
            glyph(painter, at, "note-text-outline", COLOURS["muted"], 13)
        text(painter, cell(0, right - 96), duration(leg.end - leg.start), "muted", 12, RIGHT)
        text(painter, cell(0, right - 39), session.units.length_of(leg), "muted", 12, RIGHT)
        if leg.reviewed:
            glyph(painter, QPointF(right - 15, middle), "check", COLOURS["good"])
        elif leg.probabilities:
            unsure = leg.confidence < DOUBTFUL
            ink = "doubt" if unsure else "muted"
            text(
                painter,
                cell(0, right - 5),
                percent(min(leg.confidence, 0.99)),
                ink,
                11,
                RIGHT,
                unsure,
            )


class LegList(QListView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._model = session, _Model(self)
        self._pointed: Leg | None = None
        self.placeholder = ""
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self, session, self._model))
        self.setAccessibleName("Legs")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        session.day_changed.connect(self.scrollToTop)
        session.legs_changed.connect(self._show_legs)
        session.selection_changed.connect(self._show_selection)
        session.cursor_changed.connect(self._follow_cursor)
        session.preferences.changed.connect(self._show_legs)

    def rect_of(self, leg: Leg) -> QRectF:
        return QRectF(self.visualRect(self._model.index(self._model.rows.index(leg))))

    def _show_legs(self) -> None:
        scrolled = self.verticalScrollBar().value()
        self._model.show_legs(self._session.legs)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _show_selection(self) -> None:
        for leg in self._session.selected_legs[:1]:
            self.scrollTo(self._model.index(self._model.rows.index(leg)))
        self.viewport().update()

    def _follow_cursor(self) -> None:
        hover = self._session.hover
        if (leg := None if hover is None else self._session.leg_at(hover)) != self._pointed:
            self._pointed = leg
            self.viewport().update()

    def _leg_at(self, event: QMouseEvent) -> Leg | None:
        index = self.indexAt(event.position().toPoint())
        row = self._model.rows[index.row()] if index.isValid() else None
        return row if isinstance(row, Leg) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(COLOURS["muted"])
                rect = self.viewport().rect().adjusted(16, 0, -16, 0)
                painter.drawText(rect, CENTRE | Qt.TextFlag.TextWordWrap, self.placeholder)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        leg, selected = self._leg_at(event), self._session.selected_legs
        if leg and not (event.button() == Qt.MouseButton.RightButton and leg in selected):
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._session.select_leg(leg, extend)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # keys belong to the menus

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._session.zoom_asked.emit(self._session.selection)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        leg, day = self._leg_at(event), self._session.day
        middle = (max(leg.start, day.start) + min(leg.end, day.end)) // 2 if leg and day else None
        self._session.set_hover(middle)

    def leaveEvent(self, event: QEvent) -> None:
        self._session.set_hover(None)
