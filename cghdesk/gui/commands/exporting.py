"""Exports, the PDF report, and pictures of the views."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from cghdesk.formats.writers.delimited import samples_beside
from cghdesk.formats.writers.files import atomic_write, safe_name
from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.reporting.content import report_of
from cghdesk.gui.reporting.export_dialog import FORMATS, WITH_SAMPLES
from cghdesk.gui.reporting.pages import Document, load_font
from cghdesk.gui.reporting.preview_dialog import ReportDialog
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.sample_view import load_sample_view
from cghdesk.gui.widgets.messages import choose_folder, choose_target, open_dialog, unless_replacing
from cghdesk.model.errors import ExportError
from cghdesk.model.progress import Progress, portion
from cghdesk.model.words import counted
from cghdesk.storage.store import Project
from cghdesk.workflow.exporting import export, export_probes, paths_in

_PICTURE_SCALE = 2


def _paint(painter: QPainter, plots: Sequence[Plot]) -> None:
    top = 0
    for plot in plots:
        rect = QRectF(0, top, plot.width(), plot.height())
        painter.fillRect(rect, plot.backgroundBrush())
        plot.scene().render(painter, rect, QRectF(0, 0, plot.width(), plot.height()))
        top += plot.height()


def drawn(plots: Sequence[Plot], suffix: str) -> bytes | QImage:
    """Plots that lie above each other, as the text of an SVG file or as a picture."""
    area = QRect(0, 0, plots[0].width(), sum(plot.height() for plot in plots))
    if suffix == ".png":
        picture = QImage(area.size() * _PICTURE_SCALE, QImage.Format.Format_RGB32)
        picture.setDevicePixelRatio(_PICTURE_SCALE)
        with QPainter(picture) as painter:
            _paint(painter, plots)
        return picture
    buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
    svg.setOutputDevice(buffer)
    svg.setSize(area.size())
    svg.setViewBox(area)
    svg.setResolution(plots[0].logicalDpiY())
    with QPainter(svg) as painter:
        _paint(painter, plots)
    return bytes(buffer.data().data())


class Exporting:
    def __init__(self, controller: Controller) -> None:
        self._controller, self._state = controller, controller.state

    def choose_place(self, keys: list[int], format: str) -> None:
        window, names = self._controller.window, [self._state.samples[key].name for key in keys]
        title, suffix, per_sample = FORMATS[format]

        def into_folder(folder: Path) -> None:
            paths = paths_in(folder, names, suffix)
            unless_replacing(window, paths, lambda: self.write(keys, format, paths))

        def into_file(path: Path) -> None:
            beside = [samples_beside(path, WITH_SAMPLES[format])] if format in WITH_SAMPLES else []
            unless_replacing(window, beside, lambda: self.write(keys, format, [path]))

        if per_sample and len(keys) > 1:
            choose_folder(window, "Export into a Folder", into_folder)
        else:
            choose_target(
                window,
                "Export",
                safe_name(names[0] if len(keys) == 1 else "calls", set()) + suffix,
                {suffix: title},
                into_file,
            )

    def write(self, keys: list[int], format: str, paths: list[Path]) -> None:
        load_font()

        def work(project: Project, progress: Progress) -> None:
            if format == "pdf":
                cohort = None
                for number, (key, path) in enumerate(zip(keys, paths, strict=True)):
                    shown = load_sample_view(project, key, cohort)
                    cohort = shown.cohort
                    report_of(shown).save(path, portion(progress, number / len(keys), (number + 1) / len(keys)))
            elif format == "probes":
                if bare := [project.sample(key).name for key in keys if project.sample(key).summary is None]:
                    raise ExportError(f"{bare[0]} has no result, so it has no probes to export.")
                export_probes(project, keys, paths, progress)
            else:
                export(project, keys, format, paths, progress)

        wrote = paths[0].name if len(paths) == 1 else f"{counted(len(paths), 'file')} into {paths[0].parent.name}"
        self._controller.batch("Exporting", work, lambda _: self._controller.status_message.emit(f"Wrote {wrote}."))

    def report(self) -> None:
        controller, shown = self._controller, self._state.sample_view
        if shown is None:
            return

        def preview(document: Document) -> None:
            def save(path: Path) -> None:
                controller.batch(
                    "Writing the report",
                    lambda _, progress: document.save(path, progress),
                    lambda _: controller.status_message.emit(f"Wrote {path.name}."),
                )

            name = safe_name(shown.sample.name, set()) + ".pdf"
            open_dialog(
                ReportDialog(
                    controller,
                    document,
                    lambda: choose_target(controller.window, "Save the Report", name, {".pdf": "PDF"}, save),
                )
            )

        load_font()
        controller.views.submit(
            Job(
                lambda _: report_of(shown), on_done=preview, cancellable=True, title="Making the report", topic="report"
            )
        )

    def picture(self, plot: Plot) -> None:
        """The chromosome view's parts, and the cohort's, are saved together."""
        parent = plot.parentWidget()
        together = parent is not None and bool(parent.accessibleName())
        plots = (
            [each for each in parent.findChildren(Plot) if each.isVisible() and each.height()]
            if parent and together
            else [plot]
        )
        title = parent.accessibleName() if parent and together else plot.accessibleName()
        name = safe_name(
            f"{self._state.sample_view.sample.name if self._state.sample_view else ''} {title}".replace(".", "_"), set()
        )
        kinds = {".png": "PNG picture", ".svg": "SVG drawing"}
        choose_target(
            self._controller.window,
            "Save Picture",
            name,
            kinds,
            lambda path: self.save_picture(sorted(plots, key=Plot.y), path),
        )

    def save_picture(self, plots: Sequence[Plot], path: Path) -> None:
        content = drawn(plots, path.suffix.lower())

        def write(_: Progress) -> None:
            with atomic_write(path) as temporary:
                if isinstance(content, bytes):
                    temporary.write_bytes(content)
                elif not content.save(str(temporary)):
                    raise ExportError(f"{path.name} cannot be written. Is the disk full?")

        self._controller.changes.submit(
            Job(write, on_done=lambda _: self._controller.status_message.emit(f"Wrote {path.name}."))
        )
