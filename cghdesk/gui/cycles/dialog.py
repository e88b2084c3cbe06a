"""What is set for all the embryos of a cycle: its name, a parent's translocation, and whether sex is masked."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit

from cghdesk.genome.translocations import segments_of
from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.text import plain_label
from cghdesk.interpretation.embryos import cover_lines
from cghdesk.model.cycles import Cycle
from cghdesk.model.errors import SettingsError
from cghdesk.model.samples import Sample
from cghdesk.model.translocations import TRANSLOCATION_SETTING, parse_translocation
from cghdesk.model.words import counted, first_few

_COVER_LINES = 6
_NAMED_EMBRYOS = 10


class CycleDialog(Form):
    def __init__(self, controller: Controller, sample_view: SampleView, embryos: Sequence[Sample]) -> None:
        names = first_few([embryo.name for embryo in embryos], _NAMED_EMBRYOS)
        about = f"For {counted(len(embryos), 'embryo')}: {names}. To set fewer, select them in the sample list first."
        super().__init__(controller, "Cycle", "Save", about)
        self._sample_view = sample_view
        self._embryos = embryos
        sample = sample_view.sample
        self.name = self.add_row("Cycle", QLineEdit(sample.details.cycle))
        given = filter(None, (embryo.settings.get(TRANSLOCATION_SETTING) for embryo in (sample, *embryos)))
        self.translocation = self.add_row("Parent's translocation", QLineEdit(str(next(given, ""))))
        self.translocation.setPlaceholderText("t(4;8)(p16.1;p23.1)")
        self.cover = self.add_row("Probes", plain_label(faint=True, wrap=True))
        self.cover.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.cover.setMinimumHeight(_COVER_LINES * self.fontMetrics().lineSpacing())
        self.mask_sex = self.add_row("", QCheckBox("Mask the sex, unless an aneuploidy shows it"))
        self.mask_sex.setChecked(Cycle("", tuple(embryos)).is_masked)
        self.translocation.textChanged.connect(self._show_cover)
        self._show_cover()

    def _cover_text(self) -> str:
        """Raises SettingsError for what cannot be tested."""
        if not self.translocation.text().strip():
            return ""
        segments = segments_of(parse_translocation(self.translocation.text()), self._sample_view.genome)
        data = self._sample_view.plot_data
        return "\n".join(cover_lines(segments, data.result.positions)) if data else ""

    def _show_cover(self) -> None:
        try:
            self.cover.setText(self._cover_text())
        except SettingsError as error:
            self.cover.setText(str(error))

    def submit(self) -> None:
        bench = self.controller.state.bench
        if bench is None:
            return
        self._cover_text()  # refuses a band that this build lacks
        keys = [embryo.id for embryo in self._embryos]
        request = bench.analysis.request_cycle(keys, self.translocation.text(), self.mask_sex.isChecked())
        if request.settings:
            self.controller.analyse(lambda _: request)
        else:
            bench.analysis.withdraw(request)
        name = self.name.text()
        self.submit_change(lambda bench: bench.details.set_for_all(keys, cycle=name))
