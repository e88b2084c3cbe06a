"""A button for each group of calls, with its count. Each shows or folds its group."""

from collections import Counter
from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from cghdesk.gui.state import State
from cghdesk.gui.widgets.buttons import as_switch
from cghdesk.model.review import Finding
from cghdesk.model.triage import Group


class GroupBar(QWidget):
    changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        self.buttons: dict[Group, QToolButton] = {}
        for group in Group:
            button = self.buttons[group] = as_switch(QToolButton(), state)
            button.setCheckable(True)
            button.setToolTip("Show or fold these calls")
            button.clicked.connect(self.changed)
            row.addWidget(button)
        self.fold_common()

    def fold_common(self) -> None:
        """And show the rest. Each sample starts so, for a group that was folded in another must not hide a finding."""
        for group, button in self.buttons.items():
            button.setChecked(group is not Group.COMMON)

    def shows(self, finding: Finding) -> bool:
        return self.buttons[finding.group].isChecked()

    def count(self, findings: Iterable[Finding]) -> None:
        counts = Counter(finding.group for finding in findings)
        for group, button in self.buttons.items():
            button.setText(f"{'▾' if button.isChecked() else '▸'} {group.label} ({counts[group]:,})")
        self.buttons[Group.ASIDE].setVisible(counts[Group.ASIDE] > 0)
