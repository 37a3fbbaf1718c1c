"""The summary's two charts: totals by mode, and stacked bars by week."""

import math
from datetime import date, timedelta

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from tmgui.core.modes import in_table_order, is_travel, mode_style
from tmgui.core.units import HOUR
from tmgui.ui import theme
from tmgui.ui.painting import CENTRE, RIGHT, bar, callout, glyph, ink_on, pen, round_step, text
from tmgui.ui.session import Session
from tmgui.ui.theme import COLOURS
from tmgui.ui.widgets import Drawing
from tmgui.ui.words import duration, mode_title, short_date
from tmgui.workflows.days import Summary, Total

_WEEK = timedelta(7)


class _Chart(Drawing):
    def __init__(self, name: str, session: Session) -> None:
        super().__init__(name)
        self._session = session
        self.summary = Summary()
        self._by_time = False

    def show_summary(self, summary: Summary, by_time: bool) -> None:
        self.summary, self._by_time = summary, by_time
        self.update()

    def _amount(self, total: Total) -> float:
        """In hours, or in kilometres or miles."""
        if self._by_time:
            return total.time / HOUR
        return total.distance_m / self._session.units.long.size


class ModeChart(_Chart):
    def __init__(self, session: Session) -> None:
        super().__init__("Totals by mode", session)

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        totals = sorted(
            self.summary.by_mode.items(), key=lambda x: (not is_travel(x[0]), -self._amount(x[1]))
        )
        most = max((self._amount(total) for mode, total in totals if is_travel(mode)), default=0)
        height, right = min(28, (rect.height() - 20) / max(len(totals), 1)), rect.right()
        edges = right - 150, right - 84, right
        for edge, title in zip(edges, ("Legs", "Time", "Distance"), strict=True):
            text(painter, QRectF(0, 0, edge, 18), title, "muted", 11, RIGHT)
        for index, (mode, total) in enumerate(totals):
            line, colour = QRectF(0, 20 + index * height, right, height), theme.mode_colour(mode)
            glyph(painter, QPointF(9, line.center().y()), mode_style(mode).icon, colour)
            text(painter, QRectF(24, line.top(), 76, height), mode_title(mode))
            far = self._session.units.distance(total.distance_m) if total.distance_m else ""
            for edge, words in zip(
                edges, (f"{total.legs:,}", duration(total.time), far), strict=True
            ):
                text(painter, QRectF(0, line.top(), edge, height), words, "text", 12, RIGHT)
            if is_travel(mode) and most:
                track = QRectF(104, line.center().y() - 4, right - 300, 8)
                bar(painter, track, self._amount(total) / most, colour)


class WeekChart(_Chart):
    """Travel only: stays would dwarf it."""

    week_clicked = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__("Totals by week", session)
        self._mouse: QPointF | None = None
        self._pointed: date | None = None

    def _weeks(self) -> list[date | None]:
        """None stands for any number of weeks without data."""
        weeks: list[date | None] = []
        for monday in sorted(self.summary.by_week):
            weeks += [None, monday] if weeks and weeks[-1] != monday - _WEEK else [monday]
        return weeks

    def _stack(self, monday: date) -> dict[str, float]:
        totals = self.summary.by_week[monday]
        return {
            mode: self._amount(totals[mode])
            for mode in in_table_order({*filter(is_travel, totals)})
        }

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        stacks = {monday: self._stack(monday) for monday in self.summary.by_week}
        most = max((sum(stack.values()) for stack in stacks.values()), default=0)
        self._pointed = None
        if not most:
            text(painter, rect, "No travel in this range", "muted", align=CENTRE)
            return
        plot, weeks = rect.adjusted(66, 10, -4, -22), self._weeks()
        unit, step = "h" if self._by_time else self._session.units.long.name, round_step(most / 4)
        top = math.ceil(most / step) * step
        for level in range(round(top / step) + 1):
            y = round(plot.bottom() - level * step / top * plot.height()) + 0.5
            painter.setPen(pen(COLOURS["border"]))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            text(painter, QRectF(0, y - 8, 60, 16), f"{level * step:,g} {unit}", "muted", 11, RIGHT)
        width, free_from, tip = min(plot.width() / len(weeks), 110), 0.0, ""
        for index, monday in enumerate(weeks):
            slot = QRectF(plot.left() + index * width, plot.top(), width, plot.height())
            if monday is None:
                text(
                    painter, slot.adjusted(0, slot.height() - 20, 0, 0), "…", "faint", align=CENTRE
                )
                continue
            if self._mouse and slot.contains(self._mouse):
                self._pointed = monday
                tip = f"Week of {short_date(monday)}: {sum(stacks[monday].values()):,.1f} {unit}"
                painter.fillRect(slot, theme.faded(COLOURS["accent"], 0.1))
            bottom = slot.bottom()
            for mode, amount in stacks[monday].items():
                height = amount / top * plot.height()
                part = QRectF(slot.left() + width * 0.15, bottom - height, width * 0.7, height)
                painter.fillRect(part, theme.mode_colour(mode))
                if min(height, part.width()) >= 16:
                    colour = theme.mode_colour(mode)
                    glyph(painter, part.center(), mode_style(mode).icon, ink_on(colour), 14)
                if self._mouse and part.contains(self._mouse):
                    tip += f", {amount:,.1f} of them by {mode}"
                bottom -= height
            if free_from <= (left := slot.center().x() - 42) <= rect.right() - 80:
                text(
                    painter,
                    QRectF(left, plot.bottom() + 4, 84, 16),
                    short_date(monday),
                    "muted",
                    11,
                    CENTRE,
                )
                free_from = left + 88
        if self._mouse and tip:
            callout(painter, QPointF(self._mouse.x(), 0), tip, rect)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._pointed:
            self.week_clicked.emit(self._pointed)
