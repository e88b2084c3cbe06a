"""The parts of a report that make it a letter: its head, and its signatures. Lengths are in pixels at 96 dpi."""

import base64

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from cghdesk.gui.reporting.pages import SMALL_SIZE, TEXT_WIDTH, TITLE_SIZE, Block, Text, rule, text_row, total_height
from cghdesk.gui.theme import LIGHT, line_pen
from cghdesk.model.reports import Letterhead, Signatures

LOGO_ROOM = QSize(150, 54)
_LOGO_GAP = 14
_LABORATORY_SIZE = 15
_SPACE = 8
_SIGNING_SPACE = 30
_SIGNING_LINE_SHARE = 0.9  # of its column
_ROLES_IN_A_ROW = 2


def letterhead(head: Letterhead) -> list[Block]:
    """The laboratory on the left with its logo on the right, and the title under both."""
    logo = QImage.fromData(base64.b64decode(head.logo)) if head.logo else QImage()
    logo_size = QSizeF(logo.size()).scaled(QSizeF(LOGO_ROOM), Qt.AspectRatioMode.KeepAspectRatio)
    room = 0 if logo.isNull() else logo_size.width() + _LOGO_GAP

    def beside_logo(text: Text) -> list[Block]:
        return text_row([text, Text("", text.size)], shares=(TEXT_WIDTH - room, room))

    def draw_logo(painter: QPainter) -> None:
        painter.drawImage(QRectF(QPointF(TEXT_WIDTH - logo_size.width(), 0), logo_size), logo)

    blocks = [
        *beside_logo(Text(head.laboratory, _LABORATORY_SIZE, bold=True)),
        *beside_logo(Text(head.address, SMALL_SIZE, colour=LIGHT.faint)),
    ]
    if not logo.isNull():
        blocks = [Block(0, draw_logo), *blocks, Block(max(logo_size.height() - total_height(blocks), 0))]
    if blocks:
        blocks.append(rule(height=2 * _SPACE))
    blocks += text_row([Text(head.title, TITLE_SIZE, bold=True, colour=LIGHT.accent)])
    blocks += text_row([Text(head.status, bold=True, colour=LIGHT.review)])
    return [*blocks, Block(_SPACE)]


def signatures(part: Signatures) -> list[Block]:
    """Who signed, and a line for each role that signs by hand."""
    blocks = [Block(_SPACE, with_next=True), rule(height=_SPACE, with_next=True)]
    blocks += text_row([Text(part.text)], with_next=bool(part.roles))
    for first in range(0, len(part.roles), _ROLES_IN_A_ROW):
        roles = part.roles[first : first + _ROLES_IN_A_ROW]
        cells = [Text(f"{role}, and date", SMALL_SIZE, colour=LIGHT.faint) for role in roles]
        cells += [Text("", SMALL_SIZE)] * (_ROLES_IN_A_ROW - len(roles))
        blocks += [_signing_lines(len(roles)), *text_row(cells, shares=[1] * _ROLES_IN_A_ROW)]
    return blocks


def _signing_lines(count: int) -> Block:
    def draw(painter: QPainter) -> None:
        painter.setPen(line_pen(LIGHT.faint, 0.6))
        width = TEXT_WIDTH / _ROLES_IN_A_ROW
        for column in range(count):
            left = column * width
            painter.drawLine(QPointF(left, _SIGNING_SPACE), QPointF(left + _SIGNING_LINE_SHARE * width, _SIGNING_SPACE))

    return Block(_SIGNING_SPACE + 1, draw, with_next=True)
