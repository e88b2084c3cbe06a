"""The sample list. Failed, not analysed and normal differ in shape, colour and words."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QItemSelection, QItemSelectionModel, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QLineEdit, QListView, QMenu, QStyle, QStyledItemDelegate, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.text import draw_text
from cghdesk.gui.theme import Theme, line_pen, small_font, tint
from cghdesk.gui.widgets.table import ROOT, Index
from cghdesk.gui.widgets.text import LEFT, tooltip
from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.samples import Sample, Status
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import counted

_SEX = {"female": "female", "male": "male", "unsure": "sex ?"}


def badge(sample: Sample, theme: Theme) -> tuple[str, str]:
    """A sign and its colour."""
    if sample.summary is None:
        return ("×", theme.fail) if sample.status is Status.FAILED else ("", theme.faint)
    if sample.summary.qc is QcStatus.FAIL:
        return "!", theme.fail
    if calls := sum(finding.reported for finding in sample.findings):
        return str(calls) if calls < 100 else "99+", theme.text
    return ("✓", theme.passed) if sample.verdict is Verdict.NORMAL else ("?", theme.review)


def brief(sample: Sample) -> str:
    summary = sample.summary
    if summary is None:
        return sample.status.capitalize()
    calls = sum(finding.reported for finding in sample.findings)
    sex = "SEX CONFLICT" if summary.has_flag(FlagKind.SEX_CONFLICT) else _SEX[summary.pairing.sample]
    parts = ["Signed"] * bool(sample.signed) + [
        f"QC {summary.qc}",
        sex,
        counted(calls, "call") if calls else "no call",
    ]
    return " · ".join(parts)


class _Model(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.samples: list[Sample] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.samples)

    def data(self, index: Index, role: int = 0) -> Any:
        sample = self.samples[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{sample.name}\n{sample.outcome}\n{sample.message or sample.source.file}")
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{sample.name}, {brief(sample)}"
        return sample.name if role == Qt.ItemDataRole.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, controller: Controller, model: _Model) -> None:
        super().__init__(model)
        self._state, self._model = controller.state, model

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 11)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        sample, theme, rect = self._model.samples[index.row()], self._state.theme, QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, option.palette.highlight())
        if sample.id == self._state.current_id:
            painter.fillRect(QRectF(rect.left(), rect.top(), 3, rect.height()), tint(theme.accent))
        (sign, colour), disc = badge(sample, theme), QRectF(rect.left() + 8, rect.center().y() - 11, 22, 22)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(line_pen(colour, 1.2, dashed=not sign))
        painter.setBrush(tint(colour, 1 if sign else 0))
        radius = 3 if colour == theme.fail else 11
        painter.drawRoundedRect(disc, radius, radius)
        bold = QFont(small_font())
        bold.setBold(True)
        painter.setFont(bold)
        draw_text(painter, disc.adjusted(-4, 0, 4, 0), sign, theme.paper)
        line = QRectF(disc.right() + 7, rect.top() + 5, rect.right() - disc.right() - 10, rect.height() / 2 - 5)
        painter.setFont(option.font)
        name = option.fontMetrics.elidedText(sample.name, Qt.TextElideMode.ElideMiddle, int(line.width()))
        draw_text(painter, line, name, theme.text, LEFT)  # scanners' file names differ at their ends
        verdict = (
            sample.summary.qc if sample.summary else QcStatus.FAIL if sample.status is Status.FAILED else QcStatus.PASS
        )
        painter.setFont(small_font())
        draw_text(
            painter,
            line.translated(0, line.height()),
            brief(sample),
            theme.faint if verdict == "pass" else theme.qc(verdict),
            LEFT,
        )
        painter.restore()


class SampleList(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._model, self._following = controller, _Model(), False
        self.filter = QLineEdit(placeholderText="Filter by name, QC or sex", clearButtonEnabled=True)
        self.view = QListView(uniformItemSizes=True)
        self.view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.view.setAccessibleName("Samples")
        self.view.setModel(self._model)
        self.view.setItemDelegate(_Delegate(controller, self._model))
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 2, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.filter)
        column.addWidget(self.view)
        self.filter.textChanged.connect(self._refill)
        self.view.customContextMenuRequested.connect(self._menu)
        self.view.selectionModel().selectionChanged.connect(self._chosen)
        controller.state.samples_changed.connect(self._refill)
        controller.state.choice_changed.connect(self._follow)

    def sizeHint(self) -> QSize:
        return QSize(215, 300)

    def _refill(self) -> None:
        words = self.filter.text().casefold().split()

        def wanted(sample: Sample) -> bool:
            facts = brief(sample).casefold().split()  # by their start, for "female" holds "male"
            return all(word in sample.name.casefold() or any(fact.startswith(word) for fact in facts) for word in words)

        samples = [sample for sample in self._controller.state.samples.values() if not words or wanted(sample)]
        if [sample.id for sample in samples] == [sample.id for sample in self._model.samples]:
            self._model.samples = samples
        else:
            scrolled, self._following = self.view.verticalScrollBar().value(), True
            self._model.beginResetModel()
            self._model.samples = samples
            self._model.endResetModel()
            self._follow()
            self.view.verticalScrollBar().setValue(scrolled)
        self.view.viewport().update()

    def _selected(self) -> list[int]:
        return [self._model.samples[row].id for row in sorted(index.row() for index in self.view.selectedIndexes())]

    def _follow(self) -> None:
        state, self._following = self._controller.state, True
        if self._selected() != state.chosen_ids:
            selection, chosen = QItemSelection(), set(state.chosen_ids)
            for row, sample in enumerate(self._model.samples):
                if sample.id in chosen:
                    selection.select(self._model.index(row), self._model.index(row))
                if sample.id == state.current_id:
                    self.view.setCurrentIndex(self._model.index(row))
            self.view.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = False
        self.view.viewport().update()

    def _chosen(self) -> None:
        """The shown sample stays while others are added to the selection, so that its settings can go to them."""
        if not self._following and (keys := self._selected()):
            self._controller.choose(
                self._controller.state.current_id if self._controller.state.current_id in keys else keys[0], keys
            )

    def step(self, by: int) -> None:
        keys, current = [sample.id for sample in self._model.samples], self._controller.state.current_id
        if keys:
            self._controller.choose(
                keys[min(max(keys.index(current) + by, 0), len(keys) - 1) if current in keys else 0]
            )

    def _menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        names = (
            "details",
            "run",
            "stack",
            "unstack",
            "report",
            "export",
            "sign off",
            "reopen",
            "build panel",
            "remove",
        )
        menu.addActions(
            [self._controller.actions[name] for name in names if self._controller.actions[name].isEnabled()]
        )
        menu.popup(self.view.mapToGlobal(point))
