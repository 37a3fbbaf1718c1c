"""A leg's DeepInsight image, and the features that decided the answer."""

import numpy as np
from pyqtgraph import colormap
from PySide6.QtCore import QEvent, QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter

from tmgui.core.explanation import Explanation
from tmgui.ui.painting import box, glyph, pen
from tmgui.ui.theme import COLOURS
from tmgui.ui.widgets import Drawing
from tmgui.ui.words import percent

_EMPTY = (17, 19, 26, 255)
_INFLUENCE = colormap.ColorMap(None, [(245, 150, 40), (48, 52, 64), (90, 190, 255)])


def deciding(explanation: Explanation, most: int) -> list[int]:
    """The features with the most influence, for or against."""
    return np.argsort(-np.abs(explanation.influence), kind="stable")[:most].tolist()


def feature_name(explanation: Explanation, feature: int) -> str:
    name = explanation.names[feature].replace("_", " ")
    return name[:1].upper() + name[1:]


def describe(explanation: Explanation, feature: int) -> str:
    return (
        f"{feature_name(explanation, feature)} = {explanation.values[feature]:.4g},"
        f" above {percent(explanation.brightness[feature])} of training legs"
    )


def _image(explanation: Explanation, colours: np.ndarray) -> QImage:
    size = explanation.size
    pixels = np.full((size * size, 4), _EMPTY, np.uint8)
    pixels[explanation.pixels] = colours
    return QImage(pixels.data, size, size, QImage.Format.Format_RGBA8888).copy()


def brightness_image(explanation: Explanation, brightness: np.ndarray) -> QImage:
    return _image(explanation, colormap.get("viridis").map(brightness))


def influence_image(explanation: Explanation) -> QImage:
    shares = explanation.influence / max(np.abs(explanation.influence).max(), 1e-12)
    return _image(explanation, _INFLUENCE.map(0.5 + np.sign(shares) * np.sqrt(np.abs(shares)) / 2))


class InsightImage(Drawing):
    """A square of pixels, each of them a feature."""

    pointed = Signal(object)  # a feature's number, or None

    def __init__(self, side: int) -> None:
        super().__init__("DeepInsight image")
        self.setFixedSize(side, side)
        self.explanation: Explanation | None = None
        self.image = QImage()
        self._ringed: int | None = None

    def show_image(self, explanation: Explanation | None, image: QImage | None = None) -> None:
        """By default, the leg's own."""
        self.explanation, self._ringed = explanation, None
        if explanation:
            self.image = image or brightness_image(explanation, explanation.brightness)
        self.update()

    def ring(self, feature: int | None) -> None:
        self._ringed = feature
        self.update()

    def centre_of(self, feature: int) -> QPointF:
        assert self.explanation
        row, column = divmod(int(self.explanation.pixels[feature]), self.explanation.size)
        return QPointF(column + 0.5, row + 0.5) * self.width() / self.explanation.size

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        if not self.explanation:
            box(painter, rect, COLOURS["raised"], 4)
            glyph(painter, rect.center(), "dots-grid", COLOURS["trail"], 40)
            return
        painter.drawImage(rect, self.image)
        if self._ringed is not None:
            half = QPointF(1, 1) * (rect.width() / self.explanation.size / 2 + 1.5)
            centre = self.centre_of(self._ringed)
            white = pen(QColor("white"), 1.6)
            box(painter, QRectF(centre - half, centre + half), None, 2, white)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.explanation:
            size = self.explanation.size
            at = event.position() * size / self.width() - QPointF(0.5, 0.5)
            rows, columns = np.divmod(self.explanation.pixels, size)
            misses = np.hypot(rows - at.y(), columns - at.x())
            self.pointed.emit(int(misses.argmin()) if misses.min() < 2 else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)
