"""The Desk page. Each of its sections is a tab, and one alone shows no tab bar."""

from PySide6.QtWidgets import QTabWidget

from forecaster.ui.controller import Controller
from forecaster.ui.desk.ticket import TicketSection


class DeskPage(QTabWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(documentMode=True, tabBarAutoHide=True)
        self._controller, self.ticket = controller, TicketSection(controller)
        self.addTab(self.ticket, "Ticket")
        self.jobs, self.forecast_asked = self.ticket.runs.jobs, self.ticket.forecast_asked
        self.ticket.runs.arrived.connect(controller.changed)

    def run(self) -> None:
        """Date and fit everything anew, as the conventions may have been edited."""
        self.ticket.runs.forget()
        self._controller.changed.emit()

    def stop(self) -> None:
        self.ticket.runs.stop()

    def clear_plan(self) -> None:
        self.ticket.form.live.discard()

    def restyle(self) -> None:
        self.ticket.restyle()
