"""Actions that move the views."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from cghdesk.gui.actions.command import Command
from cghdesk.gui.state import Tool
from cghdesk.model.chromosomes import order

if TYPE_CHECKING:
    from cghdesk.gui.window import Window


def commands(window: "Window") -> Iterator[Command]:
    state = window.controller.state

    def plotted() -> bool:
        return state.plot_data is not None

    def chromosome(by: int) -> None:
        if state.plot_data:
            names = sorted(state.plot_data.axis.lengths, key=order)
            state.set_range(state.plot_data.axis.whole(names[(names.index(state.range.chrom) + by) % len(names)]))

    def step_call(by: int) -> None:
        window.tabs.calls.step(by)

    def step_sample(by: int) -> None:
        window.samples.step(by)

    def escape() -> None:
        state.set_tool(Tool.NONE)
        state.set_highlight(None)

    for name, by, call, sample, chrom in (("next", 1, "N", "Ctrl+Down", "]"), ("previous", -1, "P", "Ctrl+Up", "[")):
        word = name.capitalize()
        yield Command(
            f"{name} call",
            f"{word} Call",
            partial(step_call, by),
            lambda: state.sample_view and state.sample_view.sample.findings,
            call,
        )
        yield Command(f"{name} sample", f"{word} Sample", partial(step_sample, by), lambda: state.samples, sample)
        yield Command(f"{name} chromosome", f"{word} Chromosome", partial(chromosome, by), plotted, chrom)
    yield Command("zoom in", "Zoom &In", partial(state.zoom, 0.5), plotted, "+; =")
    yield Command("zoom out", "Zoom &Out", partial(state.zoom, 2), plotted, "-")
    yield Command("whole chromosome", "&Whole Chromosome", partial(chromosome, 0), plotted, "0")
    yield Command("pan left", "Pan Left", lambda: state.pan(-state.range.size / 4), plotted, "Ctrl+Left")
    yield Command("pan right", "Pan Right", lambda: state.pan(state.range.size / 4), plotted, "Ctrl+Right")
    yield Command("go to", "&Go To…", lambda: window.toolbar.start_typing(), plotted, "Ctrl+G; Ctrl+F")
    yield Command("escape", "Clear Marked Probes", escape, keys="Esc")
    yield Command("reset layout", "Reset the &Layout", window.reset_layout)
