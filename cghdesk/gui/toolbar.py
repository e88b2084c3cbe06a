"""The tool bar: the main steps, going to a place, and the stage that the views show."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QToolBar, QToolButton

from cghdesk.gui.calls.dialogs import place_of
from cghdesk.gui.controller import Controller
from cghdesk.gui.theme import themed_icon
from cghdesk.gui.widgets.fields import choice_box
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.errors import InputError
from cghdesk.model.regions import parse_locus, size_text
from cghdesk.model.results import STAGES

_STEPS = ("import", "run", "export", "report", "sign off", "reopen")
_MOVES = ("previous call", "next call", "zoom out", "zoom in", "whole chromosome")
_HEIGHTS = {"0": "Fit", "0.5": "±0.5", "1": "±1", "2": "±2", "4": "±4"}


class ToolBar(QToolBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Tool bar", movable=False, iconSize=QSize(18, 18))
        self.setObjectName("toolbar")
        self._controller, state = controller, controller.state
        self.toggleViewAction().setVisible(False)
        self._buttons = {}
        for name in (*_STEPS, *_MOVES):
            button = QToolButton(autoRaise=True)
            button.setObjectName(name)
            button.setIconSize(self.iconSize())
            button.setDefaultAction(controller.actions[name])
            if name in _STEPS:
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            self._buttons[name] = self.addWidget(button)
        self.insertSeparator(self._buttons[_MOVES[0]])
        self.place = QLineEdit(placeholderText="Go to a gene, band or chr:start-end")
        self.place.setAccessibleName("Go to")
        self.place.setToolTip("Go to a gene, a band, a chromosome or chr:start-end (Ctrl+G)")
        self.place.setFixedWidth(self.fontMetrics().horizontalAdvance(self.place.placeholderText()) + 24)
        self._size = plain_label(faint=True)
        self._size.setContentsMargins(6, 0, 0, 0)
        self._size.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.stage, self.heights = choice_box(STAGES), choice_box(_HEIGHTS)
        self.stage.setMinimumContentsLength(10)
        self.stage.setCurrentIndex(self.stage.findData(state.stage))
        self.stage.setToolTip("Show the ratios as they stood after each step")
        self.heights.setToolTip("The range of the log2 axis")
        self.addWidget(self.place)
        self.addWidget(self._size)
        for name, box in (("Stage", self.stage), ("log2", self.heights)):
            title = plain_label(name)
            title.setContentsMargins(8, 0, 4, 0)
            box.setAccessibleName(name)
            self.addWidget(title)
            self.addWidget(box)
        self.stage.currentIndexChanged.connect(lambda: state.set_stage(self.stage.currentData()))
        self.heights.currentIndexChanged.connect(lambda: state.set_axis_height(float(self.heights.currentData())))
        self.place.returnPressed.connect(self._go)
        state.range_changed.connect(self._follow)
        state.look_changed.connect(self._restyle)
        self._follow()

    def _restyle(self) -> None:
        for name in self._buttons:
            self._controller.actions[name].setIcon(themed_icon(name.replace(" ", "-"), self._controller.state.theme))
            self._controller.actions[name].setIconVisibleInMenu(False)

    def _follow(self) -> None:
        state = self._controller.state
        signed = bool(state.sample_view and state.sample_view.sample.signed)
        self._buttons["sign off"].setVisible(not signed)
        self._buttons["reopen"].setVisible(signed)
        for widget in (self.place, self.stage, self.heights):
            widget.setEnabled(state.plot_data is not None)
        if not (self.place.hasFocus() and self.place.isModified()):
            self.place.setText(state.range.locus if state.plot_data else "")
        self._size.setText(size_text(state.range.size) if state.plot_data else "")

    def start_typing(self) -> None:
        self.place.setFocus()
        self.place.selectAll()

    def _go(self) -> None:
        state, text = self._controller.state, self.place.text()
        if state.sample_view is None:
            return
        try:
            region = place_of(text, state.sample_view)
        except InputError as error:
            self._controller.status_message.emit(str(error))
            self.place.selectAll()
            return
        exact = parse_locus(text) is not None and region.size > 1
        self.place.setModified(False)
        self.place.clearFocus()  # so that the keys for calls work at once
        state.set_range(region if exact else state.with_margin(region, probes=4))
        self._follow()
