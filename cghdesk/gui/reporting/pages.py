"""Lays text, tables and figures out on A4 pages, the same on screen and in the PDF. Text is never markup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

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

from cghdesk.formats.writers.files import atomic_write
from cghdesk.formats.writers.text import one_line
from cghdesk.gui.painting.frame import LEFT, RIGHT, write
from cghdesk.gui.theme import LIGHT, pen, tint
from cghdesk.locations import resource
from cghdesk.model.progress import Progress, silent
from cghdesk.version import __version__

WIDTH, HEIGHT = 794, 1123  # at 96 dpi
MARGIN = 54
TEXT_WIDTH = WIDTH - 2 * MARGIN
BODY = 11
_BOTTOM = HEIGHT - 62


@cache
def family() -> str:
    """Our own font, for with none installed Qt writes a PDF without text. Call it first on the window's thread."""
    loaded = [QFontDatabase.addApplicationFont(str(path)) for path in sorted(resource("fonts").glob("*.ttf"))]
    return QFontDatabase.applicationFontFamilies(loaded[0])[0]


def font(size: int = BODY, bold: bool = False) -> QFont:
    chosen = QFont(family())
    chosen.setPixelSize(size)
    chosen.setBold(bold)
    chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # the same widths on every device
    chosen.setFeature(QFont.Tag("liga"), 0)  # so that "fi" can be searched for and copied
    return chosen


@dataclass(frozen=True)
class Text:
    text: str
    size: int = BODY
    bold: bool = False
    colour: str = LIGHT.text

    def lines(self, width: float) -> list[str]:
        lines, option = [], QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        for paragraph in map(one_line, self.text.splitlines()):
            layout, units = QTextLayout(paragraph, font(self.size, self.bold)), paragraph.encode("utf-16-le")
            layout.setTextOption(option)
            layout.beginLayout()
            while (line := layout.createLine()).isValid():
                line.setLineWidth(width)
                lines.append(
                    units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())].decode("utf-16-le")
                )
            layout.endLayout()
        return lines


@dataclass(frozen=True)
class Block:
    """What cannot be split across pages. It draws from the painter's origin."""

    height: float
    draw: Callable[[QPainter], None] = lambda painter: None
    with_next: bool = False
    header: "Sequence[Block]" = ()  # repeated when this block begins a page


def row(
    cells: Sequence[Text], shares: Sequence[float] = (1,), ground: str = "", with_next: bool = False
) -> list[Block]:
    """Texts side by side, a block for each line, so that a long one runs on to the next page."""
    widths = [TEXT_WIDTH * share / sum(shares) for share in shares]
    inset, height = 5 if ground else 0, max(cell.size for cell in cells) * 1.42
    columns = [cell.lines(width - 7 - inset) for cell, width in zip(cells, widths, strict=True)]

    def line(number: int) -> Block:
        def draw(painter: QPainter) -> None:
            if ground:
                painter.fillRect(QRectF(0, -0.3, TEXT_WIDTH, height + 0.6), tint(ground))
            for column, (cell, lines) in enumerate(zip(cells, columns, strict=True)):
                if number < len(lines):
                    painter.setFont(font(cell.size, cell.bold))
                    painter.setPen(tint(cell.colour))
                    painter.drawText(QPointF(inset + sum(widths[:column]), height * 0.74), lines[number])

        return Block(height, draw, with_next or number < min(count, 6) - 1)

    count = max(map(len, columns))
    return [line(number) for number in range(count)]


def rule(height: float = 6, with_next: bool = False) -> Block:
    def draw(painter: QPainter) -> None:
        painter.setPen(pen(LIGHT.line, 0.6))
        painter.drawLine(QPointF(0, height / 2), QPointF(TEXT_WIDTH, height / 2))

    return Block(height, draw, with_next)


def heading(text: str) -> list[Block]:
    return [Block(13, with_next=True), *row([Text(text, 13, True, LIGHT.accent)], with_next=True), rule(7, True)]


def facts(pairs: Sequence[tuple[str, str]], size: int = BODY) -> list[Block]:
    return [
        block
        for name, text in pairs
        if text
        for block in row([Text(name, size, colour=LIGHT.faint), Text(text, size)], (1, 4))
    ]


def table(titles: Sequence[str], shares: Sequence[float], rows: Sequence[Sequence[Text]]) -> list[Block]:
    header = [
        *row([Text(title, 9, True, LIGHT.faint) for title in titles], shares, with_next=True),
        rule(with_next=True),
    ]
    body = [block for cells in rows for block in (*row(cells, shares), rule(5))]
    return [*header, *(Block(block.height, block.draw, block.with_next, header) for block in body)]


class Document:
    def __init__(self, title: str, footer: str, blocks: Sequence[Block]) -> None:
        self.title, self._footer = title, footer
        self.pages: list[list[tuple[float, Block]]] = [[]]
        top: float = MARGIN
        group: list[Block] = []
        for block in (*blocks, Block(0)):
            group.append(block)
            if block.with_next and sum(each.height for each in group) < HEIGHT / 2:
                continue
            if top + sum(each.height for each in group) > _BOTTOM:
                self.pages.append([])
                top, group = MARGIN, [*group[0].header, *group]
            for each in group:
                self.pages[-1].append((top, each))
                top += each.height
            group = []

    def _draw(self, painter: QPainter, number: int) -> None:
        for top, block in self.pages[number]:
            painter.save()
            painter.translate(MARGIN, top)
            block.draw(painter)
            painter.restore()
        painter.setFont(font(9))
        strip, right = (
            QRectF(MARGIN, HEIGHT - 48, TEXT_WIDTH, 14),
            f"{self._footer} · page {number + 1} of {len(self.pages)}",
        )
        write(painter, strip, right, LIGHT.faint, RIGHT)
        write(
            painter,
            strip.adjusted(0, 0, -QFontMetricsF(font(9)).horizontalAdvance(right) - 12, 0),
            self.title,
            LIGHT.faint,
            LEFT,
        )

    def picture(self, number: int, scale: float) -> QImage:
        picture = QImage(round(WIDTH * scale), round(HEIGHT * scale), QImage.Format.Format_RGB32)
        picture.setDevicePixelRatio(scale)
        picture.fill(Qt.GlobalColor.white)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._draw(painter, number)
        return picture

    def save(self, path: Path, progress: Progress = silent) -> None:
        # Written to memory first: Qt says nothing when the disk is full.
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(96)
        writer.setTitle(one_line(self.title))
        writer.setCreator(f"cghdesk {__version__}")
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            for number in range(len(self.pages)):
                progress(number / len(self.pages), f"Writing {path.name}")
                if number:
                    writer.newPage()
                self._draw(painter, number)
        with atomic_write(path) as temporary:
            temporary.write_bytes(buffer.data().data())
