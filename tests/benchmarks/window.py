"""The window's speed on simulated arrays: python -m tests.benchmarks.window [start pan stalls respond project]

Run it on a screen, or under xvfb-run. Each section runs in a process of its own.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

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


def window():
    from PySide6.QtWidgets import QApplication

    from cghdesk.gui.app import SWITCH_INTERVAL
    from tests.gui.driver import Driver

    sys.setswitchinterval(SWITCH_INTERVAL)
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
    from cghdesk.storage.project import Project
    from tests.projects import take

    project = Project.create(folder / f"{count}.cghdesk")
    keys = take(project, {f"array {n}": tumour(probes, n) for n in range(min(count, 4))})
    stored = [(project.probes(key), *project.result(key)) for key in keys]
    for number in range(len(keys), count):
        array, sample, result = stored[number % len(keys)]
        project.store_result(
            project.add(replace(sample, name=f"array {number}"), array, "Copied"), result, None, "Copied"
        )
    project.close()
    return project.path


def frames(step, count=40):
    """Seconds for a step and its painting, in the median."""
    from PySide6.QtWidgets import QApplication

    from cghdesk.gui.runtime.paint_budget import PaintBudget

    all_paint_budget = [turns for top in QApplication.topLevelWidgets() for turns in top.findChildren(PaintBudget)]

    def frame(number):
        step(number)
        QApplication.processEvents()
        QApplication.processEvents()
        while any(turns.isActive() for turns in all_paint_budget):
            QApplication.processEvents()

    return median(timed(lambda number=number: frame(number)) for number in range(count))


def pan(folder):
    import pyqtgraph

    user = window()
    user.drop(project_of(folder, 1, 1_000_000))
    state, genome, total = user.state, user.views.genome, user.state.plot_data.axis.total
    whole = state.plot_data.axis.whole("chr1")
    steps = {
        "Genome view, nearly all of 1M probes": lambda n: genome.set_view((n * total / 1000, (n + 950) * total / 1000)),
        "All views, panning 200 Mb of chr1": lambda n: state.set_range(
            replace(whole, start=n * 10**6, end=(n + 200) * 10**6)
        ),
        "All views, zooming from 250 Mb to 100 kb": lambda n: state.zoom(0.82) if n else state.set_range(whole),
    }
    ours = {name: frames(step) for name, step in steps.items()}
    peer = pyqtgraph.PlotWidget()
    peer.addItem(pyqtgraph.ScatterPlotItem(state.plot_data.x, state.plot_data.result.final, size=3, pen=None))
    peer.resize(genome.size())
    user.close()
    peer.show()
    theirs = frames(lambda n: peer.setXRange(n * total / 1000, (n + 950) * total / 1000, padding=0), 8)
    for name, seconds in ours.items():
        line(
            name,
            f"{1 / seconds:.0f} frames/s"
            + f", {theirs / seconds:.0f} times ScatterPlotItem" * name.startswith("Genome"),
        )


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
    return 1000 * max(later - earlier for earlier, later in zip(ticks, ticks[1:], strict=False))  # noqa: RUF007


def write_files(folder):
    from tests.benchmarks.reading import write_agilent

    for number, probes in enumerate([180_000] * 8 + [1_000_000]):
        write_agilent(folder / f"{number}.txt", tumour(probes, number))


def stalls(folder):
    from cghdesk.gui.commands.exporting import Exporting
    from PySide6.QtWidgets import QApplication

    from cghdesk.gui.app import SWITCH_INTERVAL
    from tests.gui.driver import Driver, pump

    subprocess.run([sys.executable, "-m", __spec__.name, "--inside", "write_files", folder], check=True)
    sys.setswitchinterval(SWITCH_INTERVAL)
    window.application = QApplication([])
    user = Driver(SIZE, loaded=False)
    controller, projects, exporting = user.controller, user.window.projects, Exporting(user.controller)
    line("Longest stall, loading the methods", f"{longest_stall(user, controller.load_methods):.0f} ms")
    for name, files in (
        ("8 arrays of 180k", sorted(folder.glob("[0-7].txt"))),
        ("one array of 1M", [folder / "8.txt"]),
    ):
        user.pick(user.drop(*files).boxes["import.test_dye"], "cy5")
        line(f"Longest stall, importing and analysing {name}", f"{longest_stall(user, user.dialog.ok.click):.0f} ms")
    keys = list(user.state.samples)
    jobs = {
        "analysing 1M probes again": lambda: controller.change_settings({"normalization.span": 0.4}),
        "Save As": lambda: projects.save_as(folder / "saved.cghdesk"),
        "exporting XLSX": lambda: exporting.write(keys, "xlsx", [folder / "calls.xlsx"]),
        "exporting 1M probes": lambda: exporting.write(keys[-1:], "probes", [folder / "probes.tsv"]),
        "writing a PDF": lambda: exporting.write(keys[-1:], "pdf", [folder / "report.pdf"]),
    }
    for name, job in jobs.items():
        line(f"Longest stall, {name}", f"{longest_stall(user, job):.0f} ms")
    waits = []
    for tenth in range(1, 20, 2):
        controller.change_settings({"filter.background_multiple": tenth / 100})
        end = time.perf_counter() + tenth / 10
        while time.perf_counter() < end:
            pump()
        controller.cancel()
        waits.append(timed(lambda: [pump() for _ in iter(lambda: bool(controller.changes.jobs), False)]))
        user.settle()
    line("Cancel during an analysis of 1M probes, longest of 10", f"{max(waits):.2f} s")
    user.close()


def until_shown(user, work):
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
    switches = [until_shown(user, lambda n=n: user.controller.choose(1 + n % 4)) for n in range(1, 13)]
    line("Switching between samples of 180k", f"{1000 * median(switches):.0f} ms, longest {1000 * max(switches):.0f}")
    user.controller.prepare()  # as when the pointer enters the method panel
    user.settle()
    changes = [
        until_shown(user, lambda n=n: user.controller.change_settings({"calling.t2": 0.31 + n / 100}))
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
    line(f"Opening {name}, to the first plots", f"{until_shown(user, lambda: user.window.projects.open(path)):.2f} s")
    for key in list(user.state.samples)[1:96]:
        until_shown(user, lambda key=key: user.controller.choose(key))
    cohort, bar = user.window.tabs.cohort, user.window.samples.view.verticalScrollBar()
    line("  its Cohort tab, shown in", f"{timed(lambda: user.tab(cohort)):.2f} s")
    line("  scrolling the heat map", f"{1 / frames(cohort.heat_map.scroll_bar.setValue):.0f} frames/s")
    line("  scrolling the sample list", f"{1 / frames(bar.setValue):.0f} frames/s")
    line("  its embryo grid, shown in", f"{timed(lambda: (cohort.mode.setCurrentIndex(1), user.settle())):.2f} s")
    user.tab(user.window.tabs.calls)
    user.controller.choose(1, range(1, 97))
    user.settle()
    line("  analysing 96 again", f"{timed(lambda: user.do('run')):.0f} s")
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
            for section in sys.argv[1:] or ("start", "pan", "stalls", "respond", "project"):
                with tempfile.TemporaryDirectory() as scratch:
                    subprocess.run([sys.executable, "-m", __spec__.name, "--inside", section, scratch], check=True)
