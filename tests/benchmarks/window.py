"""The window's speed on simulated arrays: python -m tests.benchmarks.window [SECTION ...]

The sections are start, first_start, pan, alleles, stalls, cancel, respond, review and project.
Run it on a screen, or under xvfb-run. Each section runs in a process of its own.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

SECTIONS = ("start", "first_start", "pan", "alleles", "stalls", "cancel", "respond", "review", "project")
SIZE = (1600, 900)
FIRST_PAINT = """
from PySide6.QtWidgets import QApplication
application = QApplication([])
{}
window.resize(1600, 900); window.show(); application.processEvents(); window.repaint()
import os; os._exit(0)
"""


def line(what, figure):
    print(f"{what:<62}{figure}", flush=True)


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def start(folder):
    programs = {
        "ours": "from cghdesk.gui.app import Window; window = Window()",
        "peer": "import pyqtgraph; window = pyqtgraph.GraphicsLayoutWidget(); [window.addPlot() for _ in range(4)]",
    }
    ours, peer = (
        median(
            timed(lambda code=code: subprocess.run([sys.executable, "-c", FIRST_PAINT.format(code)], check=True))
            for _ in range(5)
        )
        for code in programs.values()
    )
    line("First paint", f"{ours:.2f} s, {ours / peer:.2f} times four empty pyqtgraph plots")


def first_start(folder):
    for name in ("The first start", "A later start"):
        environment = os.environ | {"CGHDESK_HOME": str(folder)}
        environment.pop("NUMBA_CACHE_DIR", None)
        command = [sys.executable, "-m", __spec__.name, "--inside", "watch_demo", folder]
        seconds = subprocess.check_output(command, env=environment, text=True)
        line(f"{name}, from the window to the demo's first case", f"{float(seconds):.1f} s")


def watch_demo(_):
    """Runs `cghdesk --demo` until the genome view has been painted with a sample's probes."""
    from cghdesk import __main__

    def watch():
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication

        from cghdesk.gui import app
        from cghdesk.gui.views.genome import GenomeView

        shown_at = []
        show = app.Window.show
        paint = GenomeView.paintEvent

        def show_window(window):
            shown_at.append((time.perf_counter(), window))
            show(window)

        def paint_genome(view, event):
            paint(view, event)
            if shown_at and shown_at[0][1].controller.state.plot_data:
                print(time.perf_counter() - shown_at.pop()[0])
                QTimer.singleShot(0, QApplication.quit)

        app.Window.show = show_window
        GenomeView.paintEvent = paint_genome

    from cghdesk.workflow.compiling import Compiler

    # Only once the compiler has started, as the program itself loads Qt only then.
    start_compiler = Compiler.__enter__
    Compiler.__enter__ = lambda compiler: (start_compiler(compiler), watch())[0]
    sys.argv = ["cghdesk", "--demo"]
    __main__.main()


def window():
    from PySide6.QtWidgets import QApplication

    from cghdesk.workflow.pool import shorten_switch_interval
    from tests.gui.driver import Driver

    shorten_switch_interval()
    window.application = QApplication([])
    return Driver(SIZE)


def tumour(probes, seed=0):
    from cghdesk.engine.simulation import Planted
    from tests.projects import GAIN, LOSS, array

    return array(
        [GAIN, LOSS, *(Planted(f"chr{n}", 40_000_000, 41_000_000, 1 + 2 * (n % 2)) for n in range(1, 21))], seed, probes
    )


def project_of(folder, count, probes):
    """Four arrays are analysed, and stored again and again."""
    from cghdesk.model.history import Action, EventKind
    from cghdesk.workflow.workbench import Workbench
    from tests.projects import take

    copied = Action(EventKind.IMPORTED, "Copied")
    with Workbench.create(folder / f"{count}.cghdesk") as bench:
        project = bench.project
        keys = take(bench, {f"array {n}": tumour(probes, n) for n in range(min(count, 4))})
        stored = [(project.probes(key), *project.result(key)) for key in keys]
        for number in range(len(keys), count):
            array, sample, result = stored[number % len(keys)]
            copy = project.add(replace(sample, name=f"array {number}"), array, copied)
            project.store_result(copy, result, None, copied)
        return bench.path


