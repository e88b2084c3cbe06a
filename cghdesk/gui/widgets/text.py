"""Users' text in widgets. Qt would otherwise take it for markup or a shortcut."""

import html
import textwrap

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

# In characters.
_LONGEST_TIP = 2000
_TIP_WIDTH = 70


def single_line(text: str) -> str:
    return " ".join(text.split())


def tooltip(text: str) -> str:
    """The markup for a tool tip that shows `text` as it is."""
    if not text:
        return ""
    lines = [part for line in text[:_LONGEST_TIP].splitlines() for part in textwrap.wrap(line, _TIP_WIDTH)]
    escaped = html.escape("\n".join(lines))
    return f"<p style='white-space:pre'>{escaped}</p>"


def titled_paragraph(title: str, text: str, colour: str, mark: str = ".") -> str:
    """Markup that shows both as they are, with the title in bold and in colour."""
    return titled_markup(title, html.escape(text), colour, mark)


def titled_markup(title: str, markup: str, colour: str, mark: str = ".") -> str:
    """The caller escapes whatever text is in `markup`."""
    return f"<p style='margin:0 0 4px'><b style='color:{colour}'>{html.escape(title)}{mark}</b> {markup}</p>"


def menu_text(text: str) -> str:
    return single_line(text).replace("&", "&&")


def plain_label(
    text: str = "", *, faint: bool = False, bold: bool = False, wrap: bool = False, size: float = 1
) -> QLabel:
    """A label that never reads its text as markup. `size` multiplies the usual font size."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if faint:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    font = label.font()
    font.setBold(bold)
    font.setPointSizeF(font.pointSizeF() * size)
    label.setFont(font)
    return label
