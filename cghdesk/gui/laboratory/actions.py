"""The Tools menu, and the QC limits."""

from functools import partial
from pathlib import Path

from cghdesk.gui.controller import Controller
from cghdesk.gui.laboratory.analyst_dialog import AnalystDialog
from cghdesk.gui.laboratory.embryo_policy_dialog import EmbryoPolicyDialog
from cghdesk.gui.laboratory.gene_panels_dialog import GenePanelsDialog
from cghdesk.gui.laboratory.genomes_dialog import GenomesDialog
from cghdesk.gui.laboratory.qc_limits_dialog import QcLimitsDialog
from cghdesk.gui.laboratory.triage_dialog import TriageDialog
from cghdesk.gui.menus import Command, Group, Menus
from cghdesk.gui.widgets.messages import choose_file, open_dialog
from cghdesk.model.lab_tracks import LabTrack
from cghdesk.model.samples import Sample


class LaboratoryActions:
    def __init__(self, controller: Controller, menus: Menus) -> None:
        self._controller = controller
        self._state = controller.state
        self.qc_limits = menus.add(
            Group.ANALYSIS_METHOD,
            "&QC Limits of This Preset…",
            self._edit_qc_limits,
            when=self._has_preset,
            button_text="Edit Limits…",
        )
        add = partial(menus.add, Group.TOOLS_ANNOTATION)
        self.genomes = add("&Genomes…", lambda: open_dialog(GenomesDialog(controller)))
        self.add_track = add("Add a &BED Track…", self._choose_track, when=self._can_add_track)
        menus.add_list(Group.TOOLS_ANNOTATION, "&Remove a Track", self._track_entries)
        menus.add(Group.TOOLS_LABORATORY, "&Triage Rule…", self._edit_triage_rule)
        menus.add(Group.TOOLS_LABORATORY, "Gene Pane&ls…", self._edit_gene_panels, when=self._has_genes)
        menus.add(Group.TOOLS_LABORATORY, "&Embryo Policy…", lambda: open_dialog(EmbryoPolicyDialog(controller)))
        menus.add(Group.TOOLS_USER, "Your &Name…", lambda: open_dialog(AnalystDialog(controller)))

    def _has_preset(self) -> bool:
        sample_view = self._state.sample_view
        return self._controller.startup.has_methods and sample_view is not None and sample_view.sample.has_probes

    def _edit_qc_limits(self) -> None:
        if sample_view := self._state.sample_view:
            open_dialog(QcLimitsDialog(self._controller, sample_view.sample.settings["preset"]))

    def _edit_triage_rule(self) -> None:
        sample_view = self._state.sample_view
        open_dialog(TriageDialog(self._controller, sample_view.genome if sample_view else None))

    def _has_genes(self) -> bool:
        return self._state.sample_view is not None and "genes" in self._state.sample_view.tracks

    def _edit_gene_panels(self) -> None:
        if self._state.sample_view and (genome := self._state.sample_view.genome):
            open_dialog(GenePanelsDialog(self._controller, genome))

    def _can_add_track(self) -> bool:
        return self._state.writable and self._state.plot_data is not None

    def _choose_track(self) -> None:
        if sample_view := self._state.sample_view:
            sample = sample_view.sample
            title = f"Add a BED File on {sample.genome or 'this build'}"
            choose_file(self._controller.window, title, "All files (*)", partial(self._add_track, sample))

    def _add_track(self, sample: Sample, path: Path) -> None:
        self._controller.change(lambda bench: bench.tracks.add(path, sample), on_done=self._show_tracks)

    def _track_entries(self) -> list[tuple[str, Command]]:
        bench = self._state.bench
        if bench is None or bench.read_only:
            return []
        return [(_track_text(track), partial(self._remove_track, key)) for key, track in bench.tracks.all.items()]

    def _remove_track(self, key: int) -> None:
        self._controller.change(lambda bench: bench.tracks.remove(key), on_done=self._show_tracks)

    def _show_tracks(self, _: None) -> None:
        self._controller.reload()


def _track_text(track: LabTrack) -> str:
    date = track.added.partition("T")[0]
    return f"{track.name} ({track.genome or 'no build'}, {date})"