def frames(step, count=40):
    """Seconds for a step and its painting, in the median."""
    from PySide6.QtWidgets import QApplication

    from cghdesk.gui.runtime.paint_budget import PaintBudget

    budgets = [budget for top in QApplication.topLevelWidgets() for budget in top.findChildren(PaintBudget)]

    def frame(number):
        step(number)
        QApplication.processEvents()
        QApplication.processEvents()
        while any(budget.isActive() for budget in budgets):
            QApplication.processEvents()

    return median(timed(lambda number=number: frame(number)) for number in range(count))


def peer_frame(x, y, size, view_at, count=8):
    """Seconds for a frame of pyqtgraph's own ScatterPlotItem. It fails unless every frame was really painted."""
    import pyqtgraph
    from PySide6.QtTest import QTest

    class CountingScatter(pyqtgraph.ScatterPlotItem):
        paints = 0

        def paint(self, *arguments):
            self.paints += 1
            super().paint(*arguments)

    scatter = CountingScatter(x, y, size=3, pen=None)
    peer = pyqtgraph.PlotWidget()
    peer.addItem(scatter)
    peer.resize(size)
    peer.show()
    # Under a window manager a new window is not painted until it has been mapped.
    assert QTest.qWaitForWindowExposed(peer), "the peer's window never appeared"
    paints_before_step = []

    def step(number):
        paints_before_step.append(scatter.paints)
        peer.setXRange(*view_at(number), padding=0)

    seconds = frames(step, count)
    paints = [later - earlier for earlier, later in pairwise([*paints_before_step, scatter.paints])]
    assert min(paints) > 0, f"the peer skipped frames; its paints in each were {paints}"
    return seconds


def nearly_all(axis, number):
    """The genome view's range at one step of a pan."""
    return number * axis.total / 1000, (number + 950) * axis.total / 1000


def pan_and_zoom(user):
    """Seconds for a frame: along the genome, along chr1, and zooming into it."""
    state = user.state
    axis = state.plot_data.axis
    whole = axis.whole("chr1")
    along_genome = frames(lambda n: user.views.genome.set_view(nearly_all(axis, n)))
    panning = frames(lambda n: state.set_range(replace(whole, start=n * 10**6, end=(n + 200) * 10**6)))
    zooming = frames(lambda n: state.zoom(0.82) if n else state.set_range(whole))
    return along_genome, panning, zooming


def pan(folder):
    user = window()
    user.drop(project_of(folder, 1, 4_000_000))
    data = user.state.plot_data
    along_genome, panning, zooming = pan_and_zoom(user)
    size = user.views.genome.size()
    user.close()
    peer = peer_frame(data.x, data.result.final, size, lambda n: nearly_all(data.axis, n))
    comparison = f"{peer / along_genome:.0f} times ScatterPlotItem"
    line("Genome view, nearly all of 4M probes", f"{1 / along_genome:.0f} frames/s, {comparison}")
    line("All views, panning 200 Mb of chr1", f"{1 / panning:.0f} frames/s")
    line("All views, zooming from 250 Mb to 100 kb", f"{1 / zooming:.0f} frames/s")


def alleles(folder):
    from cghdesk.workflow.workbench import Workbench
    from tests.projects import take
    from tests.snp_arrays import gamete, mb, mosaic, snp_array

    one, other = (gamete(seed, markers=1_000_000) for seed in (1, 2))
    other = other.with_alleles_of(one, mb(1, 30, 50), mb(14, 70, 95))
    changes = [(mb(1, 150, 200), 1, 0, 0.2), (mb(3, 0, 80), 2, 0, 0.2), (mb(8), 2, 1, 1)]
    with Workbench.create(folder / "alleles.cghdesk") as bench:
        take(bench, {"SNP array": snp_array(*mosaic(one, other, *changes))}, {})
    user = window()
    user.drop(bench.path)
    assert user.views.genome.shows_alleles and user.views.chromosome.zoom.shows_alleles
    along_genome, panning, zooming = pan_and_zoom(user)
    line("Genome view, ratios and alleles of nearly all of 1M markers", f"{1 / along_genome:.0f} frames/s")
    line("All views with alleles, panning 200 Mb of chr1", f"{1 / panning:.0f} frames/s")
    line("All views with alleles, zooming from 250 Mb to 100 kb", f"{1 / zooming:.0f} frames/s")
    user.close()


