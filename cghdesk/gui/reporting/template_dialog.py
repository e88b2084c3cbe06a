"""The laboratory's report template: its letterhead, its stock texts and its validation statement."""

import base64
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QImageReader, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QTabWidget,
    QWidget,
)

from cghdesk.gui.controller import Controller
from cghdesk.gui.reporting.letter import LOGO_ROOM
from cghdesk.gui.reporting.pictures import encode_png
from cghdesk.gui.widgets.form import Form, text_box
from cghdesk.gui.widgets.messages import choose_file
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.errors import SettingsError
from cghdesk.model.report_template import ReportTemplate
from cghdesk.workflow.laboratory.report_template import current_template, save_template

# In pixels.
_MIN_WIDTH = 680
_LARGEST_LOGO = LOGO_ROOM * 4  # sharp in print, yet small, for every signed report stores a copy

# Each tab's fields, with their titles and their lines.
_TABS = {
    "Letterhead and Layout": {
        "laboratory": ("Laboratory", 1),
        "address": ("Address and contact", 3),
        "title": ("Title", 1),
        "footer": ("Footer", 1),
        "countersignatures": ("Lines to sign by hand", 2),
    },
    "Stock Texts": {
        "normal_result": ("A normal result", 1),
        "normal_meaning": ("Its meaning", 2),
        "advice_if_normal": ("Advice if normal", 2),
        "advice_if_abnormal": ("Advice if abnormal", 3),
        "advice_if_uncertain": ("Advice if uncertain", 3),
        "advice_if_no_result": ("Advice if QC fails", 1),
        "stock_conclusions": ("Conclusions, one to a line", 4),
    },
    "Validation": {"validation": ("Validation statement", 12)},
}
_SWITCHES = {
    "plots_normal_genome": "Plot the genome on the first page of a normal report",
    "lists_other_calls": "In the appendix, list the calls that are not reported",
}


class TemplateDialog(Form):
    def __init__(self, controller: Controller) -> None:
        about = "Every text is printed as you type it. Reports that are already signed do not change."
        super().__init__(controller, "Report Template", "Save", about)
        self.setMinimumWidth(_MIN_WIDTH)
        self.texts: dict[str, QLineEdit | QPlainTextEdit] = {}
        self.switches = {field: QCheckBox(title) for field, title in _SWITCHES.items()}
        self._logo = ""
        self._logo_picture = plain_label(faint=True)
        tabs = QTabWidget()
        forms = [self._add_tab(tabs, title, fields) for title, fields in _TABS.items()]
        forms[0].insertRow(2, "Logo", self._logo_row())
        for switch in self.switches.values():
            forms[0].addRow("", switch)
        self.fields.addRow(tabs)
        restore = self.buttons.addButton("Default Texts", QDialogButtonBox.ButtonRole.ResetRole)
        restore.clicked.connect(self._restore_texts)
        try:
            self._show(current_template())
        except SettingsError as error:
            self.show_problem(str(error))
            self._show(ReportTemplate())

    def _add_tab(self, tabs: QTabWidget, title: str, fields: dict[str, tuple[str, int]]) -> QFormLayout:
        page = QWidget()
        form = QFormLayout(page)
        for field, (label, lines) in fields.items():
            self.texts[field] = QLineEdit() if lines == 1 else text_box(lines=lines)
            self.texts[field].setAccessibleName(label)
            form.addRow(label, self.texts[field])
        tabs.addTab(page, title)
        return form

    def _logo_row(self) -> QHBoxLayout:
        self.choose_logo = QPushButton("Choose…", autoDefault=False)
        self.choose_logo.clicked.connect(
            lambda: choose_file(self, "Logo", "Pictures (*.png *.jpg *.jpeg *.svg)", self._read_logo)
        )
        remove = QPushButton("Remove", autoDefault=False)
        remove.clicked.connect(lambda: self._show_logo(""))
        row = QHBoxLayout()
        row.addWidget(self._logo_picture, stretch=1)
        row.addWidget(self.choose_logo)
        row.addWidget(remove)
        return row

    def _read_logo(self, path: Path) -> None:
        reader = QImageReader(str(path))
        reader.setDecideFormatFromContent(True)
        reader.setAutoTransform(True)
        reader.setScaledSize(reader.size().scaled(_LARGEST_LOGO, Qt.AspectRatioMode.KeepAspectRatio))
        picture = reader.read()
        self.show_problem(f"{path.name} cannot be read as a picture. Use PNG, JPEG or SVG." if picture.isNull() else "")
        if not picture.isNull():
            self._show_logo(base64.b64encode(encode_png(picture)).decode())

    def _show_logo(self, logo: str) -> None:
        self._logo = logo
        self._logo_picture.setText("None")
        if logo:
            picture = QPixmap.fromImage(QImage.fromData(base64.b64decode(logo)))
            smoothly = Qt.TransformationMode.SmoothTransformation
            self._logo_picture.setPixmap(picture.scaled(LOGO_ROOM, Qt.AspectRatioMode.KeepAspectRatio, smoothly))

    def _show(self, template: ReportTemplate) -> None:
        for field, box in self.texts.items():
            show_text = box.setText if isinstance(box, QLineEdit) else box.setPlainText
            show_text(getattr(template, field))
        for field, switch in self.switches.items():
            switch.setChecked(getattr(template, field))
        self._show_logo(template.logo)

    def _entered(self) -> ReportTemplate:
        fields: dict[str, Any] = {field: switch.isChecked() for field, switch in self.switches.items()}
        for field, box in self.texts.items():
            fields[field] = (box.text() if isinstance(box, QLineEdit) else box.toPlainText()).strip()
        return ReportTemplate(logo=self._logo, **fields)

    def _restore_texts(self) -> None:
        """Only the stock texts that the product brings."""
        defaults = ReportTemplate()
        texts = {field: text for field in _TABS["Stock Texts"] if (text := getattr(defaults, field))}
        self._show(replace(self._entered(), **texts))

    def submit(self) -> None:
        save_template(self._entered())
        self.accept_shared_setting()
