"""A picture that is slow to paint, kept and slid about while the map moves."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPixmap

from tmgui.ui.map.drawing import point
from tmgui.ui.map.viewport import Viewport
from tmgui.ui.painting import canvas, painting

_MARGIN = 200  # pixels painted beyond each side of the view


class Layer:
    def __init__(self, paint: Callable[[QPainter, Viewport], None]) -> None:
        self._paint = paint
        self._picture: QPixmap | None = None
        self._painted = Viewport()

    def clear(self) -> None:
        self._picture = None

    def covers(self, view: Viewport) -> bool:
        """Whether the picture reaches every corner, and is not stretched too far."""
        corners = view.to_world(0), view.to_world(view.size)
        sharp = view.scale < 2 * self._painted.scale
        return bool(self._picture) and sharp and all(map(self._painted.shows, corners))

    def fits(self, view: Viewport) -> bool:
        return self.covers(view) and view.scale == self._painted.scale

    def repaint(self, view: Viewport, ratio: float) -> None:
        self._painted = wider = replace(view, size=view.size + 2 * _MARGIN * (1 + 1j))
        self._picture = canvas(QSize(int(wider.size.real), int(wider.size.imag)), ratio)
        with painting(self._picture) as painter:
            self._paint(painter, wider)

    def draw(self, painter: QPainter, view: Viewport) -> None:
        ratio = painter.device().devicePixelRatioF()
        if self._picture and self._picture.devicePixelRatio() != ratio:
            self.repaint(view, ratio)
        if self._picture:
            first, last = (
                view.to_screen(self._painted.to_world(p)) for p in (0, self._painted.size)
            )
            if view.scale == self._painted.scale:
                painter.drawPixmap(point(first).toPoint(), self._picture)
            else:
                target = QRectF(point(first), point(last))
                painter.drawPixmap(target, self._picture, QRectF(self._picture.rect()))
