"""The four views together, under the sample's banner."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.samples.banner import Banner
from cghdesk.gui.views.chromosome import ChromosomeView
from cghdesk.gui.views.contour import ContourView
from cghdesk.gui.views.genome import GenomeView
from cghdesk.gui.views.ma import MaView

_SHARES = ((29, 71), (69, 31), (50, 50))


def _split(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=3)
    for widget in parts:
        splitter.addWidget(widget)
    return splitter


class LinkedViews(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.banner, self.genome, self.chromosome = (
            Banner(controller),
            GenomeView(controller),
            ChromosomeView(controller),
        )
        self.ma, self.contour = MaView(controller), ContourView(controller)
        side = _split(Qt.Orientation.Vertical, self.ma, self.contour)
        self.zoomed = _split(Qt.Orientation.Horizontal, self.chromosome, side)
        whole = _split(Qt.Orientation.Vertical, self.genome, self.zoomed)
        self.splitters = (whole, self.zoomed, side)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.banner)
        column.addWidget(whole, 1)

    def reset_sizes(self) -> None:
        for splitter, shares in zip(self.splitters, _SHARES, strict=True):
            splitter.setSizes([100 * share for share in shares])
