"""Three examples to click, a place to drop a file, and the recent files."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from forecaster.project.examples import EXAMPLES
from forecaster.ui.text import Label, menu_text, tooltip

WIDTH = 860


def _card(title: str, text: str, role: str, height: int) -> QPushButton:
    card = QPushButton(autoDefault=True)
    card.setProperty("role", role)
    card.setAccessibleName(title)
    card.setCursor(Qt.CursorShape.PointingHandCursor)
    card.setFixedHeight(height)
    layout = QVBoxLayout(card)
    layout.setContentsMargins(16, 14, 16, 12)
    layout.addWidget(Label(title, "accent", 1.12, bold=True, wrap=True))
    layout.addWidget(Label(text, "muted", wrap=True))
    layout.addStretch()
    return card


class StartPage(QWidget):
    example_clicked = Signal(object)  # the function that opens it
    open_clicked = Signal()
    file_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.cards = [_card(each.title, each.description, "card", 124) for each in EXAMPLES]
        row = QHBoxLayout()
        for card, example in zip(self.cards, EXAMPLES, strict=True):
            card.clicked.connect(partial(self._open_example, example.open))
            row.addWidget(card, 1)
        self.drop = _card(
            "Open your own rates",
            "Drop a CSV file, a workbook or a project here, or click to choose one. "
            "Ctrl+V pastes a table, and Ctrl+L takes a link.",
            "drop",
            80,
        )
        self.drop.clicked.connect(self.open_clicked)
        self.tour = QPushButton("New here? Read the five-minute tour", autoDefault=True)
        self.tour.setProperty("role", "link")
        self._recent = QVBoxLayout()
        self._recent.setSpacing(0)

        body = QWidget()
        body.setFixedWidth(WIDTH)
        column = QVBoxLayout(body)
        column.addStretch(2)
        column.setSpacing(12)
        column.addWidget(Label("Forecaster", scale=2.4, bold=True))
        column.addWidget(
            Label(
                "Where a rate may go, from many small networks, less those that got stuck.",
                "muted",
                1.15,
                wrap=True,
            )
        )
        column.addSpacing(8)
        column.addLayout(row)
        column.addWidget(self.drop)
        column.addWidget(self.tour, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addLayout(self._recent)
        column.addStretch(3)
        QHBoxLayout(self).addWidget(body)

    def _open_example(self, opener: object) -> None:
        self.example_clicked.emit(opener)

    def show_recent(self, paths: list[Path]) -> None:
        while (item := self._recent.takeAt(0)) and (widget := item.widget()):
            widget.deleteLater()
        if paths:
            self._recent.addWidget(Label("Recent projects and files", "muted"))
        for path in paths[:5]:
            link = QPushButton(menu_text(path.name), autoDefault=True)
            link.setProperty("role", "link")
            link.setToolTip(tooltip(str(path)))
            link.clicked.connect(lambda _=False, path=path: self.file_clicked.emit(path))
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
