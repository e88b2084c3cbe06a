"""Light and dark colours. Blue, vermilion and amber stay apart under the common kinds of colour blindness."""

from dataclasses import dataclass

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from cghdesk.locations import resource
from cghdesk.model.calls import Direction
from cghdesk.model.qc import QcStatus

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    stripe: str
    line: str
    text: str
    faint: str
    probe: str
    gain: str
    loss: str
    highlight: str
    accent: str
    passed: str
    review: str
    fail: str

    def qc(self, status: QcStatus) -> str:
        return {QcStatus.PASS: self.passed, QcStatus.REVIEW: self.review, QcStatus.FAIL: self.fail}[status]

    def direction(self, direction: Direction) -> str:
        return {Direction.GAIN: self.gain, Direction.LOSS: self.loss}[direction]


LIGHT = Theme(
    window="#f2f4f7", paper="#ffffff", stripe="#f3f5f8", line="#cfd5dd", text="#1c2430", faint="#5f6b7a",
    probe="#7c8795", gain="#1565d8", loss="#d7301f", highlight="#e69500", accent="#0f766e",
    passed="#1b7f4b", review="#a15c00", fail="#b3124a",
)  # fmt: skip
DARK = Theme(
    window="#22272e", paper="#161a20", stripe="#1d222a", line="#3d4551", text="#e3e8ef", faint="#9aa6b5",
    probe="#77838f", gain="#58a6ff", loss="#ff7059", highlight="#ffc247", accent="#38c4b4",
    passed="#54c98b", review="#f0b03f", fail="#ff7aa5",
)  # fmt: skip


def chosen_theme(name: str) -> Theme:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT


def tint(colour: str, opacity: float = 1) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def mixed(colour: str, ground: str, share: float) -> QColor:
    top, bottom = QColor(colour), QColor(ground)
    parts = ((top.red(), bottom.red()), (top.green(), bottom.green()), (top.blue(), bottom.blue()))
    return QColor(*(round(share * upper + (1 - share) * lower) for upper, lower in parts))


def pen(colour: str, width: float = 1, dashed: bool = False, opacity: float = 1) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(tint(colour, opacity), width, style, Qt.PenCapStyle.FlatCap)


def icon(name: str, theme: Theme) -> QIcon:
    drawing, made = resource("icons", f"{name}.svg").read_bytes(), QIcon()
    for mode, colour in (
        (QIcon.Mode.Normal, theme.text),
        (QIcon.Mode.Disabled, mixed(theme.text, theme.window, 0.35).name()),
    ):
        picture = QPixmap(72, 72)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            QSvgRenderer(QByteArray(drawing.replace(b"currentColor", colour.encode()))).render(painter)
        made.addPixmap(picture, mode)
    return made


def apply_theme(theme: Theme) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    colours = {
        QColor(theme.paper).name(): (role.Base, role.ToolTipBase),
        theme.stripe: (role.AlternateBase,),
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
        theme.faint: (role.PlaceholderText,),
        theme.accent: (role.Link, role.LinkVisited, role.Accent),
        theme.line: (role.Mid,),
        mixed(theme.accent, theme.paper, 0.25).name(): (role.Highlight,),
        mixed(theme.text, theme.window, 0.1 if theme is DARK else 0).name(): (role.Button,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, mixed(theme.text, theme.window, 0.42))
    QApplication.setPalette(palette)
    # Fusion outlines a check box by darkening the window, which cannot be seen in the dark.
    palette.setColor(role.Base, mixed(theme.faint, theme.paper, 0.45 if theme is DARK else 0))
    QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]
