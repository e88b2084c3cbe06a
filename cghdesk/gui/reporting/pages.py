"""Lays text, tables and figures out on A4 pages, the same on screen and in the PDF. Text is never markup.

Lengths and font sizes are in pixels at 96 dpi.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextLayout,
    QTextOption,
)

from cghdesk.gui.painting.text import draw_text
from cghdesk.gui.theme import LIGHT, line_pen, tint
from cghdesk.gui.widgets.text import LEFT, RIGHT
from cghdesk.locations import resource
from cghdesk.model.progress import Progress, silent
from cghdesk.version import __version__
from cghdesk.workflow.reporting.safe_text import one_line

_DPI = 96
PAGE_WIDTH = 794
PAGE_HEIGHT = 1123
_MARGIN = 54
TEXT_WIDTH = PAGE_WIDTH - 2 * _MARGIN
_TEXT_BOTTOM = PAGE_HEIGHT - 68
_FOOTER_TOP = PAGE_HEIGHT - 56
_FOOTER_HEIGHT = 12
_FOOTER_WIDTH = 0.65 * TEXT_WIDTH
_FOOTER_GAP = 12  # between its left and right parts
_TALLEST_GROUP = PAGE_HEIGHT / 2  # a taller run of blocks that ask to stay together may be split

BODY_SIZE = 11
SMALL_SIZE = 9
_HEADING_SIZE = 13
TITLE_SIZE = 17
_LINE_SPACING = 1.42  # times the font size
_BASELINE = 0.74  # of a line's height, from its top
_COLUMN_GAP = 7
_BACKGROUND_INSET = 5
_BACKGROUND_OVERLAP = 0.3  # so that no seam shows between lines
_LINES_KEPT_TOGETHER = 6  # at the start of a row


@cache
def load_font() -> str:
    """Our own font's family, for with none installed Qt writes a PDF without text.

    Call it first on the window's thread.
    """
    font_ids = [QFontDatabase.addApplicationFont(str(path)) for path in sorted(resource("fonts").glob("*.ttf"))]
    return QFontDatabase.applicationFontFamilies(font_ids[0])[0]


@cache
def report_font(size: int, bold: bool = False) -> QFont:
    font = QFont(load_font())
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # the same widths on every device
    font.setFeature(QFont.Tag("liga"), 0)  # so that "fi" can be searched for and copied
    return font


@dataclass(frozen=True)
class Text:
    text: str
    size: int = BODY_SIZE
    _: KW_ONLY
    bold: bool = False
    colour: str = LIGHT.text

    @property
    def font(self) -> QFont:
        return report_font(self.size, self.bold)

    def lines(self, width: float) -> list[str]:
        paragraphs = [_printable(paragraph) for paragraph in self.text.splitlines()]
        return [line for paragraph in paragraphs for line in _wrap(paragraph, self.font, width)]


@cache
def _has_glyph(letter: str) -> bool:
    """In our own font or any that is installed."""
    layout = QTextLayout(letter, report_font(BODY_SIZE))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(all(run.glyphIndexes()) for run in layout.glyphRuns())


def letters_without_font(text: str) -> list[str]:
    return [letter for letter in dict.fromkeys(one_line(text)) if not letter.isascii() and not _has_glyph(letter)]


def _printable(text: str) -> str:
    """A letter that no font has is given by its number, which unlike a box still tells one name from another."""
    return one_line(text).translate({ord(letter): f"[U+{ord(letter):04X}]" for letter in letters_without_font(text)})


def _wrap(paragraph: str, font: QFont, width: float) -> list[str]:
    if QFontMetricsF(font).horizontalAdvance(paragraph) <= width:  # far quicker, and true of most cells of a table
        return [paragraph]
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout = QTextLayout(paragraph, font)
    layout.setTextOption(option)
    utf16 = paragraph.encode("utf-16-le")  # Qt counts in units of two bytes, and not in characters
    lines = []
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        start = 2 * line.textStart()
        lines.append(utf16[start : start + 2 * line.textLength()].decode("utf-16-le"))
    layout.endLayout()
    return lines


@dataclass(frozen=True)
class Block:
    """What cannot be split across pages. It draws from the painter's origin, and by default is empty space."""

    height: float
    draw: Callable[[QPainter], None] = lambda painter: None
    _: KW_ONLY
    with_next: bool = False  # no page ends after it
    header: "Sequence[Block]" = ()  # repeated when this block begins a page
    starts_page: bool = False


