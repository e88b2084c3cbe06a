"""The sample list, with its filter."""

from collections.abc import Sequence

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QListView, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.samples.list_rows import SampleRowPainter, SampleRows, brief
from cghdesk.gui.widgets.buttons import enabled_actions, show_context_menu
from cghdesk.model.samples import Sample


def _matches(sample: Sample, word: str) -> bool:
    """Anywhere in the name, but only at the start of a fact, for "female" holds "male"."""
    return word in sample.name.casefold() or any(fact.startswith(word) for fact in brief(sample).casefold().split())


class SampleList(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._state = controller.state
        self._rows = SampleRows()
        self._is_following_state = False  # so a change of selection is not the user's
        self.context_actions: Sequence[QAction] = ()

        self.filter = QLineEdit(placeholderText="Filter by name, QC or sex", clearButtonEnabled=True)
        self.view = QListView(uniformItemSizes=True)
        self.view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.view.setAccessibleName("Samples")
        self.view.setModel(self._rows)
        self.view.setItemDelegate(SampleRowPainter(self._state, self._rows))
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 2, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.filter)
        column.addWidget(self.view)

        self.filter.textChanged.connect(self._refill)
        self.view.customContextMenuRequested.connect(self._show_menu)
        self.view.selectionModel().selectionChanged.connect(self._choose_selected)
        self._state.samples_changed.connect(self._refill)
        self._state.choice_changed.connect(self._follow_choice)

    def sizeHint(self) -> QSize:
        return QSize(215, 300)

    def _refill(self) -> None:
        words = self.filter.text().casefold().split()
        samples = [sample for sample in self._state.samples.values() if all(_matches(sample, word) for word in words)]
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
