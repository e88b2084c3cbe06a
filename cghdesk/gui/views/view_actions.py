"""The window's actions that the views offer in their context menus, or trigger on a click."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction


@dataclass(frozen=True, kw_only=True)
class ViewActions:
    on_selected_calls: Sequence[QAction]
    draw_call: QAction
    whole_chromosome: QAction
    unstack: QAction
    track_switches: Sequence[QAction]
    add_track: QAction
    genomes: QAction
