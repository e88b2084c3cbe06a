"""The box that shows the zoomed range, and takes a place to go to."""

from PySide6.QtWidgets import QLineEdit

from cghdesk.gui.controller import Controller
from cghdesk.model.errors import InputError
from cghdesk.model.regions import parse_locus

_PADDING = 24  # pixels
_MARGIN_PROBES = 4  # on either side of a gene, a band or a single position


class PlaceBox(QLineEdit):
    def __init__(self, controller: Controller) -> None:
        super().__init__(placeholderText="Go to a gene, band or chr:start-end")
        self._controller = controller
        self._state = controller.state
        self.setAccessibleName("Go to")
        self.setToolTip("Go to a gene, a band, a chromosome or chr:start-end (Ctrl+G)")
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(self.placeholderText()) + _PADDING)
        self.returnPressed.connect(self._go)
        self._state.range_changed.connect(self._show_range)
        self._show_range()

    def start_typing(self) -> None:
        self.setFocus()
        self.selectAll()

    def stop_typing(self) -> None:
        """Shows the range again, and gives up the focus, so that the keys for calls work at once."""
        self.clearFocus()
        self._show_range()

    def _show_range(self) -> None:
        has_plot = self._state.plot_data is not None
        self.setEnabled(has_plot)
        is_typing = self.hasFocus() and self.isModified()
        if not is_typing:
            self.setText(self._state.range.locus if has_plot else "")

    def _go(self) -> None:
        state = self._state
        if state.sample_view is None:
            return
        try:
            region = state.sample_view.find_place(self.text())
        except InputError as error:
            self._controller.status_message.emit(str(error))
            self.selectAll()
            return
        is_exact_range = parse_locus(self.text()) is not None and region.size > 1
        state.set_range(region if is_exact_range else state.with_margin(region, probes=_MARGIN_PROBES))
        self.stop_typing()
