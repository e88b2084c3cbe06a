"""Users' text in widgets. Qt would otherwise take it for markup or a shortcut."""

import html
import textwrap

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel


def tooltip(text: str) -> str:
    lines = [part for line in text[:2000].splitlines() for part in textwrap.wrap(line, 70)]
    return f"<p style='white-space:pre'>{html.escape(chr(10).join(lines))}</p>" if text else ""


def menu_text(text: str) -> str:
    return " ".join(text.split()).replace("&", "&&")


def label(text: str = "", faint: bool = False, bold: bool = False, wrap: bool = False, size: float = 1) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if faint:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    font = widget.font()
    font.setBold(bold)
    font.setPointSizeF(font.pointSizeF() * size)
    widget.setFont(font)
    return widget