def text_row(
    cells: Sequence[Text], shares: Sequence[float] = (1,), *, background: str = "", with_next: bool = False
) -> list[Block]:
    """Texts side by side, a block for each line, so that a long one runs on to the next page."""
    widths = [TEXT_WIDTH * share / sum(shares) for share in shares]
    inset = _BACKGROUND_INSET if background else 0
    height = max(cell.size for cell in cells) * _LINE_SPACING
    columns = [cell.lines(width - _COLUMN_GAP - inset) for cell, width in zip(cells, widths, strict=True)]

    def draw_line(number: int, painter: QPainter) -> None:
        if background:
            rect = QRectF(0, -_BACKGROUND_OVERLAP, TEXT_WIDTH, height + 2 * _BACKGROUND_OVERLAP)
            painter.fillRect(rect, tint(background))
        for column, (cell, lines) in enumerate(zip(cells, columns, strict=True)):
            if number < len(lines):
                painter.setFont(cell.font)
                painter.setPen(tint(cell.colour))
                painter.drawText(QPointF(inset + sum(widths[:column]), height * _BASELINE), lines[number])

    line_count = max(map(len, columns))
    first_break = min(line_count, _LINES_KEPT_TOGETHER) - 1
    return [
        Block(height, partial(draw_line, number), with_next=with_next or number < first_break)
        for number in range(line_count)
    ]


def rule(height: float, with_next: bool = False) -> Block:
    def draw(painter: QPainter) -> None:
        painter.setPen(line_pen(LIGHT.line, 0.6))
        painter.drawLine(QPointF(0, height / 2), QPointF(TEXT_WIDTH, height / 2))

    return Block(height, draw, with_next=with_next)


def heading(title: str) -> list[Block]:
    text = Text(title, _HEADING_SIZE, bold=True, colour=LIGHT.accent)
    return [Block(_HEADING_SIZE, with_next=True), *text_row([text], with_next=True), rule(height=7, with_next=True)]


def facts(pairs: Sequence[tuple[str, str]], size: int = BODY_SIZE, paired: bool = False) -> list[Block]:
    """Names with their values, one or two to a line."""
    cells = [cell for name, value in pairs for cell in (Text(name, size, colour=LIGHT.faint), Text(value, size))]
    shares = (1, 2, 0.7, 1.8) if paired else (1, 4.5)
    cells += [Text("", size)] * (-len(cells) % len(shares))
    blocks = []
    for first in range(0, len(cells), len(shares)):
        blocks += text_row(cells[first : first + len(shares)], shares)
    return blocks


def table(titles: Sequence[str], shares: Sequence[float], rows: Sequence[Sequence[Text]]) -> list[Block]:
    title_cells = [Text(title, SMALL_SIZE, bold=True, colour=LIGHT.faint) for title in titles]
    widths = _column_widths(list(zip(title_cells, *rows, strict=True)), shares)
    header = [*text_row(title_cells, widths, with_next=True), rule(height=6, with_next=True)]
    body = []
    for cells in rows:
        body += kept_together([*text_row(cells, widths), rule(height=5)])
    return [*header, *(replace(block, header=header) for block in body)]


def _column_widths(columns: Sequence[Sequence[Text]], shares: Sequence[float]) -> list[float]:
    """As near to the shares as the texts allow: no word is broken, and no line wraps while a column has room to spare.

    A band such as 6p21.32p21.31 would read as another if it were broken.
    """
    of_words = np.array([_widest(column, str.split) for column in columns])
    of_lines = np.array([_widest(column, str.splitlines) for column in columns])
    if of_words.sum() > TEXT_WIDTH:
        return list(shares)
    least, most = (
        (of_lines, np.full(len(columns), TEXT_WIDTH)) if of_lines.sum() <= TEXT_WIDTH else (of_words, of_lines)
    )
    # Each width is scale × share, within its limits. Their sum is linear between the scales at which one meets a limit.
    scales = np.sort(np.concatenate([least / shares, most / shares]))
    sums = np.clip(np.outer(scales, shares), least, most).sum(axis=1)
    scale = np.interp(TEXT_WIDTH, sums, scales)
    return [float(width) for width in np.clip(scale * np.array(shares), least, most)]


