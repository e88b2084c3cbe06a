"""How an action is declared."""

from collections.abc import Callable
from dataclasses import dataclass

from cghdesk.gui.desk import Desk
from cghdesk.gui.shown import Shown


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[], object]
    when: Callable[[], object] = lambda: True
    keys: str = ""
    short: str = ""  # on a button
    tip: str = ""


def shown_in(desk: Desk) -> Shown:
    assert desk.state.shown is not None
    return desk.state.shown