def longest_stall(user, work):
    """The longest gap of a 5 ms timer, in ms, from now until the window is idle."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    ticks, timer, loop = [time.perf_counter()], QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer), QEventLoop()

    def tick():
        ticks.append(time.perf_counter())
        if not user.controller.busy and len(ticks) > 20:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    work()
    loop.exec()
    return 1000 * max(later - earlier for earlier, later in pairwise(ticks))


def write_files(folder):
    from tests.benchmarks.reading import write_agilent

    for number, probes in enumerate([180_000] * 8 + [1_000_000]):
        write_agilent(folder / f"{number}.txt", tumour(probes, number))


def stalls(folder):
    from PySide6.QtWidgets import QApplication

    from cghdesk.gui.reporting.export_dialog import ExportOrder
    from cghdesk.workflow.pool import shorten_switch_interval
    from tests.gui.driver import Driver

    subprocess.run([sys.executable, "-m", __spec__.name, "--inside", "write_files", folder], check=True)
    shorten_switch_interval()
    window.application = QApplication([])
    user = Driver(SIZE, loaded=False)
    controller = user.controller
    exporter = user.window.reporting_actions.exporter
    line("Longest stall, loading the methods", f"{longest_stall(user, controller.startup.begin):.0f} ms")
    for name, files in (
        ("8 arrays of 180k", sorted(folder.glob("[0-7].txt"))),
        ("one array of 1M", [folder / "8.txt"]),
    ):
        user.pick(user.drop(*files).boxes["import.test_dye"], "cy5")
        line(f"Longest stall, importing and analysing {name}", f"{longest_stall(user, user.dialog.ok.click):.0f} ms")
    keys = list(user.state.samples)
    jobs = {
        "analysing 1M probes again": lambda: controller.change_settings({"normalization.span": 0.4}),
        "Save As": lambda: user.window.project_actions.save_as(folder / "saved.cghdesk"),
        "exporting XLSX": lambda: exporter.write(ExportOrder(keys, "xlsx"), [folder / "calls.xlsx"]),
        "exporting 1M probes": lambda: exporter.write(ExportOrder(keys[-1:], "probes"), [folder / "probes.tsv"]),
        "writing a PDF": lambda: exporter.write(ExportOrder(keys[-1:], "pdf"), [folder / "report.pdf"]),
    }
    for name, job in jobs.items():
        line(f"Longest stall, {name}", f"{longest_stall(user, job):.0f} ms")
    user.close()


def cancel(folder):
    from tests.benchmarks.reading import write_agilent
    from tests.gui.driver import pump

    path = folder / "largest.txt"
    write_agilent(path, tumour(9_900_000))
    user = window()
    controller = user.controller

    def waits(start_work, queue):
        """Cancels at six times, spread over the work's own length."""

        def until_ended():
            while queue.jobs:
                pump()

        start_work(1)
        length = timed(until_ended)
        for step in range(1, 7):
            user.settle()
            start_work(step + 1)
            end = time.perf_counter() + length * step / 6.5
            while time.perf_counter() < end:
                pump()
            if queue.jobs:
                controller.cancel()
                yield timed(until_ended)

    def start_import(_):
        user.window.switcher.start_draft("Largest", then=None)
        user.settle()
        user.pick(user.drop(path).boxes["import.test_dye"], "cy5")
        user.dialog.ok.click()

    def start_analysis(step):
        controller.change_settings({"filter.background_multiple": step / 100})

    def report(name, seconds):
        line(f"Cancel during {name} of 9.9M probes", f"{', '.join(f'{each:.2f}' for each in seconds)} s")
        user.settle()

    report("an import", list(waits(start_import, controller.batches)))
    start_import(0)
    user.settle()
    report("an analysis", list(waits(start_analysis, controller.changes)))
    user.close()


