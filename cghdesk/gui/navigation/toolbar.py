"""The tool bar: the main steps, going to a place, the stage that the views show, and the workspace."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QSizePolicy, QToolBar, QToolButton

from cghdesk.gui.controller import Controller
from cghdesk.gui.navigation.actions import NavigationActions
from cghdesk.gui.widgets.buttons import action_button, as_switch
from cghdesk.gui.widgets.fields import choice_box, show_value
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.regions import size_text
from cghdesk.model.results import STAGES

_AXIS_HEIGHTS = {"0": "Fit", "0.5": "±0.5", "1": "±1", "2": "±2", "4": "±4"}
_STAGE_LETTERS = 10


class ToolBar(QToolBar):
    def __init__(
        self,
        controller: Controller,
        navigation: NavigationActions,
        *,
        main_steps: Sequence[QAction],
        sign_off: QAction,
        check: QAction,
        reopen: QAction,
        workspaces: Sequence[QAction],
    ) -> None:
        super().__init__("Tool bar", movable=False, iconSize=QSize(18, 18))
        self.setObjectName("toolbar")  # users' stored layouts know it by this name
        self.toggleViewAction().setVisible(False)
        self._state = controller.state

        for action in main_steps:
            self._add_button(action, with_text=True)
        self._sign_off_slot = self._add_button(sign_off, with_text=True)
        self._check_slot = self._add_button(check, with_text=True)
        self._reopen_slot = self._add_button(reopen, with_text=True)
        self.addSeparator()
        for action in (
            navigation.previous_call,
            navigation.next_call,
            navigation.zoom_out,
            navigation.zoom_in,
            navigation.whole_chromosome,
        ):
            self._add_button(action, with_text=False)

        self.place = navigation.place_box
        self.addWidget(self.place)
        self._range_size = plain_label(faint=True)
        self._range_size.setContentsMargins(6, 0, 0, 0)
        self._range_size.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(self._range_size)

        self.stage = self._add_choice("Stage", STAGES, "Show the ratios as they stood after each step")
        self.stage.setMinimumContentsLength(_STAGE_LETTERS)
        show_value(self.stage, self._state.stage)
        self.stage.currentIndexChanged.connect(lambda: self._state.set_stage(self.stage.currentData()))
        self.axis_height = self._add_choice("log2", _AXIS_HEIGHTS, "The range of the log2 axis")
        self.axis_height.currentIndexChanged.connect(
            lambda: self._state.set_axis_height(float(self.axis_height.currentData()))
        )
        self.addSeparator()
        self.workspace_buttons = [as_switch(action_button(switch), self._state) for switch in workspaces]
        for button in self.workspace_buttons:
            self.addWidget(button)
        self._state.range_changed.connect(self._follow_state)
        self._follow_state()

    def _add_button(self, action: QAction, with_text: bool) -> QAction:
        """Gives the button's slot in the bar, by which alone it can be hidden."""
        button = action_button(action)
        button.setIconSize(self.iconSize())
        if with_text:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return self.addWidget(button)

    def _add_choice(self, title: str, choices: dict[str, str], tip: str) -> QComboBox:
        label = plain_label(title)
        label.setContentsMargins(8, 0, 4, 0)
        box = choice_box(choices)
        box.setAccessibleName(title)
        box.setToolTip(tip)
        self.addWidget(label)
        self.addWidget(box)
        return box

    def _follow_state(self) -> None:
        state = self._state
        signed = state.sample_view.sample.signed if state.sample_view else None
        self._sign_off_slot.setVisible(signed is None)
        self._check_slot.setVisible(signed is not None and not signed.is_authorised)
        self._reopen_slot.setVisible(signed is not None)
        for slot in (self._sign_off_slot, self._check_slot, self._reopen_slot):
            # Qt enables a button whose slot is shown again, whatever its own action says.
            if isinstance(button := self.widgetForAction(slot), QToolButton):
                button.setEnabled(button.defaultAction().isEnabled())
        has_plot = state.plot_data is not None
        has_ratios = state.plot_data is not None and state.plot_data.has_ratios
        self.stage.setEnabled(has_ratios)
        self.axis_height.setEnabled(has_ratios)
        self._range_size.setText(size_text(state.range.size) if has_plot else "")
