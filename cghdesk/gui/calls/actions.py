"""The Edit menu: steps on the selected calls, their ISCN, and links to genome browsers."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QAction, QDesktopServices, QGuiApplication

from cghdesk.gui.calls.dialogs import AddCallDialog, CallDialog
from cghdesk.gui.calls.worksheet import has_worksheet
from cghdesk.gui.controller import Controller
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.state import Tool, Workspace
from cghdesk.gui.widgets.messages import open_dialog
from cghdesk.interpretation.iscn import call_iscn, typeset
from cghdesk.interpretation.links import links
from cghdesk.model.review import Finding, FindingState, classes_by_key
from cghdesk.workflow.review.reviewer import Reviewer

_SITES = ("UCSC", "DECIPHER", "ClinGen")
_SHORT_CLASSES = {"likely benign": "LB", "uncertain": "VUS", "likely pathogenic": "LP", "pathogenic": "Path."}


class CallActions(QObject):
    worksheet_requested = Signal()

    def __init__(self, controller: Controller, menus: Menus) -> None:
        super().__init__(controller.window)
        self._controller = controller
        self._state = controller.state
        self._menus = menus
        add = partial(menus.add, Group.EDIT_UNDO)
        add("&Undo", partial(controller.edit, Reviewer.undo), when=self._can_undo, keys="Ctrl+Z")
        add("&Redo", partial(controller.edit, Reviewer.redo), when=self._can_redo, keys="Ctrl+Shift+Z; Ctrl+Y")
        self._add_dialogs()
        self._add_steps()
        self._add_decisions()
        self.copy_iscn = self._add_copy("&Copy ISCN", self._iscn, keys="Ctrl+Shift+C")
        self.copy_typeset_iscn = self._add_copy("Copy ISCN with × and –", lambda: typeset(self._iscn()))
        self._add_copy("Copy This Call's E&xtended ISCN", self._extended_iscn)
        link_actions = [self._add_link(site) for site in _SITES]
        self.on_selection = [
            self.edit,
            self.worksheet,
            *self.classes.values(),
            self.report,
            self.omit,
            self.accept,
            self.reject,
            self.merge,
            self.split,
            self.revert,
            *link_actions,
        ]

    def _add_dialogs(self) -> None:
        add = partial(self._menus.add, Group.EDIT_CALLS)
        self.draw = add(
            "&Draw a Call",
            partial(self._state.set_tool, Tool.DRAW_CALL),
            when=self._can_edit,
            keys="A",
            button_text="Add",
            tip="Then drag across the probes. Shift and drag does the same",
        )
        self.add_by_position = add(
            "Add a Call by &Position…", self._open_add_dialog, when=self._can_edit, keys="Shift+A"
        )
        self.edit = add(
            "&Edit Call…",
            self._open_call_dialog,
            when=self._can_edit_one,
            keys="E",
            button_text="Edit",
            tip="Edges, type, class, inheritance and comment",
        )
        self.worksheet = add(
            "ACMG &Worksheet", self._open_worksheet, when=self._has_worksheet, keys="W", button_text="ACMG"
        )

    def _add_steps(self) -> None:
        add = partial(self._menus.add, Group.EDIT_CALLS)
        self.accept = add(
            "&Accept",
            partial(self._edit_selection, Reviewer.accept),
            when=partial(self._can_edit_any, lambda finding: not finding.is_called),
            keys="Y",
            tip="Report a possible or a rejected call",
        )
        self.reject = add(
            "Re&ject",
            partial(self._edit_selection, Reviewer.reject),
            when=partial(self._can_edit_any, lambda finding: finding.state is not FindingState.REJECTED),
            keys="R; Del",
            tip="It is not a real change. It stays in the table, but in no count or export",
        )
        self.merge = add(
            "&Merge",
            partial(self._edit_selection, Reviewer.merge),
            when=lambda: self._can_edit() and len(self._state.selection) > 1,
            keys="M",
            tip="Ctrl-click to select several calls",
        )
        self.split = add(
            "&Split", self._start_split, when=self._can_edit_one, keys="S", tip="Then click where to split"
        )
        self.revert = add(
            "Remove &Its Edits",
            partial(self._edit_selection, Reviewer.revert),
            when=partial(self._can_edit_any, lambda finding: finding.edit is not None),
        )

    def _add_decisions(self) -> None:
        add = partial(self._menus.add, Group.EDIT_DECISIONS)
        self.classes: dict[int, QAction] = {}
        """By their keys."""
        for key, name in classes_by_key(None).items():
            action = add(
                name.capitalize(), partial(self._classify, key), when=partial(self._can_classify, key), keys=str(key)
            )
            action.setCheckable(True)
            self.classes[key] = action
        add(
            "No Class",
            partial(self._edit_selection, partial(Reviewer.classify, classification="")),
            when=partial(self._can_edit_any, lambda finding: bool(finding.assessment.classification)),
        )
        self.report = add(
            "&Include in the Report",
            partial(self._edit_selection, partial(Reviewer.set_reportable, reportable=True)),
            when=partial(self._can_edit_any, lambda _: True),
            keys="I",
        )
        self.omit = add(
            "&Omit from the Report",
            partial(self._edit_selection, partial(Reviewer.set_reportable, reportable=False)),
            when=partial(self._can_edit_any, lambda _: True),
            keys="O",
            tip="It stays a call, in the counts and the exports",
        )
        self._state.selection_changed.connect(self._show_classes)
        self._show_classes()

    @property
    def _classes_by_key(self) -> dict[int, str]:
        return classes_by_key(self._state.sample_view.sample.kind if self._state.sample_view else None)

    def _show_classes(self) -> None:
        """A tumour has tiers in their place. The one that all selected calls have is checked."""
        given = {finding.assessment.classification for finding in self._state.selection}
        for key, action in self.classes.items():
            name = self._classes_by_key.get(key, "")
            action.setVisible(bool(name))
            action.setChecked(given == {name})
            action.setText(name.capitalize())
            action.setToolTip(f"{name.capitalize()} ({key})")
            action.setIconText(
                name.capitalize() if str(key) in name else f"{key} {_SHORT_CLASSES.get(name, name.capitalize())}"
            )

    def _add_copy(self, text: str, iscn: Callable[[], str], keys: str = "") -> QAction:
        def copy() -> None:
            QGuiApplication.clipboard().setText(iscn())
            self._controller.status_message.emit("The ISCN string is on the clipboard.")

        return self._menus.add(Group.EDIT_COPY, text, copy, when=iscn, keys=keys)

    def _add_link(self, site: str) -> QAction:
        address = partial(self._address, site)
        return self._menus.add(
            Group.EDIT_LINKS, f"Open in {site}", lambda: QDesktopServices.openUrl(QUrl(address())), when=address
        )

    # When they can be used

    def _can_edit(self) -> bool:
        return self._state.editable and self._state.plot_data is not None

    def _can_edit_one(self) -> bool:
        return self._can_edit() and len(self._state.selection) == 1

    def _can_edit_any(self, applies_to: Callable[[Finding], bool]) -> bool:
        return self._can_edit() and any(map(applies_to, self._state.selection))

    def _can_classify(self, key: int) -> bool:
        return self._can_edit() and bool(self._state.selection) and key in self._classes_by_key

    def _can_undo(self) -> bool:
        bench = self._state.bench
        return bench is not None and self._can_edit() and bench.review.can_undo(self._state.current_id)

    def _can_redo(self) -> bool:
        bench = self._state.bench
        return bench is not None and self._can_edit() and bench.review.can_redo(self._state.current_id)

    def _has_worksheet(self) -> bool:
        """That of a locked sample can still be read."""
        sample_view = self._state.sample_view
        if sample_view is None or len(self._state.selection) != 1:
            return False
        return has_worksheet(sample_view, self._state.selection[0])

    # What they do

    def _open_add_dialog(self) -> None:
        if sample_view := self._state.sample_view:
            open_dialog(AddCallDialog(self._controller, sample_view))

    def _open_call_dialog(self) -> None:
        if sample_view := self._state.sample_view:
            open_dialog(CallDialog(self._controller, sample_view, self._state.selection[0]))

    def _open_worksheet(self) -> None:
        self._state.set_workspace(Workspace.REVIEW)
        self.worksheet_requested.emit()

    def _classify(self, key: int) -> None:
        self._edit_selection(partial(Reviewer.classify, classification=self._classes_by_key[key]))
        self._show_classes()  # the click has checked it, but only the stored class may

    def _edit_selection(self, step: Callable[[Reviewer, int, Sequence[Finding]], None]) -> None:
        findings = self._state.selection
        self._controller.edit(lambda review, key: step(review, key, findings))

    def _start_split(self) -> None:
        state = self._state
        is_in_sight = state.range.overlap(state.selection[0].call)
        state.select(state.selection, zoom=not is_in_sight)
        state.set_tool(Tool.SPLIT_CALL)

    def _iscn(self) -> str:
        return self._state.sample_view.case.iscn if self._state.sample_view else ""

    def _extended_iscn(self) -> str:
        state = self._state
        if state.sample_view is None or len(state.selection) != 1:
            return ""
        return call_iscn(state.selection[0], state.sample_view.genome, extended=True)

    def _address(self, site: str) -> str:
        """Of the selected call, or else of the zoomed range. Empty where the site does not know the build."""
        state = self._state
        if state.sample_view is None or state.plot_data is None:
            return ""
        region = state.selection[0].call if state.selection else state.range
        return links(region, state.sample_view.genome).get(site, "")
