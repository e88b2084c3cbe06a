"""The rows of the sample list. Failed, not analysed and normal differ in shape, colour and words."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

from cghdesk.gui.painting.text import draw_text
from cghdesk.gui.samples.badge import badge_of
from cghdesk.gui.state import State
from cghdesk.gui.theme import Theme, line_pen, small_font, tint
from cghdesk.gui.widgets.table import ROOT, Index
from cghdesk.gui.widgets.text import LEFT, tooltip
from cghdesk.model.embryos import EmbryoClass, embryo_class
from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.samples import Sample, Status
from cghdesk.model.verdict import Verdict

_SEXES = {"female": "female", "male": "male", "unsure": "sex ?", "masked": "sex masked"}
_LINES = 3

# In pixels.
_MIN_WIDTH = 100
_ROW_PADDING = 5
_MARKER_WIDTH = 3  # of the bar beside the current sample
_BADGE_LEFT = 8
_BADGE_SIZE = 22
_SQUARE_CORNER = 3
_SIGN_OVERHANG = 4
_TEXT_GAP = 7
_TEXT_TOP = 3
_RIGHT_MARGIN = 3


def verdict_line(sample: Sample) -> str:
    """The line under a sample's name: its verdict, with the leading finding or the reason."""
    return f"Review: {gist(sample)}" if sample.verdict is Verdict.REVIEW else gist(sample)


def gist(sample: Sample) -> str:
    """The leading finding where that accounts for the verdict, and else the reason."""
    leading = sample.leading_finding
    match sample.verdict:
        case Verdict.NORMAL:
            return EmbryoClass.EUPLOID.label if sample.is_embryo else Verdict.NORMAL.label
        case Verdict.ABNORMAL if leading and sample.is_embryo:
            return f"{embryo_class(sample).label}: {leading.name}"
        case Verdict.ABNORMAL if leading:
            return leading.label or leading.name
        case Verdict.REVIEW if leading and not sample.has_other_doubts:
            return leading.name
    return sample.outcome


def brief(sample: Sample) -> str:
    """The last line: the state of its review, its QC and its sex."""
    summary = sample.summary
    if summary is None:
        return Verdict.NO_RESULT.label
    sex = "SEX CONFLICT" if summary.has_flag(FlagKind.SEX_CONFLICT) else _SEXES[summary.pairing.sample]
    return f"{sample.review_state.capitalize()} · QC {summary.qc} · {sex}"


def _verdict_lines(sample: Sample) -> str:
    return "\n".join(dict.fromkeys([sample.verdict.label, sample.headline, sample.outcome]))


def _brief_colour(sample: Sample, theme: Theme) -> str:
    if sample.status is Status.FAILED:
        return theme.fail
    if sample.summary and sample.summary.qc is not QcStatus.PASS:
        return theme.qc(sample.summary.qc)
    return theme.accent if sample.signed else theme.faint


class SampleRows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.samples: list[Sample] = []

    @property
    def keys(self) -> list[int]:
        return [sample.id for sample in self.samples]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.samples)

    def data(self, index: Index, role: int = 0) -> Any:
        sample = self.samples[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return sample.name
            case Qt.ItemDataRole.ToolTipRole:
                return tooltip(f"{sample.name}\n{_verdict_lines(sample)}\n{sample.message or sample.source.file}")
            case Qt.ItemDataRole.AccessibleTextRole:
                return f"{sample.name}, {_verdict_lines(sample)}, {brief(sample)}"
        return None


class SampleRowPainter(QStyledItemDelegate):
    def __init__(self, state: State, rows: SampleRows) -> None:
        super().__init__(rows)
        self._state = state
        self._rows = rows

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(_MIN_WIDTH, _LINES * option.fontMetrics.height() + _ROW_PADDING)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        sample = self._rows.samples[index.row()]
        rect = QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, option.palette.highlight())
        if sample.id == self._state.current_id:
            marker = QRectF(rect.left(), rect.top(), _MARKER_WIDTH, rect.height())
            painter.fillRect(marker, tint(self._state.theme.accent))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        badge_rect = QRectF(rect.left() + _BADGE_LEFT, rect.center().y() - _BADGE_SIZE / 2, _BADGE_SIZE, _BADGE_SIZE)
        self._draw_badge(painter, badge_rect, sample)
        left = badge_rect.right() + _TEXT_GAP
        width = rect.right() - _RIGHT_MARGIN - left
        name_rect = QRectF(left, rect.top() + _TEXT_TOP, width, (rect.height() - 2 * _TEXT_TOP) / _LINES)
        self._draw_lines(painter, option, name_rect, sample)
        painter.restore()

    def _draw_badge(self, painter: QPainter, rect: QRectF, sample: Sample) -> None:
        theme = self._state.theme
        badge = badge_of(sample, theme)
        painter.setPen(line_pen(badge.colour, 1.2, dashed=not badge.sign))
        painter.setBrush(tint(badge.colour, opacity=1 if badge.sign else 0))
        radius = _SQUARE_CORNER if badge.is_square else _BADGE_SIZE / 2
        painter.drawRoundedRect(rect, radius, radius)
        font = small_font()
        font.setBold(True)
        painter.setFont(font)
        draw_text(painter, rect.adjusted(-_SIGN_OVERHANG, 0, _SIGN_OVERHANG, 0), badge.sign, theme.paper)

    def _draw_lines(self, painter: QPainter, option: Any, name_rect: QRectF, sample: Sample) -> None:
        theme = self._state.theme
        # Shortened in the middle, for scanners' file names differ at their ends.
        name = option.fontMetrics.elidedText(sample.name, Qt.TextElideMode.ElideMiddle, int(name_rect.width()))
        painter.setFont(option.font)
        draw_text(painter, name_rect, name, theme.text, LEFT)
        painter.setFont(small_font())
        verdict_rect = name_rect.translated(0, name_rect.height())
        draw_text(painter, verdict_rect, verdict_line(sample), badge_of(sample, theme).colour, LEFT)
        brief_rect = verdict_rect.translated(0, name_rect.height())
        draw_text(painter, brief_rect, brief(sample), _brief_colour(sample, theme), LEFT)
