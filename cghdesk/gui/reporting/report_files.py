"""Writes samples' reports as PDF files, for the window and for the command line."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from cghdesk.gui.reporting.pages import load_font
from cghdesk.gui.reporting.rendering import render_report
from cghdesk.model.progress import Progress, portion
from cghdesk.workflow.reporting.exports import REPORT_SUFFIX
from cghdesk.workflow.reporting.reports import LoadedReport
from cghdesk.workflow.workbench import Workbench


def write_reports(bench: Workbench, keys: Sequence[int], paths: Sequence[Path], progress: Progress) -> list[str]:
    """It gives what the user must be told. `load_font` must have been called on the window's thread."""
    return _write(bench, bench.reports.load, keys, paths, progress)


def _write(
    bench: Workbench,
    load: Callable[[int], LoadedReport],
    keys: Sequence[int],
    paths: Sequence[Path],
    progress: Progress,
) -> list[str]:
    warnings = []

    def pdf_of(number: int) -> bytes:
        document = render_report(load(keys[number]))
        if document.warning:
            warnings.append(f"{paths[number].name}: {document.warning}")
        return document.pdf(portion(progress, number / len(keys), (number + 1) / len(keys)))

    bench.exports.write_files(paths, pdf_of)
    return warnings


def write_reports_without_screen(bench: Workbench, keys: Sequence[int], folder: Path, progress: Progress) -> list[str]:
    """Qt's fonts need an application, but on its offscreen platform no display. A whole cycle gets its report too."""
    if QGuiApplication.instance() is None:
        QGuiApplication(["cghdesk", "-platform", "offscreen"])
    load_font()
    paths = bench.exports.paths_in(folder, keys, REPORT_SUFFIX)
    notices = [*bench.exports.make_room(paths), *write_reports(bench, keys, paths, progress)]
    if cycles := bench.reports.whole_cycles_among(keys):
        paths = bench.exports.cycle_paths_in(folder, cycles)
        notices += bench.exports.make_room(paths)
        notices += _write(bench, bench.reports.load_cycle, [cycle.keys[0] for cycle in cycles], paths, progress)
    return notices
