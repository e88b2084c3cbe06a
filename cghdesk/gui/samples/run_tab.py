"""The Run tab: the QC of every sample side by side, so that a bad slide, or one bad array on it, stands out."""

import textwrap

from PySide6.QtWidgets import QVBoxLayout

from cghdesk.gui.controller import Controller
from cghdesk.gui.samples.badge import badge_of
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.interpretation.quality import number_text
from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import Metric, QcStatus
from cghdesk.model.samples import Sample

_FIRST_TITLES = ("Sample", "Verdict", "QC", "Sex")
_LAST_TITLES = ("Response", "Calls", "Barcode", "Flags")
_TITLE_WIDTH = 11  # characters
_QC_SIGNS = {QcStatus.PASS: "", QcStatus.REVIEW: "? ", QcStatus.FAIL: "! "}


class RunTab(LazyTab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.state.samples_changed)
        self._keys: list[int] = []
        self.table = Table("QC of the run", sortable=True)
        self.table.clicked.connect(self._show_sample)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 0, 0)
        column.addWidget(self.table)

    def fill(self) -> None:
        state = self.controller.state
        samples = list(state.samples.values())
        labels = list(dict.fromkeys(label for sample in samples for label in _metrics_of(sample)))
        self._keys = list(state.samples)
        titles = ["\n".join(textwrap.wrap(label, _TITLE_WIDTH)) for label in labels]
        self.table.fill([*_FIRST_TITLES, *titles, *_LAST_TITLES], [_row(each, labels, state.theme) for each in samples])
        if state.current_id in self._keys:
            self.table.select_rows([self._keys.index(state.current_id)])

    def _show_sample(self) -> None:
        for row in self.table.selected_rows()[:1]:
            self.controller.choose(self._keys[row])


def _metrics_of(sample: Sample) -> dict[str, Metric]:
    return {metric.label: metric for metric in sample.summary.metrics} if sample.summary else {}


def _row(sample: Sample, labels: list[str], theme: Theme) -> list[Cell]:
    summary = sample.summary
    metrics = _metrics_of(sample)
    qc = sex = response = calls = Cell()
    if summary:
        qc = Cell(summary.qc, (-summary.qc.severity,), colour=theme.qc(summary.qc), bold=True)
        has_conflict = summary.has_flag(FlagKind.SEX_CONFLICT)
        sex = Cell("conflict", colour=theme.fail, bold=True) if has_conflict else Cell(summary.pairing.sample)
        count = sum(finding.is_called for finding in sample.findings)
        calls = Cell(f"{count:,}", count)
        if shown := summary.shown_response:
            response = Cell(f"{shown.value:.0%}", shown.value)
    return [
        Cell(sample.name),
        Cell(sample.verdict.label, colour=badge_of(sample, theme).colour, tip=sample.outcome),
        qc,
        sex,
        *(_metric_cell(metrics[label], theme) if label in metrics else Cell() for label in labels),
        response,
        calls,
        Cell(sample.source.barcode),
        Cell("; ".join(filter(None, [sample.message, *(flag.label for flag in sample.flags)]))),
    ]


def _metric_cell(metric: Metric, theme: Theme) -> Cell:
    passes = metric.qc is QcStatus.PASS
    text = _QC_SIGNS[metric.qc] + number_text(metric.value)
    return Cell(
        text, metric.value, colour="" if passes else theme.qc(metric.qc), bold=not passes, tip=metric.limit_text
    )
