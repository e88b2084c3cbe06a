"""Every version of the shared settings, with what it changed."""

from cghdesk.gui.controller import Controller
from cghdesk.gui.laboratory.browser import Browser
from cghdesk.gui.widgets.table import Cell
from cghdesk.workflow.laboratory.versions import ListedVersion, restore_version, setting_versions

_TITLES = ("Setting", "Version", "Saved (UTC)", "By", "Changes")


class VersionsDialog(Browser):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Versions of the Settings")
        self._versions: list[ListedVersion] = []
        self.restore = self.add_row_button("Restore", self._restore)
        self.ask(setting_versions, self._show)

    def _show(self, versions: list[ListedVersion]) -> None:
        self._versions = versions
        rows = [
            [
                Cell(each.title, bold=each.is_newest),
                Cell(str(each.setting.version), each.setting.version),
                Cell(each.setting.saved_at[:16].replace("T", " ")),
                Cell(each.setting.account),
                Cell(each.changes),
            ]
            for each in versions
        ]
        about = "Those in bold are in use. Restore saves an earlier one again, as the newest."
        self.fill(_TITLES, rows, about if versions else "The laboratory has not changed any setting.")

    def _restore(self, row: int) -> None:
        restore_version(self._versions[row].setting)
        self.controller.follow_triage_changes()
        self.ask(setting_versions, self._show)
