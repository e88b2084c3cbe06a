"""Removing samples, and what that does to the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from cghdesk.model.words import counted
from cghdesk.storage.erasing import panel_after_removal
from cghdesk.storage.project import Project
from cghdesk.workflow import startup
from cghdesk.workflow.analysis.requests import Analysis
from cghdesk.workflow.review.sorting import Sorting


@dataclass(frozen=True, kw_only=True)
class PanelLoss:
    """A panel that a removal takes members from."""

    name: str  # empty for the common profile of a batch
    members_left: int
    still_usable: bool
    dependants: int  # the remaining samples that were corrected with it

    @property
    def text(self) -> str:
        panel = f"The reference panel {self.name}" if self.name else "The batch's common profile"
        sentences = [f"{panel} is left with {counted(self.members_left, 'array')}."]
        if self.dependants:
            sentences.append(f"The results of {counted(self.dependants, 'other sample')} rest on it, and stay.")
        if self.still_usable:
            sentences.append("A new run uses the smaller one, so its calls may differ.")
        else:
            sentences.append("That is too few for a new run, which would leave recurrent artefacts uncorrected.")
        return " ".join(sentences)


class Removal:
    def __init__(self, project: Project, analysis: Analysis) -> None:
        self._project = project
        self._analysis = analysis

    def panel_losses(self, keys: Sequence[int]) -> list[PanelLoss]:
        """What the analyst must be told before `remove`. It refuses signed samples, as that does."""
        project = self._project
        with project.lock:
            removed = [project.unsigned_sample(key) for key in keys]
            kept = [sample for sample in project.samples.values() if sample.id not in keys]
            losses = []
            for digest, name in project.all_panel_names().items():
                dependants = [sample for sample in kept if sample.summary and sample.summary.panel == digest]
                if not name and not dependants:
                    continue  # it goes whole, and nobody misses it
                panel = project.panel(digest)
                members_left = len(panel_after_removal(panel, name, removed, kept).members)
                if members_left < len(panel.members):
                    loss = PanelLoss(
                        name=name,
                        members_left=members_left,
                        still_usable=members_left >= startup.batch_panels.LEAST_MEMBERS,
                        dependants=len(dependants),
                    )
                    losses.append(loss)
            return losses

    def remove(self, keys: Sequence[int]) -> None:
        """Erases the samples from the file: measurements, results, reports, panel rows and their history's words."""
        self._project.remove(keys)
        Sorting(self._project).follow_normals()
        self._analysis.follow_relatives()
