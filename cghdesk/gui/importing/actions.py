"""The File menu's entries for importing."""

from cghdesk.gui.controller import Controller
from cghdesk.gui.importing.importer import Importer
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.widgets.messages import choose_files, choose_folder


class ImportActions:
    def __init__(self, controller: Controller, menus: Menus, importer: Importer) -> None:
        self._window = controller.window
        self._importer = importer
        self.import_files = menus.add(
            Group.FILE_IMPORT,
            "&Import Files…",
            self._choose_files,
            keys="Ctrl+I",
            button_text="Import",
            tip="Array files, or a sample sheet",
            icon="import",
        )
        menus.add(Group.FILE_IMPORT, "Import a &Folder…", self._choose_folder)

    def _choose_files(self) -> None:
        choose_files(self._window, "Import Arrays", self._importer.take)

    def _choose_folder(self) -> None:
        choose_folder(self._window, "Import a Folder", lambda folder: self._importer.take([folder]))