def _widest(column: Sequence[Text], split: Callable[[str], list[str]]) -> float:
    """The room that the widest piece of a column's texts needs, with a pixel for rounding."""
    widths = [QFontMetricsF(cell.font).horizontalAdvance(piece) for cell in set(column) for piece in split(cell.text)]
    return max(widths, default=0) + _COLUMN_GAP + 1


def kept_together(blocks: Sequence[Block]) -> list[Block]:
    """On one page, as far as they fill no more than half of it."""
    return [*(replace(block, with_next=True) for block in blocks[:-1]), *blocks[-1:]]


def total_height(blocks: Sequence[Block]) -> float:
    return sum(block.height for block in blocks)


def _groups(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """The runs of blocks that stay on one page."""
    group: list[Block] = []
    for block in blocks:
        group.append(block)
        if not block.with_next or total_height(group) >= _TALLEST_GROUP:
            yield group
            group = []
    if group:
        yield group


def _paginate(blocks: Sequence[Block]) -> list[list[tuple[float, Block]]]:
    """For each page, its blocks with their tops."""
    pages: list[list[tuple[float, Block]]] = [[]]
    top: float = _MARGIN
    for group in _groups(blocks):
        if group[0].starts_page or top + total_height(group) > _TEXT_BOTTOM:
            pages.append([])
            top = _MARGIN
            group = [*group[0].header, *group]
        for block in group:
            pages[-1].append((top, block))
            top += block.height
    return pages


class Document:
    def __init__(self, title: str, footer: str, blocks: Sequence[Block], warning: str = "") -> None:
        self.title = title
        self.warning = warning  # for whoever saves it
        self.pages = _paginate(blocks)
        self._footer = Text(footer, SMALL_SIZE)

    def _draw_page(self, painter: QPainter, number: int) -> None:
        for top, block in self.pages[number]:
            painter.save()
            painter.translate(_MARGIN, top)
            block.draw(painter)
            painter.restore()
        self._draw_footer(painter, number)

    def _draw_footer(self, painter: QPainter, number: int) -> None:
        font = report_font(SMALL_SIZE)
        painter.setFont(font)
        strip = QRectF(_MARGIN, _FOOTER_TOP, TEXT_WIDTH, _FOOTER_HEIGHT)
        page = f"page {number + 1} of {len(self.pages)}"
        fits_beside = len(self._footer.lines(_FOOTER_WIDTH)) <= 1
        right_text = " · ".join([*self._footer.lines(_FOOTER_WIDTH), page]) if fits_beside else page
        for row, line in enumerate([] if fits_beside else self._footer.lines(TEXT_WIDTH), 1):
            draw_text(painter, strip.translated(0, row * _FOOTER_HEIGHT), line, LIGHT.faint, LEFT)
        draw_text(painter, strip, right_text, LIGHT.faint, RIGHT)
        right_width = QFontMetricsF(font).horizontalAdvance(right_text) + _FOOTER_GAP
        draw_text(painter, strip.adjusted(0, 0, -right_width, 0), _printable(self.title), LIGHT.faint, LEFT)

    def picture(self, number: int, scale: float) -> QImage:
        picture = QImage(round(PAGE_WIDTH * scale), round(PAGE_HEIGHT * scale), QImage.Format.Format_RGB32)
        picture.setDevicePixelRatio(scale)
        picture.fill(Qt.GlobalColor.white)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._draw_page(painter, number)
        return picture

    def pdf(self, progress: Progress = silent) -> bytes:
        """In memory, for Qt says nothing when it writes to a full disk."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(_DPI)
        writer.setTitle(one_line(self.title))
        writer.setCreator(f"cghdesk {__version__}")
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            for number in range(len(self.pages)):
                progress(number / len(self.pages), f"Writing the report of {self.title}")
                if number > 0:
                    writer.newPage()
                self._draw_page(painter, number)
        return bytes(buffer.data().data())