def review(folder):
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QAbstractButton

    from cghdesk.gui.calls.group_bar import GroupBar

    user = window()
    user.do("Open the Demo")
    user.choose(0)
    user.do("Review Workspace")
    for button in user.window.tabs.calls.findChild(GroupBar).findChildren(QAbstractButton):
        if button.isEnabled() and not button.isChecked():
            user.press(button)
    user.key("N")
    evidence_shown = set()

    def next_call(_):
        QTest.keyClick(user.window.focusWidget() or user.window, "N")

    times = []
    for _ in range(len(user.findings) - 1):
        times.append(frames(next_call, 1))
        evidence_shown.add(user.window.evidence.text.toPlainText())
    assert len(evidence_shown) == len(times), "a key press did not bring another call's evidence"
    line(
        f"From a key to the next of {len(user.findings)} calls, with its evidence",
        f"{1000 * median(times):.0f} ms, longest {1000 * max(times):.0f}",
    )
    user.close()


def until_painted(user, work):
    """Seconds from an action until its result has been painted."""
    from tests.gui.driver import pump

    before, start = user.state.sample_view, time.perf_counter()
    work()
    while user.state.sample_view is before or user.state.sample_view is None:
        pump()
    pump()
    while user.controller.paint_budget.isActive():
        pump()
    seconds = time.perf_counter() - start
    user.settle()
    return seconds


def respond(folder):
    user = window()
    user.drop(project_of(folder, 4, 180_000))
    switches = [until_painted(user, lambda n=n: user.controller.choose(1 + n % 4)) for n in range(1, 13)]
    line("Switching between samples of 180k", f"{1000 * median(switches):.0f} ms, longest {1000 * max(switches):.0f}")
    user.controller.prepare()  # as when the pointer enters the method panel
    user.settle()
    changes = [
        until_painted(user, lambda n=n: user.controller.change_settings({"calling.t2": 0.31 + n / 100}))
        for n in range(10)
    ]
    line("A changed calling threshold on 180k", f"{1000 * median(changes):.0f} ms, longest {1000 * max(changes):.0f}")
    user.close()


def write_projects(folder):
    for count in (96, 960):
        project_of(folder, count, 180_000)


def work_on(path):
    from tests.gui.driver import pump

    user, name = window(), f"{path.stem} arrays of 180k"
    line(f"Opening {name}, to the first plots", f"{until_painted(user, lambda: user.window.switcher.open(path)):.2f} s")
    for key in list(user.state.samples)[1:96]:
        until_painted(user, lambda key=key: user.controller.choose(key))
    cohort, bar = user.window.tabs.cohort, user.window.samples.view.verticalScrollBar()
    line("  its Cohort tab, shown in", f"{timed(lambda: user.tab(cohort)):.2f} s")
    line("  scrolling the heat map", f"{1 / frames(cohort.heat_map.scroll_bar.setValue):.0f} frames/s")
    line("  scrolling the sample list", f"{1 / frames(bar.setValue):.0f} frames/s")
    line("  its embryo grid, shown in", f"{timed(lambda: (cohort.mode.setCurrentIndex(1), user.settle())):.2f} s")
    user.tab(user.window.tabs.calls)
    user.controller.choose(1, range(1, 97))
    user.settle()
    line("  analysing 96 again", f"{timed(lambda: user.do('Run')):.0f} s")
    pump()
    line("  peak memory after all that", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")
    user.close()


def project(folder):
    inside = [sys.executable, "-m", __spec__.name, "--inside"]
    subprocess.run([*inside, "write_projects", folder], check=True)
    for count in (96, 960):
        subprocess.run([*inside, "work_on", folder / f"{count}.cghdesk"], check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--inside"]:
        globals()[sys.argv[2]](Path(sys.argv[3]))
    else:
        with tempfile.TemporaryDirectory() as home:
            os.environ |= {"CGHDESK_HOME": home, "OPENBLAS_NUM_THREADS": "1"}
            subprocess.run([sys.executable, "-m", "cghdesk", "warm"], check=True)
            for section in sys.argv[1:] or SECTIONS:
                with tempfile.TemporaryDirectory() as scratch:
                    subprocess.run([sys.executable, "-m", __spec__.name, "--inside", section, scratch], check=True)
