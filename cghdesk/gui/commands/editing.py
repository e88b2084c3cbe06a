"""Steps on the selected calls, and the lab's tracks."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from cghdesk import workflow
from cghdesk.gui.controller import Controller
from cghdesk.gui.state import Tool
from cghdesk.gui.widgets.messages import choose_file
from cghdesk.interpretation.iscn import call_iscn, typeset
from cghdesk.interpretation.links import links
from cghdesk.model.review import FindingState
from cghdesk.workflow.lab_tracks import add_track


class Editing:
    def __init__(self, controller: Controller) -> None:
        self._controller, self._state = controller, controller.state

    def undo(self, redo: bool) -> None:
        key = self._state.current_id
        self._controller.change(
            lambda project: getattr(self._controller.tools(project)[1], "redo" if redo else "undo")(key)
        )

    def accept(self) -> None:
        """Restores rejected calls, and makes a possible or a lapsed one the analyst's own."""
        selection = self._state.selection
        if rejected := [finding for finding in selection if finding.state is FindingState.REJECTED]:
            self._controller.edit(lambda: workflow.review.reject(rejected, False))
        else:
            doubtful = next(finding for finding in selection if not finding.reported)
            self._controller.edit(lambda: workflow.review.resize(doubtful, doubtful.call.region))

    def reject(self) -> None:
        selection = [finding for finding in self._state.selection if finding.state is not FindingState.REJECTED]
        self._controller.edit(lambda: workflow.review.reject(selection))

    def merge(self) -> None:
        selection = self._state.selection
        self._controller.edit(lambda: workflow.review.merge(selection))

    def revert(self) -> None:
        selection = self._state.selection
        self._controller.edit(lambda: workflow.review.revert(selection))

    def split(self) -> None:
        self._state.select(self._state.selection, zoom=not self._state.range.overlap(self._state.selection[0].call))
        self._state.set_tool(Tool.SPLIT_CALL)

    def address(self, site: str) -> str:
        """Of the selected call, or else of the zoomed range. Empty where the site does not know the build."""
        state = self._state
        region = state.selection[0].call if state.selection else state.range
        return links(region, state.sample_view.genome).get(site, "") if state.sample_view and state.plot_data else ""

    def visit(self, site: str) -> None:
        QDesktopServices.openUrl(QUrl(self.address(site)))

    def iscn(self, form: str) -> str:
        shown, selection = self._state.sample_view, self._state.selection
        if shown is None:
            return ""
        if form == "extended":
            return call_iscn(selection[0], shown.genome, extended=True) if len(selection) == 1 else ""
        return typeset(shown.case.iscn) if form == "typeset" else shown.case.iscn

    def copy_iscn(self, form: str) -> None:
        QGuiApplication.clipboard().setText(self.iscn(form))
        self._controller.status_message.emit("The ISCN string is on the clipboard.")

    def add_track(self) -> None:
        sample = self._state.samples[self._state.current_id]

        def add(path: Path) -> None:
            self._controller.change(
                lambda project: add_track(project, path, sample), lambda _: self._controller.reload()
            )

        choose_file(self._controller.window, f"Add a BED File on {sample.genome or 'this build'}", "All files (*)", add)

    def remove_track(self, key: int) -> None:
        self._controller.change(lambda project: project.remove_track(key), lambda _: self._controller.reload())
