"""Asks where exports, reports and pictures go, and has the workbench write them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.reporting.export_dialog import FORMATS, ExportOrder
from cghdesk.gui.reporting.pages import Document, load_font
from cghdesk.gui.reporting.pictures import draw_image, draw_svg, encode_png, plots_saved_with
from cghdesk.gui.reporting.preview_dialog import ReportDialog
from cghdesk.gui.reporting.rendering import render_report
from cghdesk.gui.reporting.report_files import write_reports
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.messages import choose_folder, choose_target, open_dialog, show_message, unless_replacing
from cghdesk.model.cycles import Cycle, cycle_of
from cghdesk.model.progress import Progress
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted
from cghdesk.workflow.reporting.exports import (
    EXPORTS,
    REPORT_FORMAT,
    REPORT_SUFFIX,
    cycle_stem,
    notices_of,
    report_stem,
)
from cghdesk.workflow.reporting.reports import LoadedReport
from cghdesk.workflow.workbench import Workbench

_PICTURE_KINDS = {".png": "PNG picture", ".svg": "SVG drawing"}


class Exporter:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._state = controller.state
        self._window = controller.window

    def _announce(self, paths: Sequence[Path]) -> None:
        written = paths[0].name if len(paths) == 1 else f"{counted(len(paths), 'file')} into {paths[0].parent.name}"
        self._controller.status_message.emit(f"Wrote {written}.")

    # Exports

    def choose_place(self, order: ExportOrder) -> None:
        bench = self._state.bench
        if bench is None:
            return
        file_format = FORMATS[order.format_name]
        if file_format.per_sample and len(order.keys) > 1:
            choose_folder(self._window, "Export into a Folder", partial(self._write_into, bench, order))
            return
        sample = self._state.samples[order.keys[0]]
        stem = report_stem(sample) if order.format_name == REPORT_FORMAT else sample.name
        choose_target(
            self._window,
            "Export",
            bench.exports.file_name(stem if len(order.keys) == 1 else "calls", file_format.suffix),
            {file_format.suffix: file_format.label},
            then=lambda path: self.write(order, [path]),
            files_written=partial(_files_replaced, bench, order),
        )

    def _write_into(self, bench: Workbench, order: ExportOrder, folder: Path) -> None:
        with self._controller.showing_refusals():
            paths = bench.exports.paths_in(folder, order.keys, FORMATS[order.format_name].suffix)
            unless_replacing(self._window, paths, lambda: self.write(order, paths))

    def write(self, order: ExportOrder, paths: list[Path]) -> None:
        def export(bench: Workbench, progress: Progress) -> tuple[list[Path], list[str]]:
            """The files, and what the user must be told."""
            notices = bench.earlier_cases.notices_on(order.keys)
            if order.format_name == REPORT_FORMAT:
                return paths, notices + write_reports(bench, order.keys, paths, progress)
            written = bench.exports.write(order.keys, order.format_name, paths, progress, order.with_names)
            notices += bench.exports.gaps_in(order.keys)
            return written, notices + notices_of(EXPORTS[order.format_name], written)

        load_font()
        self._controller.batch("Exporting", export, on_done=lambda done: self._announce_export(*done))

    def _announce_export(self, written: list[Path], notices: list[str]) -> None:
        self._announce(written)
        if notices:
            show_message(self._window, "\n".join(notices), QMessageBox.Icon.Information)

    # The report

    def preview_report(self, version: int | None = None) -> None:
        """Of the shown sample. Without a version, its latest."""
        bench = self._state.bench
        if bench and self._state.sample_view:
            sample = self._state.sample_view.sample
            show = partial(self._show_preview, sample, version or sample.version)
            self._render(partial(bench.reports.load, sample.id, version), show)

    def preview_cycle_report(self) -> None:
        bench = self._state.bench
        cycle = cycle_of(self._state.current_id, self._state.samples.values())
        if bench and cycle:
            self._render(partial(bench.reports.load_cycle, cycle.keys[0]), partial(self._show_cycle_preview, cycle))

    def _render(self, load: Callable[[], LoadedReport], show: Callable[[Document], None]) -> None:
        load_font()
        job = Job(
            lambda _: render_report(load()), on_done=show, cancellable=True, title="Making the report", topic="report"
        )
        self._controller.views.submit(job)

    def _show_cycle_preview(self, cycle: Cycle, document: Document) -> None:
        save = partial(self._choose_report_file, document, cycle_stem(cycle))
        open_dialog(ReportDialog(self._controller, document, save))

    def _show_preview(self, sample: Sample, version: int, document: Document) -> None:
        save = partial(self._choose_report_file, document, report_stem(sample, version))
        dialog = ReportDialog(self._controller, document, save)
        dialog.offer_versions(sample, version, show=self.preview_report)
        open_dialog(dialog)

    def _choose_report_file(self, document: Document, stem: str) -> None:
        if bench := self._state.bench:
            name = bench.exports.file_name(stem, REPORT_SUFFIX)
            save = partial(self._save_report, document)
            choose_target(self._window, "Save the Report", name, {REPORT_SUFFIX: "PDF"}, save)

    def _save_report(self, document: Document, path: Path) -> None:
        """The pages that were previewed, even if the sample has changed since."""

        def write(bench: Workbench, progress: Progress) -> None:
            bench.exports.write_files([path], lambda _: document.pdf(progress))

        self._controller.batch("Writing the report", write, on_done=lambda _: self._announce([path]))

    # Pictures

    def choose_picture_file(self, plot: Plot) -> None:
        bench = self._state.bench
        if bench is None:
            return
        title, plots = plots_saved_with(plot)
        if self._state.sample_view:
            title = f"{self._state.sample_view.sample.name} {title}"
        # It is offered without a suffix, which follows from the kind that is chosen. A dot would be taken for one.
        name = bench.exports.file_name(title.replace(".", "_"), suffix="")
        choose_target(self._window, "Save Picture", name, _PICTURE_KINDS, partial(self._save_picture, plots))

    def _save_picture(self, plots: Sequence[Plot], path: Path) -> None:
        if path.suffix.lower() == ".png":
            image = draw_image(plots)
            self._write_picture(path, lambda _: encode_png(image))
        else:
            svg = draw_svg(plots)
            self._write_picture(path, lambda _: svg)

    def _write_picture(self, path: Path, content_of: Callable[[int], bytes]) -> None:
        self._controller.change(
            lambda bench: bench.exports.write_files([path], content_of), on_done=lambda _: self._announce([path])
        )


def _files_replaced(bench: Workbench, order: ExportOrder, path: Path) -> list[Path]:
    return (
        [path]
        if order.format_name == REPORT_FORMAT
        else bench.exports.files_replaced(order.keys, order.format_name, [path])
    )
