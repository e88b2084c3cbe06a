"""Light and dark colours. Blue, vermilion and amber stay apart under the common kinds of colour blindness."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from cghdesk.locations import resource
from cghdesk.model.calls import CallType, Direction
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Population

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
SETTLED_OPACITY = 0.35  # of the bar of a call that is common or set aside
_ICON_SIZE = 72  # pixels; enough for a tool bar at a scale factor of 4
_DISABLED_TEXT_SHARE = 0.55  # of its colour. A checker must be able to read the settings of a locked sample.
_SMALL_FONT_SCALE = 0.86
_SMALLEST_FONT = 7  # points


@dataclass(frozen=True, kw_only=True)
class Theme:
    window: str
    paper: str  # the background of plots and tables
    stripe: str  # every other chromosome or row
    line: str
    text: str
    faint: str  # secondary text
    probe: str  # outside any call
    gain: str
    loss: str
    amplification: str
    neutral: str  # of a copy-neutral finding
    highlight: str
    accent: str
    passed: str
    review: str
    fail: str

    def qc(self, status: QcStatus) -> str:
        return {QcStatus.PASS: self.passed, QcStatus.REVIEW: self.review, QcStatus.FAIL: self.fail}[status]

    def direction(self, direction: Direction) -> str:
        return {Direction.GAIN: self.gain, Direction.LOSS: self.loss, Direction.NEUTRAL: self.neutral}[direction]

    def call_type(self, call_type: CallType) -> str:
        return self.amplification if call_type is CallType.AMPLIFICATION else self.direction(call_type.direction)

    def populations(self, populations: Sequence[Population]) -> list[str]:
        """The one nearest zero is grey. The largest on either side of it has the colour of a gain or a loss."""
        baseline = min(populations, key=lambda population: abs(population.level))
        colours = []
        for population in populations:
            is_above = population.level > baseline.level
            same_side = [
                other for other in populations if other != baseline and (other.level > baseline.level) == is_above
            ]
            if population == baseline:
                colours.append(self.faint)
            elif population == max(same_side, key=lambda other: other.share):
                colours.append(self.gain if is_above else self.loss)
            else:
                colours.append(self.accent if is_above else self.review)
        return colours


LIGHT = Theme(
    window="#f2f4f7",
    paper="#ffffff",
    stripe="#f3f5f8",
    line="#cfd5dd",
    text="#1c2430",
    faint="#5f6b7a",
    probe="#7c8795",
    gain="#1565d8",
    loss="#d7301f",
    amplification="#a400b8",
    neutral="#6936c2",
    highlight="#e69500",
    accent="#0f766e",
    passed="#1b7f4b",
    review="#a15c00",
    fail="#b3124a",
)
DARK = Theme(
    window="#22272e",
    paper="#161a20",
    stripe="#1d222a",
    line="#3d4551",
    text="#e3e8ef",
    faint="#9aa6b5",
    probe="#77838f",
    gain="#58a6ff",
    loss="#ff7059",
    amplification="#ee82ff",
    neutral="#b49aff",
    highlight="#ffc247",
    accent="#38c4b4",
    passed="#54c98b",
    review="#f0b03f",
    fail="#ff7aa5",
)


def theme_by_name(name: str) -> Theme:
    """`name` is a key of THEMES."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT


def tint(colour: str, opacity: float = 1) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def blend(colour: str, background: str, share: float) -> QColor:
    """The opaque colour `share * colour + (1 - share) * background`."""
    front, back = QColor(colour), QColor(background)
    channels = ((front.red(), back.red()), (front.green(), back.green()), (front.blue(), back.blue()))
    return QColor(*(round(share * upper + (1 - share) * lower) for upper, lower in channels))


def line_pen(colour: str, width: float = 1, *, dashed: bool = False, opacity: float = 1) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(tint(colour, opacity), width, style, Qt.PenCapStyle.FlatCap)


def small_font() -> QFont:
    """The font of axes and of text in plots."""
    font = QApplication.font()
    font.setPointSizeF(max(font.pointSizeF() * _SMALL_FONT_SCALE, _SMALLEST_FONT))
    return font


def themed_icon(name: str, theme: Theme) -> QIcon:
    svg = resource("icons", f"{name}.svg").read_bytes()
    colours = {QIcon.Mode.Normal: theme.text, QIcon.Mode.Disabled: blend(theme.text, theme.window, 0.35).name()}
    icon = QIcon()
    for mode, colour in colours.items():
        picture = QPixmap(_ICON_SIZE, _ICON_SIZE)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            QSvgRenderer(QByteArray(svg.replace(b"currentColor", colour.encode()))).render(painter)
        icon.addPixmap(picture, mode)
    return icon


def apply_theme(theme: Theme) -> None:
    """Sets the application's palette."""
    role = QPalette.ColorRole
    colours: dict[QPalette.ColorRole, str | QColor] = {
        role.Base: theme.paper,
        role.ToolTipBase: theme.paper,
        role.AlternateBase: theme.stripe,
        role.WindowText: theme.text,
        role.Text: theme.text,
        role.ButtonText: theme.text,
        role.ToolTipText: theme.text,
        role.HighlightedText: theme.text,
        role.PlaceholderText: theme.faint,
        role.Link: theme.accent,
        role.LinkVisited: theme.accent,
        role.Accent: theme.accent,
        role.Mid: theme.line,
        role.Highlight: blend(theme.accent, theme.paper, 0.25),
        role.Button: blend(theme.text, theme.window, 0.1) if theme is DARK else theme.window,
    }
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    for colour_role, colour in colours.items():
        palette.setColor(colour_role, QColor(colour))
    for text_role in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, text_role, blend(theme.text, theme.window, _DISABLED_TEXT_SHARE))
    QApplication.setPalette(palette)
    if theme is DARK:
        # Fusion outlines a check box by darkening the window, which cannot be seen in the dark.
        palette.setColor(role.Base, blend(theme.faint, theme.paper, 0.45))
        palette.setColor(QPalette.ColorGroup.Disabled, role.Text, QColor(theme.text))  # the tick
    QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]
