"""The sample list, with its filter and its order."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListView, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.samples.list_rows import SampleRowPainter, SampleRows, brief, gist, verdict_line
from cghdesk.gui.widgets.buttons import enabled_actions, show_context_menu
from cghdesk.gui.widgets.fields import choice_box, show_value
from cghdesk.model.samples import ReviewState, Sample
from cghdesk.model.verdict import Verdict

_URGENCY = (Verdict.ABNORMAL, Verdict.REVIEW, Verdict.NO_RESULT, Verdict.NORMAL)
_ORDERS: dict[str, tuple[str, Callable[[Sample], Any]]] = {
    "import": ("As imported", lambda sample: sample.id),
    "verdict": ("By verdict", lambda sample: _URGENCY.index(sample.verdict)),
    "finding": ("By finding", lambda sample: (not sample.leading_finding, gist(sample))),
    "state": ("By state", lambda sample: list(ReviewState).index(sample.review_state)),
    "cycle": ("By cycle", lambda sample: sample.details.cycle.casefold()),
    "name": ("By name", lambda sample: sample.name.casefold()),
}
"""Each order's title and sort key, by the name that the preferences store."""


def _matches(sample: Sample, word: str) -> bool:
    """Anywhere in the name, but only at the start of a fact, for "female" holds "male"."""
    belongs_to = f"{sample.details.cycle} {sample.details.group}"
    facts = (
        f"{brief(sample)} {sample.verdict.label} {verdict_line(sample)} {belongs_to}".casefold()
        .replace("(", "")
        .split()
    )
    return word in sample.name.casefold() or any(fact.startswith(word) for fact in facts)


class SampleList(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._state = controller.state
        self._rows = SampleRows()
        self._is_following_state = False  # so a change of selection is not the user's
        self.context_actions: Sequence[QAction] = ()

        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setToolTip("By name, verdict, finding, state, QC, sex, cycle or group")
        self.order = choice_box({name: title for name, (title, _) in _ORDERS.items()})
        self.order.setAccessibleName("Order of the samples")
        self.order.setSizeAdjustPolicy(self.order.SizeAdjustPolicy.AdjustToContents)
        stored_order = controller.preferences.get("sample order", "")
        show_value(self.order, stored_order if stored_order in _ORDERS else "import")
        self.view = QListView(uniformItemSizes=True)
        self.view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.view.setAccessibleName("Samples")
        self.view.setModel(self._rows)
        self.view.setItemDelegate(SampleRowPainter(self._state, self._rows))
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 2, 0, 0)
        column.setSpacing(4)
        bar = QHBoxLayout()
        bar.addWidget(self.filter, stretch=1)
        bar.addWidget(self.order)
        column.addLayout(bar)
        column.addWidget(self.view)

        self.filter.textChanged.connect(self._refill)
        self.order.currentIndexChanged.connect(self._change_order)
        self.view.customContextMenuRequested.connect(self._show_menu)
        self.view.selectionModel().selectionChanged.connect(self._choose_selected)
        self._state.samples_changed.connect(self._refill)
        self._state.choice_changed.connect(self._follow_choice)

    def sizeHint(self) -> QSize:
        return QSize(215, 300)

    def _change_order(self) -> None:
        self._controller.preferences.set("sample order", self.order.currentData())
        self._refill()

    def _refill(self) -> None:
        words = self.filter.text().casefold().split()
        samples = [sample for sample in self._state.samples.values() if all(_matches(sample, word) for word in words)]
        _, sort_key = _ORDERS[self.order.currentData()]
        samples.sort(key=sort_key)
        if [sample.id for sample in samples] == self._rows.keys:
            self._rows.samples = samples
        else:
            scroll_position = self.view.verticalScrollBar().value()
            self._is_following_state = True
            self._rows.beginResetModel()
            self._rows.samples = samples
            self._rows.endResetModel()
            self._follow_choice()
            self.view.verticalScrollBar().setValue(scroll_position)
        self.view.viewport().update()

    def _selected_keys(self) -> list[int]:
        rows = sorted(index.row() for index in self.view.selectedIndexes())
        return [self._rows.samples[row].id for row in rows]

    def _follow_choice(self) -> None:
        self._is_following_state = True
        if self._selected_keys() != self._state.chosen_ids:
            chosen = set(self._state.chosen_ids)
            selection = QItemSelection()
            for row, key in enumerate(self._rows.keys):
                index = self._rows.index(row)
                if key in chosen:
                    selection.select(index, index)
                if key == self._state.current_id:
                    self.view.setCurrentIndex(index)
            self.view.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._is_following_state = False
        self.view.viewport().update()

    def _choose_selected(self) -> None:
        """The shown sample stays while others are added to the selection, so that its settings can go to them."""
        if not self._is_following_state and (keys := self._selected_keys()):
            current = self._state.current_id
            self._controller.choose(current if current in keys else keys[0], keys)

    def step(self, by: int) -> None:
        """Up or down the list as it is filtered, and no further than its ends."""
        keys = self._rows.keys
        if self._state.current_id in keys:
            row = keys.index(self._state.current_id) + by
            self._controller.choose(keys[min(max(row, 0), len(keys) - 1)])
        elif keys:
            self._controller.choose(keys[0])

    def _show_menu(self, point: QPoint) -> None:
        show_context_menu(self.view, point, enabled_actions(self.context_actions))
