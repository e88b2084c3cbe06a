"""The Cycle tab: the grid of the shown embryo's cycle."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout

from cghdesk.gui.controller import Controller
from cghdesk.gui.cycles.grid import LEGEND, EmbryoGrid
from cghdesk.gui.widgets.buttons import action_button
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.text import plain_label, single_line
from cghdesk.interpretation.embryos import cycle_text, findings_text
from cghdesk.model.cycles import Cycle, cycles_of
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict

_LONGEST_TITLE = 40  # characters


class CycleTab(LazyTab):
    def __init__(self, controller: Controller, actions: Sequence[QAction]) -> None:
        super().__init__(controller, controller.state.samples_changed, controller.state.choice_changed)
        self._cycles: list[Cycle] = []
        self.cycle = QComboBox()
        self.cycle.setAccessibleName("Cycle")
        self.cycle.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.cycle.activated.connect(lambda number: controller.choose(self._cycles[number].keys[0]))
        self.counts = plain_label(wrap=True)
        self.grid = EmbryoGrid(controller)
        self.embryo = plain_label(wrap=True)
        bar = QHBoxLayout()
        bar.addWidget(self.cycle)
        bar.addWidget(self.counts, stretch=1)
        for action in actions:
            bar.addWidget(action_button(action, flat=False))
        column = QVBoxLayout(self)
        column.setContentsMargins(3, 2, 3, 2)
        column.setSpacing(2)
        column.addLayout(bar)
        column.addWidget(self.grid, stretch=1)
        column.addWidget(self.embryo)
        column.addWidget(plain_label(LEGEND, faint=True, wrap=True))

    def fill(self) -> None:
        state = self.controller.state
        self._cycles = cycles_of(state.samples.values())
        own = next((cycle for cycle in self._cycles if state.current_id in cycle.keys), None)
        self.cycle.clear()
        for cycle in self._cycles:
            title = ", ".join(filter(None, [cycle.title, cycle.detail("patient_name")]))
            self.cycle.addItem(single_line(title)[:_LONGEST_TITLE])
        self.cycle.setCurrentIndex(self._cycles.index(own) if own else -1)
        self.counts.setText(cycle_text(own) if own else "")
        self.grid.show_cycle(own)
        self.embryo.setText(_embryo_text(state.current_sample) if own and state.current_sample else "")


def _embryo_text(embryo: Sample) -> str:
    parts = [findings_text(embryo) or embryo.outcome]
    if embryo.summary and embryo.summary.segregation and embryo.verdict is not Verdict.NO_RESULT:
        parts.append(f"{embryo.summary.segregation.translocation}: {embryo.summary.segregation.product}")
    return f"{embryo.name}: {'. '.join(parts)}."
