"""The QC tab: our metrics and verdict beside the scanner's, the flags, and what the sample can show."""

from html import escape

from PySide6.QtWidgets import QHBoxLayout, QTextBrowser, QToolButton, QVBoxLayout

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import plain_label
from cghdesk.interpretation.quality import detection_limit_text, number_text, platform, probes_used, sexes
from cghdesk.model.qc import QcStatus


class QcTab(LazyTab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.state.sample_view_changed)
        self.table, self.notes, self.verdict = (Table("QC metrics"), QTextBrowser(), plain_label(bold=True))
        self.notes.setAccessibleName("QC notes")
        self.notes.setFrameShape(QTextBrowser.Shape.NoFrame)
        limits = QToolButton(autoRaise=True)
        limits.setDefaultAction(controller.actions["qc limits"])
        row, left, bar = QHBoxLayout(self), QVBoxLayout(), QHBoxLayout()
        row.setContentsMargins(0, 2, 0, 0)
        bar.setContentsMargins(6, 0, 0, 0)
        bar.addWidget(self.verdict, 1)
        bar.addWidget(limits)
        left.setSpacing(2)
        left.addLayout(bar)
        left.addWidget(self.table)
        row.addLayout(left, 7)
        row.addWidget(self.notes, 5)

    def fill(self) -> None:
        shown, theme = self.controller.state.sample_view, self.controller.state.theme
        rows, notes = [], []
        self.verdict.setText(shown.sample.outcome if shown else "")
        if shown:
            case, source = shown.case, shown.sample.source
            for flag in sorted(case.sample.flags, key=lambda flag: -flag.qc.severity):
                colour = theme.text if flag.qc is QcStatus.PASS else theme.qc(flag.qc)
                notes.append((flag.title, flag.detail, colour))
            facts = {"Failed": case.sample.message}
            if summary := case.sample.summary:
                scanner = f"      Scanner: {source.scanner_verdict}" if source.scanner_verdict else ""
                self.verdict.setText(f"QC: {summary.qc}{scanner}")
                for metric in summary.metrics:
                    theirs = source.scanner_metrics.get(metric.name)
                    rows.append([
                        Cell(metric.label),
                        Cell(number_text(metric.value), metric.value),
                        Cell(metric.qc if metric.limit_text else "", colour=theme.qc(metric.qc), bold=True),
                        Cell() if theirs is None else Cell(number_text(theirs), theirs),
                        Cell(metric.limit_text.replace("above ", "> ").replace("below ", "< "), colour=theme.faint),
                    ])  # fmt: skip
                if summary.hurst is not None:
                    about = Cell("0.5 is independent noise", colour=theme.faint)
                    rows.append(
                        [Cell("Hurst exponent"), Cell(f"{summary.hurst:.2f}", summary.hurst), Cell(), Cell(), about]
                    )
                stated = (case.sample.settings.get("sample.sex"), case.sample.settings.get("sample.reference_sex"))
                facts |= {
                    "Can show": detection_limit_text(summary),
                    "Sex": f"{sexes(summary, stated)} {summary.pairing.evidence}",
                    "Probes": probes_used(summary, source),
                    "Common profile": f"{summary.panel_size} arrays" if summary.panel else "",
                }
            facts["File"] = ", ".join(filter(None, [source.file, platform(source)]))
            notes += [(title, text, theme.text) for title, text in facts.items() if text]
        self.table.fill(("Metric", "Value", "Verdict", "Scanner", "Limits"), rows)
        self.table.setColumnHidden(3, not any(row[3].text for row in rows))
        paragraph = "<p style='margin:0 0 4px'><b style='color:{}'>{}.</b> {}</p>"
        self.notes.setHtml(
            "".join(paragraph.format(colour, escape(title), escape(text)) for title, text, colour in notes)
        )
