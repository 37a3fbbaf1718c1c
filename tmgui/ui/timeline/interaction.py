"""What the mouse does on the timeline: point, select, drag a boundary, zoom."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

from tmgui.core.edits import move_edge
from tmgui.core.legs import Leg
from tmgui.core.units import SECOND
from tmgui.ui.session import Session
from tmgui.ui.timeline.plots import Plots
from tmgui.ui.timeline.view import TimelineView

_REACH = 6  # pixels
_Edge = tuple[Leg, bool]  # a leg, and whether this is its end


class Timeline(TimelineView):
    edge_dragged = Signal(object, bool, object)  # the leg, whether its end, and the new time

    def __init__(self, session: Session, plots: Plots) -> None:
        super().__init__(session, plots)
        self._pressed: float | None = None
        self._edge: _Edge | None = None
        self._dragged = False
        session.day_changed.connect(self.let_go)

    def let_go(self) -> None:
        self._pressed = self._edge = self.grip = None
        self.update()

    def _edge_at(self, position: QPointF) -> _Edge | None:
        """Any leg's on the ribbon, but on the plot only the selected leg's."""
        session, x, day = self._session, position.x(), self._session.day
        on_ribbon = position.y() >= self.ribbon_rect.top() - 3
        under = session.leg_at(self.time_at(x))
        width = self.x_at(under.end) - self.x_at(under.start) if under else 3 * _REACH
        near = [
            (leg != session.leg, miss, leg, end)
            for leg in session.legs
            for end, time in ((False, leg.start), (True, leg.end))
            if day and day.start < time < day.end and (on_ribbon or leg == session.leg)
            if (miss := abs(self.x_at(time) - x)) <= min(_REACH, max(width / 3, 2))
        ]
        return min(near, key=lambda found: (round(found[1]), found[0]))[2:] if near else None

    def _whole_second(self, x: float) -> int:
        return round(self.time_at(x) / SECOND) * SECOND

    def _snapped(self, x: float) -> int:
        """A span that ends by a boundary ends on it, leaving no sliver."""
        bounds = (time for leg in self._session.legs for time in (leg.start, leg.end))
        near = (time for time in bounds if abs(self.x_at(time) - x) <= _REACH / 2)
        return next(near, self._whole_second(x))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.scale:
            return
        time, selection = self._whole_second(event.position().x()), self._session.selection
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed, self._dragged = event.position().x(), False
            self._edge = self._edge_at(event.position())
        elif selection and selection[0] <= time < selection[1]:
            self._session.set_mark(time)
        else:
            self._session.click_at(time)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.scale:
            return
        x = event.position().x()
        if self._pressed is None:
            edge = self._edge_at(event.position())
            self.grip = (edge[0].end if edge[1] else edge[0].start) if edge else None
            self.setCursor(Qt.CursorShape.SplitHCursor if edge else Qt.CursorShape.ArrowCursor)
        elif self._dragged or abs(x - self._pressed) > 3:
            self._dragged = True
            self._drag(self._pressed, x, event.buttons())
        self._session.set_hover(self._whole_second(x) if self.grip is None else self.grip)
        self.update()

    def _drag(self, origin: float, x: float, buttons: Qt.MouseButton) -> None:
        if buttons & Qt.MouseButton.MiddleButton and self.scale:
            self.set_scale(self.scale.panned(self.share_at(origin) - self.share_at(x)))
            self._pressed, self._edge = x, None
        elif self._edge:
            leg, end = self._edge
            labels = move_edge(self._session.legs, leg, end, self._whole_second(x)).labels
            self.grip = labels[0].end if end else labels[-1].start
        else:
            first, last = sorted((self._snapped(origin), self._snapped(x)))
            self._session.select((first, last) if last > first else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, edge, time = self._pressed, self._edge, self.grip
        self.let_go()
        if pressed is not None and not self._dragged:
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._session.click_at(self._whole_second(pressed), extend)
        elif edge and time is not None and (leg := self._session.leg_at(edge[0].start)):
            self.edge_dragged.emit(leg, edge[1], time)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._session.zoom_asked.emit(self._session.selection)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.scale:
            return
        across, along = event.angleDelta().x() / 120, event.angleDelta().y() / 120
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(across) > abs(along):
            self.set_scale(self.scale.panned(-0.1 * (across or along)))
        else:
            self.set_scale(self.scale.zoomed_by(1.35**along, self.share_at(event.position().x())))

    def leaveEvent(self, event: QEvent) -> None:
        if self._pressed is None:
            self.let_go()
            self._session.set_hover(None)
