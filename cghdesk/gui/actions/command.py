"""How an action is declared."""

from collections.abc import Callable
from dataclasses import dataclass

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[], object]
    when: Callable[[], object] = lambda: True
    keys: str = ""
    short: str = ""  # on a button
    tip: str = ""


def shown_in(controller: Controller) -> SampleView:
    assert controller.state.sample_view is not None
    return controller.state.sample_view
