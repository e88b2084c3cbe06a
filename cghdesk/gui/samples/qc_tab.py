"""The QC tab: our metrics and verdict beside the scanner's, the flags, what the sample can show, and its import."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QTextBrowser, QVBoxLayout

from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.account import account_html
from cghdesk.gui.widgets.buttons import action_button
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import plain_label, titled_paragraph
from cghdesk.interpretation.quality import (
    alleles_text,
    blind_spots,
    detection_limit_text,
    number_text,
    platform,
    probes_used,
    response_text,
    sexes,
)
from cghdesk.model.alleles import AlleleRules
from cghdesk.model.qc import Metric, QcStatus
from cghdesk.model.samples import Sample
from cghdesk.workflow.workbench import Workbench

_TITLES = ("Metric", "Value", "Verdict", "Scanner", "Limits")


class QcTab(LazyTab):
    def __init__(self, controller: Controller, edit_limits: QAction) -> None:
        super().__init__(controller, controller.state.sample_view_changed)
        self.verdict = plain_label(bold=True)
        self.table = Table("QC metrics")
        self.notes = QTextBrowser()
        self.notes.setAccessibleName("QC notes")
        self.notes.setFrameShape(QTextBrowser.Shape.NoFrame)

        bar = QHBoxLayout()
        bar.setContentsMargins(6, 0, 0, 0)
        bar.addWidget(self.verdict, stretch=1)
        bar.addWidget(action_button(edit_limits))
        left = QVBoxLayout()
        left.setSpacing(2)
        left.addLayout(bar)
        left.addWidget(self.table)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 2, 0, 0)
        row.addLayout(left, stretch=5)
        row.addWidget(self.notes, stretch=3)

    def fill(self) -> None:
        state = self.controller.state
        if state.bench is None or state.sample_view is None:
            self.verdict.clear()
            self._show_metrics([])
            self.notes.clear()
            return
        sample = state.sample_view.sample
        self.verdict.setText(_verdict_text(sample))
        self._show_metrics(_metric_rows(sample, state.theme))
        self._show_notes(state.bench, sample, panel_members=())
        if sample.summary and sample.summary.panel:
            self._read_panel_members(state.bench, sample)

    def _show_metrics(self, rows: list[list[Cell]]) -> None:
        self.table.fill(_TITLES, rows)
        self.table.hide_empty_columns()

    def _read_panel_members(self, bench: Workbench, sample: Sample) -> None:
        def report_unless_outdated(error: Exception) -> None:
            if bench.samples.get(sample.id) is sample:  # a new run or a removal may take its panel away
                self.controller.report(error)

        job = Job(
            lambda _: bench.panels.members(sample),
            on_done=partial(self._show_notes, bench, sample),
            on_failed=report_unless_outdated,
            topic="panel members",
        )
        self.controller.views.submit(job)

    def _show_notes(self, bench: Workbench, sample: Sample, panel_members: Sequence[str]) -> None:
        state = self.controller.state
        if state.sample_view is None or state.sample_view.sample is not sample:
            return
        theme = state.theme
        paragraphs = []
        for flag in sorted(sample.flags, key=lambda flag: -flag.qc.severity):
            colour = theme.text if flag.qc is QcStatus.PASS else theme.qc(flag.qc)
            paragraphs.append(titled_paragraph(flag.title, flag.detail, colour))
        facts = _facts(sample, bench.cases.same_array(sample), panel_members)
        paragraphs += [titled_paragraph(title, text, theme.text) for title, text in facts.items() if text]
        test_dye = str(sample.settings.get("import.test_dye"))
        account = account_html(sample.source, test_dye, bool(sample.settings.get("import.invert")), theme)
        self.notes.setHtml(
            "".join(paragraphs) + (f"<h4 style='margin:8px 0 4px'>How it was read</h4>{account}" if account else "")
        )


def _verdict_text(sample: Sample) -> str:
    if sample.summary is None:
        return sample.outcome
    text = f"QC: {sample.summary.qc}"
    if sample.source.scanner_verdict:
        text += f"      Scanner: {sample.source.scanner_verdict}"
    return text


def _metric_rows(sample: Sample, theme: Theme) -> list[list[Cell]]:
    summary = sample.summary
    if summary is None:
        return []
    rows = [_metric_row(metric, sample.source.scanner_metrics.get(metric.name), theme) for metric in summary.metrics]
    if summary.hurst is not None:
        value = Cell(f"{summary.hurst:.2f}", summary.hurst)
        about = Cell("0.5 is white noise", colour=theme.faint)
        rows.append([Cell("Hurst exponent"), value, Cell(), Cell(), about])
    return rows


def _metric_row(metric: Metric, scanners_value: float | None, theme: Theme) -> list[Cell]:
    return [
        Cell(metric.label),
        Cell(number_text(metric.value), metric.value),
        Cell(metric.qc if metric.limit else "", colour=theme.qc(metric.qc), bold=True),
        Cell() if scanners_value is None else Cell(number_text(scanners_value), scanners_value),
        Cell(_short_limit_text(metric), colour=theme.faint),
    ]


def _short_limit_text(metric: Metric) -> str:
    limit = metric.limit
    if limit is None:
        return ""
    sign = "<" if limit.low_is_bad else ">"
    return f"review {sign} {limit.review:g}, fail {sign} {limit.fail:g}"


def _facts(sample: Sample, twins: Sequence[Sample], panel_members: Sequence[str]) -> dict[str, str]:
    """By title. Unlike the report, the tab may name other samples."""
    facts = {"Same array as": ", ".join(twin.name for twin in twins), "Failed": sample.message}
    if summary := sample.summary:
        stated_sexes = (sample.settings.get("sample.sex"), sample.settings.get("sample.reference_sex"))
        facts["Can show"] = detection_limit_text(summary)
        if summary.alleles:
            facts["Alleles"] = alleles_text(summary, AlleleRules.of(sample.settings))
            facts["Cannot show"] = blind_spots(summary)
        facts["Response"] = response_text(summary)
        facts["Sex"] = f"{sexes(summary, stated_sexes)} {summary.pairing.evidence}"
        facts["Probes"] = probes_used(summary, sample.source)
        if summary.panel:
            facts["Common profile"] = _panel_text(summary.panel_size, panel_members)
    facts["File"] = ", ".join(filter(None, [sample.source.files, platform(sample.source)]))
    return facts


def _panel_text(size: int, members: Sequence[str]) -> str:
    return f"{size} arrays. The panel holds {', '.join(sorted(members))}." if members else f"{size} arrays"
