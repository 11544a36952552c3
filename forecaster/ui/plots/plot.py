"""A plot with a title, a crosshair read-out, things to drag, and a menu to copy or save it.

pyqtgraph supplies the axes, zooming and long curves. The rest is drawn in pixels, on top.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintDevice,
    QPainter,
)
from PySide6.QtWidgets import QGraphicsGridLayout, QGraphicsItem, QGraphicsView, QToolTip

from forecaster.report.cells import Cells
from forecaster.ui.plots.canvas import Canvas
from forecaster.ui.plots.export import plot_menu
from forecaster.ui.text import scaled_font, tooltip
from forecaster.ui.theme import theme, tint

TITLE_HEIGHT = 26
AXIS_WIDTH, AXIS_HEIGHT = 50, 22
PLACES = {"left": (0, 0), "right": (0, 2), "bottom": (1, 1)}  # in the grid, round the view
REACH = 7  # pixels within which the pointer takes hold of a line


class Key(NamedTuple):
    text: str
    colour: Any
    mark: str = "line"  # or dashes, fill, dot, diamond


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """Subclasses override `draw`, `read_out` and `cells`, and the hooks for the pointer."""

    drag_cursor = Qt.CursorShape.SizeVerCursor

    def __init__(self, title: str, help: str, sides: Sequence[str], **axes: Any) -> None:
        super().__init__()
        self.title, self.help, self.is_filled = title, help, False
        self.keys: list[Key] = []
        self._left_off: list[Key] = []
        self.pointer: QPointF | None = None
        self._exported: list[Any] = []  # curves that are drawn in pixels, for an export
        self._is_exporting = False  # a copy does not show the focus
        self._is_panning = False  # pyqtgraph has the press
        self.gesture: object = None  # stands for the drag that is under way
        self._lay_out(sides, axes)
        self.view.setMouseEnabled(False, False)
        self.view.disableAutoRange()
        self.set_margins(TITLE_HEIGHT, 2)
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self._font, self._title_font = scaled_font(0.9), scaled_font(1, bold=True)
        for side, axis in self.axes.items():
            axis.setStyle(tickFont=self._font, tickLength=3, maxTickLevel=0, maxTextLevel=0)
            axis.setTickDensity(1 if side == "bottom" else 1.6)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
            axis.setHeight(AXIS_HEIGHT) if side == "bottom" else axis.setWidth(AXIS_WIDTH)
        self.restyle()

    def _lay_out(self, sides: Sequence[str], own_axes: dict[str, Any]) -> None:
        """pyqtgraph's PlotItem would also build four axes and a settings dialog, which is slow."""
        self.grid, centre = QGraphicsGridLayout(), pg.GraphicsWidget()
        self.grid.setSpacing(0)
        centre.setLayout(self.grid)
        self.view: Any = pg.ViewBox(centre, enableMenu=False)
        self.grid.addItem(self.view, 0, 1)
        self.axes = {side: own_axes.get(side) or pg.AxisItem(side) for side in sides}
        for side, axis in self.axes.items():
            self.grid.addItem(axis, *PLACES[side])
            axis.linkToView(self.view)
        self.grid.setRowStretchFactor(0, 1)
        self.grid.setColumnStretchFactor(1, 1)
        self.setCentralItem(centre)

    def set_margins(self, top: int, bottom: int) -> None:
        self.grid.setContentsMargins(4, top, 10, bottom)

    def restyle(self) -> None:
        self.setBackground(theme().panel)
        for axis in self.axes.values():
            axis.setPen(theme().line)
            axis.setTextPen(theme().muted)

    def repaint_soon(self) -> None:
        self.viewport().update()

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def read_out(self, x: float, y: float) -> str:
        raise NotImplementedError

    def cells(self) -> Cells:
        """What is drawn, as a header and rows."""
        raise NotImplementedError

    def can_drag(self, canvas: Canvas, point: QPointF) -> bool:
        return False

    def drag(self, x: float, y: float, finished: bool) -> None:
        pass

    def hover(self, canvas: Canvas, point: QPointF | None) -> bool:
        """Whether a click would do something there."""
        return False

    def click(self, modifiers: Qt.KeyboardModifier) -> None:
        pass

    def actions_at(self, canvas: Canvas, point: QPointF) -> dict[str, Callable[[], object]]:
        """Further entries for the menu that opens there."""
        return {}

    def frame(self) -> None:
        """Undo any zooming."""

    def canvas(self, painter: QPainter | None = None) -> Canvas:
        area = self.view.mapRectToScene(self.view.rect())
        return Canvas(painter or QPainter(), area, *self.view.viewRange())

    def paint_on(self, device: QPaintDevice) -> None:
        """For an export. Items' caches would be pasted in as pixels, and pyqtgraph's curves have
        strokes that do not scale, which many programs draw as thick bands."""
        caches, whole = {item: item.cacheMode() for item in self.items()}, self.viewport().rect()
        curves = [item for item in reversed(caches) if isinstance(item, pg.PlotCurveItem)]
        self._exported = [
            c for c in curves if c.isVisible() and c.opts["pen"] and len(c.getData()[0])
        ]
        for item in caches:
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        for curve in self._exported:
            curve.hide()
        self._is_exporting = True
        with QPainter(device) as painter:
            QGraphicsView.render(self, painter, QRectF(whole), whole)
        self._is_exporting = False
        while self._exported:
            self._exported.pop().show()
        for item, mode in caches.items():
            item.setCacheMode(mode)

    def copy_image(self) -> None:
        self._is_exporting = True
        QGuiApplication.clipboard().setPixmap(self.grab())
        self._is_exporting = False

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        try:
            self._paint(painter)
        except Exception:  # PySide crashes the process on an error that leaves this method
            sys.excepthook(*sys.exc_info())

    def _paint(self, painter: QPainter) -> None:
        canvas = self.canvas(painter)
        painter.setFont(self._font)
        if self.is_filled:
            painter.save()
            painter.setClipRect(canvas.area.adjusted(0, -2, 0, 1))
            for curve in self._exported:
                x, y = curve.getData()
                canvas.curve(canvas.x(x), canvas.y(y), curve.opts["pen"].color())
            self.draw(canvas)
            painter.restore()
            painter.setClipRect(self.viewport().rect())  # an SVG would keep the earlier clip
        self.draw_margins(canvas)
        if self.is_filled and self.pointer is not None and self.gesture is None:
            self._draw_crosshair(canvas, self.pointer)
        if self.hasFocus() and not self._is_exporting:
            canvas.outline(QRectF(self.viewport().rect()), theme().accent)

    def draw_margins(self, canvas: Canvas) -> None:
        """The title, as much of the key as fits beside it, and the number of keys that do not."""
        middle, right = TITLE_HEIGHT / 2, self.width() - 10.0
        canvas.painter.setFont(self._title_font)
        taken = canvas.text(10, middle, self.title, theme().text).right()
        canvas.painter.setFont(self._font)
        shown, more = list(self.keys), ""
        widths = [canvas.width_of(key.text) + 28 for key in shown]
        while shown and sum(widths[: len(shown)]) + canvas.width_of(more) > right - taken:
            shown.pop()
            more = f"+{len(self.keys) - len(shown)}"
        self._left_off = self.keys[len(shown) :]
        if more:
            right = canvas.text(right, middle, more, theme().muted, 1).left() - 8
        for key in reversed(shown):
            right = canvas.text(right, middle, key.text, theme().muted, 1).left() - 28
            canvas.mark(right + 18, middle, key.mark, key.colour)

    def _draw_crosshair(self, canvas: Canvas, point: QPointF) -> None:
        area, faint = canvas.area, tint(theme().muted, 0.35)
        canvas.line(point.x(), area.top(), point.x(), area.bottom(), faint)
        canvas.line(area.left(), point.y(), area.right(), point.y(), faint)
        if text := self.read_out(*canvas.values(point)):
            width = canvas.width_of(text) + 12
            x = max(4.0, min(point.x() + 14, self.width() - width))
            y = point.y() + (-16 if point.y() > 28 else 16)
            canvas.tag(x, y, text, theme().panel, theme().text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        canvas, point = self.canvas(), event.position()
        if self.gesture is not None:
            self.drag(*canvas.values(point), finished=False)
        elif event.buttons():
            super().mouseMoveEvent(event)
        elif self.is_filled:
            self._point_at(canvas, point)

    def _point_at(self, canvas: Canvas, point: QPointF | None) -> bool:
        """Whether a click there is for the subclass."""
        self.pointer = point if point is not None and canvas.area.contains(point) else None
        can_drag = self.pointer is not None and self.can_drag(canvas, self.pointer)
        can_click = self.hover(canvas, None if can_drag else self.pointer)
        cursor = Qt.CursorShape.PointingHandCursor if can_click else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(self.drag_cursor if can_drag else cursor)
        self.repaint_soon()
        return can_click

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.is_filled:
            return
        canvas = self.canvas()
        if self._point_at(canvas, event.position()):
            self.click(event.modifiers())
        elif self.pointer is not None and self.can_drag(canvas, self.pointer):
            self.gesture = object()
        else:
            self._is_panning = True
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_panning:
            self._is_panning = False
            super().mouseReleaseEvent(event)
        elif self.gesture is not None and event.button() == Qt.MouseButton.LeftButton:
            self.drag(*self.canvas().values(event.position()), finished=True)
            self.gesture = None
            self._point_at(self.canvas(), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        canvas, point = self.canvas(), event.position()
        if self.is_filled and (self._point_at(canvas, point) or self.can_drag(canvas, point)):
            self.mousePressEvent(event)
        elif self.is_filled:
            self.frame()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.is_filled and event.matches(QKeySequence.StandardKey.Copy):
            self.copy_image()
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        if self.is_filled:
            self._point_at(self.canvas(), None)

    def viewportEvent(self, event: QEvent) -> bool:
        """The help appears over the margins only, where it hides nothing."""
        if isinstance(event, QHelpEvent):
            if self.pointer is None:
                more = "; ".join(key.text for key in self._left_off)
                help = self.help + f" Widen the plot for the key to: {more}." * bool(more)
                QToolTip.showText(event.globalPos(), tooltip(help), self)
            return True
        return bool(super().viewportEvent(event))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.is_filled:
            self._point_at(self.canvas(), None)
            menu = plot_menu(self, self.title, self.cells, self.frame)
            for text, do in self.actions_at(self.canvas(), QPointF(event.pos())).items():
                menu.insertAction(menu.actions()[0], menu.addAction(text, do))
            menu.popup(event.globalPos())
