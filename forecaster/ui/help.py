"""What the Help menu says."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

GESTURES = """Dendrogram
  Click a branch to keep just that. Ctrl toggles it, Shift adds it, Alt removes it.
  Drag the dashed cut to partition the tree.

Cluster table (Ctrl+D)
  Up and Down preview a cluster, Space ticks it, and Enter keeps it alone.

History and outcome
  Drag the as-of line to replay the forecast, and the threshold for its odds.

Plots
  Scroll to zoom, double-click to zoom back, right-click to copy or save."""


def show_gestures(parent: QWidget) -> None:
    _tell(parent, GESTURES)


def show_about(parent: QWidget) -> None:
    _tell(
        parent,
        f"Forecaster {version('forecaster')}, under the MIT licence.\n\n"
        "The method is that of Arnfried Ossen and Stefan Rüger. The sample data is from the "
        "Federal Reserve's H.15 release.",
    )


def _tell(parent: QWidget, text: str) -> None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Forecaster", text, parent=parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
